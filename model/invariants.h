// Finds the global loads that give the same value in every trip of a loop.
#pragma once

#include <vector>

#include "model/kernel.h"

namespace fsim {

// Looks at the straight code at the top of the loop, through its test. Gives the nodes that can be done once ahead of
// the loop, in order and up to the last such load: those loads, integer operations, and the test of the first trip.
std::vector<const Node*> invariant_loads(const Kernel& kernel, const Node& loop);

}  // namespace fsim
