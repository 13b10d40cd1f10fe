// Simulated time, for the classes that do not depend on SystemC.
#pragma once

#include <cmath>
#include <cstdint>

namespace fsim {

using Picoseconds = std::int64_t;

inline Picoseconds from_ns(double ns) { return std::llround(ns * 1000); }

// When a burst's data begins and ends.
struct DataWindow {
  Picoseconds first = 0;
  Picoseconds last = 0;
};

}  // namespace fsim
