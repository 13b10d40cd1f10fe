// Simulated time, for the classes that do not depend on SystemC.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace fsim {

using Picoseconds = std::int64_t;

// Stands for a time that depends on a burst which has not been carried yet, and is later than any real one.
constexpr Picoseconds kUnanswered = std::numeric_limits<Picoseconds>::max() - 1;

inline Picoseconds from_ns(double ns) { return std::llround(ns * 1000); }

// For a time that is not negative. Unlike llround, it needs no call into the library.
inline Picoseconds nearest(double time) { return static_cast<Picoseconds>(time + 0.5); }  // NOLINT(*-roundings)

// When a burst's data begins and ends.
struct DataWindow {
  Picoseconds first = 0;
  Picoseconds last = 0;
};

}  // namespace fsim
