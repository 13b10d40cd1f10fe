// Writes a trace's file, with the levels of detail that the reader draws from.
#pragma once

#include <deque>
#include <filesystem>
#include <vector>

#include "report/trace/trace.h"

namespace fsim::trace {

using Events = std::deque<Event>;

struct Trace {
  Contents contents;
  std::vector<Events> events;       // by track
  std::vector<Repeat> repeats;      // by Event::repeat
  std::vector<Schedule> schedules;  // by loop
};

// An existing file is replaced only once the new one is whole. Equal traces give equal bytes.
void write_trace(const std::filesystem::path& path, const Trace& trace);

}  // namespace fsim::trace
