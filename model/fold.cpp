#include "model/fold.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace fsim {
namespace {

using Wide = __int128;

std::uint64_t as_unsigned(std::int64_t value, int bits) {
  const auto all = static_cast<std::uint64_t>(value);
  return bits >= 64 ? all : all & ((std::uint64_t{1} << bits) - 1);
}

std::optional<Wide> evaluate(Opcode code, int bits, std::int64_t first, std::int64_t second) {
  const Wide a = bits == 1 ? -first : first;
  const Wide b = bits == 1 ? -second : second;
  const Wide ua = as_unsigned(first, bits);
  const Wide ub = as_unsigned(second, bits);
  if (is_division(code) && b == 0) return std::nullopt;
  switch (code) {
    case Opcode::Add: return a + b;
    case Opcode::Sub: return a - b;
    case Opcode::Mul: return a * b;
    case Opcode::SDiv: return a / b;
    case Opcode::UDiv: return ua / ub;
    case Opcode::SRem: return a % b;
    case Opcode::URem: return ua % ub;
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::Xor: return a ^ b;
    case Opcode::Shl: return ub >= bits ? 0 : ua << ub;
    case Opcode::LShr: return ub >= bits ? 0 : ua >> ub;
    case Opcode::AShr: return a >> std::min<Wide>(ub, bits - 1);
    case Opcode::Eq: return a == b;
    case Opcode::Ne: return a != b;
    case Opcode::SLt: return a < b;
    case Opcode::SLe: return a <= b;
    case Opcode::ULt: return ua < ub;
    case Opcode::ULe: return ua <= ub;
    case Opcode::Trunc:
    case Opcode::SExt: return a;
    case Opcode::ZExt: return ua;
    default: return std::nullopt;
  }
}

double as_real(std::int64_t bits, int width) {
  return width == 32 ? std::bit_cast<float>(static_cast<std::int32_t>(bits)) : std::bit_cast<double>(bits);
}

// Rounding a float operation's exact double result gives the same as doing it in float.
std::optional<double> evaluate_real(Opcode code, int bits, std::int64_t first, std::optional<std::int64_t> second) {
  const double a = as_real(first, bits);
  if (code == Opcode::FNeg) return -a;
  if (code == Opcode::FConvert) return a;
  if ((code == Opcode::SIToFP || code == Opcode::UIToFP) && bits > 1 && bits <= 32) {
    return code == Opcode::SIToFP ? static_cast<double>(first) : static_cast<double>(as_unsigned(first, bits));
  }
  if (!second) return std::nullopt;
  const double b = as_real(*second, bits);
  switch (code) {
    case Opcode::FAdd: return a + b;
    case Opcode::FSub: return a - b;
    case Opcode::FMul: return a * b;
    case Opcode::FDiv: return a / b;
    default: return std::nullopt;
  }
}

Folded identity(Opcode code, Type type, const KnownOperands& known) {
  const std::int64_t ones = wrap(-1, type.bits);
  const auto neutral = [&](std::int64_t value, bool commutes) -> Folded {
    if (known[1] == value) return {.operand = 0};
    return {.operand = commutes && known[0] == value ? 1 : kNone};
  };
  const auto absorbs = [&](std::int64_t value) { return known[0] == value || known[1] == value; };
  switch (code) {
    case Opcode::Add:
    case Opcode::Xor: return neutral(0, true);
    case Opcode::Sub:
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr: return neutral(0, false);
    case Opcode::SDiv:
    case Opcode::UDiv: return neutral(1, false);
    case Opcode::Mul: return absorbs(0) ? Folded{0} : neutral(1, true);
    case Opcode::And: return absorbs(0) ? Folded{0} : neutral(ones, true);
    case Opcode::Or: return absorbs(ones) ? Folded{ones} : neutral(0, true);
    default: return {};
  }
}

struct WideInterval {
  Wide low;
  Wide high;
};

std::optional<WideInterval> non_negative_range(Opcode code, int bits, Interval a, Interval b) {
  switch (code) {
    case Opcode::Or:
    case Opcode::Xor: return WideInterval{0, (Wide{1} << std::max(a.bits(), b.bits())) - 1};
    case Opcode::SDiv:
    case Opcode::UDiv: return WideInterval{b.low > 0 ? a.low / b.high : 0, a.high / std::max<std::int64_t>(b.low, 1)};
    case Opcode::SRem:
    case Opcode::URem: return WideInterval{0, std::clamp<std::int64_t>(b.high - 1, 0, a.high)};
    case Opcode::LShr:
    case Opcode::AShr:
      return WideInterval{a.low >> std::min<std::int64_t>(b.high, 63), a.high >> std::min<std::int64_t>(b.low, 63)};
    case Opcode::Shl:
      if (b.high >= bits - 1) return std::nullopt;
      return WideInterval{Wide{a.low} << b.low, Wide{a.high} << b.high};
    default: return std::nullopt;
  }
}

std::optional<WideInterval> exact_range(Opcode code, int bits, const std::array<Interval, 3>& operands) {
  const auto [a, b, c] = operands;
  switch (code) {
    case Opcode::Add: return WideInterval{Wide{a.low} + b.low, Wide{a.high} + b.high};
    case Opcode::Sub: return WideInterval{Wide{a.low} - b.high, Wide{a.high} - b.low};
    case Opcode::Mul: {
      const auto [low, high] =
          std::minmax({Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
      return WideInterval{low, high};
    }
    case Opcode::Select: return WideInterval{std::min(b.low, c.low), std::max(b.high, c.high)};
    case Opcode::Trunc: return WideInterval{a.low, a.high};
    case Opcode::SExt: return bits == 1 ? WideInterval{-1, 0} : WideInterval{a.low, a.high};
    case Opcode::ZExt: return a.low >= 0 ? WideInterval{a.low, a.high} : WideInterval{0, (Wide{1} << bits) - 1};
    case Opcode::And:
      if (a.low < 0 && b.low < 0) return std::nullopt;
      if (a.low < 0 || b.low < 0) return WideInterval{0, a.low < 0 ? b.high : a.high};
      return WideInterval{0, std::min(a.high, b.high)};
    default:
      if (code == Opcode::URem && b.low > 0) return WideInterval{0, b.high - 1};
      return a.low >= 0 && b.low >= 0 ? non_negative_range(code, bits, a, b) : std::nullopt;
  }
}

}  // namespace

std::int64_t wrap(std::int64_t value, int bits) {
  if (bits == 1) return value & 1;
  if (bits >= 64) return value;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

Folded fold(Opcode code, Type type, int operand_bits, const KnownOperands& known) {
  const auto& [first, second, third] = known;
  if (code == Opcode::Select) {
    if (first) return {.operand = *first != 0 ? 1 : 2};
    return {.operand = type == kBool && second == 1 && third == 0 ? 0 : kNone};
  }
  if (code == Opcode::Bitcast) return {first};
  if (!is_integer(code)) {
    const bool half = type.bits == 16 || (operand_bits == 16 && code == Opcode::FConvert);
    const auto real =
        first && type.is_float && !half ? evaluate_real(code, operand_bits, *first, second) : std::nullopt;
    if (!real) return {};
    return {type.bits == 32 ? std::bit_cast<std::int32_t>(static_cast<float>(*real))
                            : std::bit_cast<std::int64_t>(*real)};
  }
  if (first && (second || code >= Opcode::Trunc)) {
    // Beyond 64 bits, a constant is still a sign-extended 64-bit number; only small operands are sure to stay one.
    const auto small = [](std::int64_t value) { return value >= 0 && value < (std::int64_t{1} << 31); };
    const bool narrow = operand_bits <= 64 || code == Opcode::Trunc || code == Opcode::SExt;
    const bool safe = narrow || (small(*first) && small(second.value_or(0)) && (code != Opcode::Shl || second < 32));
    const auto result = safe ? evaluate(code, std::min(operand_bits, 64), *first, second.value_or(0)) : std::nullopt;
    if (result && (type.bits <= 64 || *result == static_cast<std::int64_t>(*result))) {
      return {wrap(static_cast<std::int64_t>(*result), type.bits)};
    }
  }
  return identity(code, type, known);
}

Interval Interval::of(Type type) {
  if (type.bits <= 1) return {0, 1};
  const std::int64_t high = std::numeric_limits<std::int64_t>::max() >> std::max(64 - type.bits, 0);
  return {-high - 1, high};
}

int Interval::bits() const {
  const auto width = [](std::int64_t value) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)));
  };
  return low < 0 ? std::max(width(low), width(high)) + 1 : std::max(width(high), 1);
}

Interval range_of(Opcode code, Type type, int operand_bits, const std::array<Interval, 3>& operands) {
  const Interval whole = Interval::of(type);
  if (type.is_float || !is_integer(code) || std::max(type.bits, operand_bits) > 64) return whole;
  const auto exact = exact_range(code, operand_bits, operands);
  if (!exact || exact->low < whole.low || exact->high > whole.high) return whole;
  return {static_cast<std::int64_t>(exact->low), static_cast<std::int64_t>(exact->high)};
}

}  // namespace fsim
