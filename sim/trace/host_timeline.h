// Lays the launches of a run end to end, with a program's copies between them.
#pragma once

#include <deque>
#include <optional>

#include "model/program_prediction.h"
#include "sim/trace/timeline.h"

namespace fsim {

TrackId host_track(Logbook& logbook);

// For a kernel that runs alone.
void place_launch(Logbook& logbook, Timeline& launch);

// `launches` is by variant, then by group. The first launch of a group is shown in full, and the others as repeats.
void place_program(Logbook& logbook, const ProgramProfile& profile, std::deque<std::deque<Timeline>>& launches,
                   const Target& target, const std::optional<HostLink>& link);

}  // namespace fsim
