// Overlaps the trips of a loop. In each step of the new loop, one trip's fetch runs beside the compute of the trip
// before it and the write of the one before that, each on its own half of the buffers. The tool runs the three calls
// side by side because they share nothing.
#pragma once

#include <optional>

#include "translate/sequence.h"

namespace fsim::translation {

struct LoopText {
  std::string label;
  Code start;  // declares its counters
  std::string test;
  Code step;
  int loop = kNone;  // the Kernel's; none for the loop over blocks, whose trips are independent
};

// Nothing if no part of the body can safely overlap another. Adds the transfers that now overlap to `overlapped`.
std::optional<Code> overlap(Context& context, const LoopText& loop, const std::vector<Work>& body,
                            std::set<int>& overlapped);

}  // namespace fsim::translation
