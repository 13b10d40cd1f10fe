// What operations give: on constants, on identities and on ranges.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/kernel.h"

namespace fsim {

// The form in which a constant of `bits` bits is stored.
std::int64_t wrap(std::int64_t value, int bits);

using KnownOperands = std::array<std::optional<std::int64_t>, 3>;

struct Folded {
  std::optional<std::int64_t> constant;
  int operand = kNone;  // the result is this operand
};

// Simplifies an operation whose first operand has `operand_bits` bits. A division by zero is left for the run to
// report.
Folded fold(Opcode code, Type type, int operand_bits, const KnownOperands& known);

// Bounds of a value read as signed; a bool is 0 or 1.
struct Interval {
  std::int64_t low = 0;
  std::int64_t high = 0;

  static Interval of(Type type);
  // Bits that hold every value, without a sign if none is negative.
  [[nodiscard]] int bits() const;
};

// Holds every result that the operation can give on such operands.
Interval range_of(Opcode code, Type type, int operand_bits, const std::array<Interval, 3>& operands);

}  // namespace fsim
