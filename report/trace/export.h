// A trace, or a part of one, in the formats of other viewers. docs/trace.md says what becomes of tracks and events.
#pragma once

#include <ostream>
#include <vector>

#include "report/trace/trace_reader.h"

namespace fsim::trace {

struct Selection {
  std::vector<TrackId> tracks;  // in order, and no groups
  Range range;                  // events are cut off at its ends
};

// Both stop early if the stream fails.
void write_perfetto(const Reader& reader, const Selection& selection, std::ostream& out);
void write_vcd(const Reader& reader, const Selection& selection, std::ostream& out);

}  // namespace fsim::trace
