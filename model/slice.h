// The part of a Kernel that its Profile depends on.
#pragma once

#include <vector>

#include "model/kernel.h"

namespace fsim {

// An access outside the slice moves no data, but its offsets are in the slice, so it is still recorded and checked.
struct Slice {
  std::vector<bool> computed;  // by value; for an access, whether it moves data
  std::vector<bool> filled;    // by array: whether its content matters
};

// All that steers a branch, a trip, an address, a stream or an assertion. If that takes a load, it takes every write
// to the same buffer too.
Slice slice_for_timing(const Kernel& kernel);

// The slice that leaves nothing out.
Slice whole_slice(const Kernel& kernel);

}  // namespace fsim
