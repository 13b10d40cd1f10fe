// A trace's events in words: one event's details, a range's totals by cause and by track, and the busiest ports.
#pragma once

#include "profiler-gui/sheet.h"
#include "profiler-gui/summary.h"
#include "profiler-gui/view_state.h"

namespace fsim::viewer {

// `show_source_of_stall` is what the link to the blamed track does.
void write_event(Sheet& sheet, const Pick& pick, const ShowLine& show_line,
                 const std::function<void()>& show_source_of_stall);

// `range` is on the shared axis.
void write_range(Sheet& sheet, const std::vector<const Run*>& runs, Interval range);

// Of the ports and channels, over the whole run. Each is a link.
void write_busiest_ports(Sheet& sheet, const Run& run, const std::function<void(trace::TrackId)>& show_track);

}  // namespace fsim::viewer
