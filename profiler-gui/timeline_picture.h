// The timeline as a picture for a paper: light, with its axis and a legend.
#pragma once

#include "profiler-gui/picture.h"
#include "profiler-gui/timeline_painter.h"

namespace fsim::viewer {

// The scenes lie one under another. Painting throws an Error if it meets damage.
Picture timeline_picture(std::vector<Scene> scenes);

// With no pattern, it has the rows that a window opens with. Throws an Error for an empty range or a pattern that
// matches nothing.
Picture timeline_picture(const Run& run, std::optional<Cycles> from, std::optional<Cycles> until,
                         const std::vector<std::string>& patterns);

}  // namespace fsim::viewer
