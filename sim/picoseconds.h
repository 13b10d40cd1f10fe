// Simulated time, for the classes that do not depend on SystemC.
#pragma once

#include <cmath>
#include <cstdint>

namespace fsim {

using Picoseconds = std::int64_t;

inline Picoseconds from_ns(double ns) { return std::llround(ns * 1000); }

// For a time that is not negative. Unlike llround, it needs no call into the library.
inline Picoseconds nearest(double time) { return static_cast<Picoseconds>(time + 0.5); }  // NOLINT(*-roundings)

// When a burst's data begins and ends.
struct DataWindow {
  Picoseconds first = 0;
  Picoseconds last = 0;
};

}  // namespace fsim
