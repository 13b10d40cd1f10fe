// Integer helpers and the unit of hardware time.
#pragma once

#include <cstdint>
#include <iterator>

namespace fsim {

using Cycles = std::int64_t;

// The divisor is positive in all three.
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a / b) + (a % b > 0 ? 1 : 0); }
constexpr std::int64_t floor_mod(std::int64_t a, std::int64_t b) { return (a % b) + (a % b < 0 ? b : 0); }

constexpr std::uint64_t hash_combine(std::uint64_t seed, std::int64_t value) {
  seed = (seed ^ static_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15U;
  return (seed ^ (seed >> 29U)) + 1;
}

// Ids are ints that index vectors.
template <typename Container>
int count_of(const Container& container) {
  return static_cast<int>(std::size(container));
}

constexpr int kNone = -1;

}  // namespace fsim
