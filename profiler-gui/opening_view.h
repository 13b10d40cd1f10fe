// What a run shows first, so that its story is on the screen without a search for it.
#pragma once

#include <set>
#include <vector>

#include "profiler-gui/run.h"

namespace fsim::viewer {

// A few rounds of the busiest task, or the whole run if it has no more than that.
Interval opening_interval(const Run& run);

// The groups to fold for a list of about `room` rows. Tasks are the last to be hidden, and banks the first.
std::set<trace::TrackId> opening_folds(const Run& run, int room);

// In their order, at most `most` of the tracks: tasks before the rest, and of equals those with most conflicts and
// work.
std::vector<trace::TrackId> most_telling(const Run& run, std::vector<trace::TrackId> tracks, int most);
// The host if it does anything, and the most telling tasks of each kernel's first core.
std::vector<trace::TrackId> leading_tasks(const Run& run, int most);

}  // namespace fsim::viewer
