#include "model/linearity.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace fsim {
namespace {

enum class Course : std::uint8_t { Decided, Linear, Unknown };

bool keeps_low_bits(const Kernel& kernel, const Op& op) {
  const std::int64_t mask = kernel.constant(op.operands[1]).value_or(0);
  return mask > 0 && std::has_single_bit(static_cast<std::uint64_t>(mask) + 1);
}

// Of an operation that has a linear operand. A remainder is linear where its quotient is decided.
Course course_of(const Kernel& kernel, const Op& op, const std::vector<bool>& linear) {
  if (is_comparison(op.code)) return Course::Decided;
  if (op.type.is_float || op.type.bits <= 1 || op.type.bits > 64) return Course::Unknown;
  const auto by_fixed = [&](Course course) { return linear[op.operands[1]] ? Course::Unknown : course; };
  switch (op.code) {
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt:
    case Opcode::Select:
    case Opcode::Carried:
    case Opcode::Result: return Course::Linear;
    case Opcode::Mul: return linear[op.operands[0]] ? by_fixed(Course::Linear) : Course::Linear;
    case Opcode::Shl:
    case Opcode::SRem:
    case Opcode::URem: return by_fixed(Course::Linear);
    case Opcode::And: return keeps_low_bits(kernel, op) ? Course::Linear : Course::Unknown;
    case Opcode::SDiv:
    case Opcode::UDiv:
    case Opcode::LShr:
    case Opcode::AShr: return by_fixed(Course::Decided);
    default: return Course::Unknown;
  }
}

std::optional<Linearity> analyse_along(const Kernel& kernel, const Slice& slice, const std::array<bool, 3>& spans) {
  Linearity found{spans};
  for (const Op& op : kernel.ops) found.linear.push_back(op.code == Opcode::BlockIndex && spans.at(op.literal));
  // Loops feed values back.
  for (bool changed = true; std::exchange(changed, false);) {
    for (ValueId value = 0; value < count_of(kernel.ops); ++value) {
      const Op& op = kernel.ops[value];
      if (!slice.computed[value] || !found.has_linear_operand(op)) continue;
      const Course course = course_of(kernel, op, found.linear);
      if (course == Course::Unknown) return std::nullopt;
      if (course == Course::Linear && !found.linear[value]) found.linear[value] = changed = true;
    }
  }
  bool steers = false;
  walk(kernel.body, [&](const Node& node) {
    steers = steers || (node.kind != Node::Kind::Op && node.value != kNone && found.linear[node.value]);
  });
  return steers ? std::nullopt : std::optional(std::move(found));
}

bool memory_stays_the_same(const Kernel& kernel, const Slice& slice) {
  if (kernel.fcuda.stream && slice.filled[kernel.fcuda.stream->local]) return false;
  for (ValueId value = 0; value < count_of(kernel.ops); ++value) {
    const Op& op = kernel.ops[value];
    if (!is_access(op.code)) continue;
    // The heap has gaps, which could lie between corners that are in bounds.
    if (kernel.arrays[op.array].role == Array::Role::Heap) return false;
    if (slice.computed[value] && op.code != Opcode::Load) return false;
  }
  return true;
}

}  // namespace

bool Linearity::has_linear_operand(const Op& op) const {
  return std::ranges::any_of(op.operands, [&](ValueId operand) { return linear[operand]; });
}

Linearity analyse_linearity(const Kernel& kernel, const Slice& slice, const Dim3& grid) {
  Linearity best = no_linearity(kernel);
  if (std::ranges::max(grid) > std::numeric_limits<std::int32_t>::max() || !memory_stays_the_same(kernel, slice))
    return best;
  double most_blocks = 1;
  for (unsigned choice = 1; choice < 8; ++choice) {
    std::array<bool, 3> spans{};
    double blocks = 1;
    for (unsigned dim = 0; dim < 3; ++dim) {
      spans.at(dim) = (choice >> dim) % 2 == 1;
      if (spans.at(dim)) blocks *= static_cast<double>(grid.at(dim));
    }
    if (blocks <= most_blocks) continue;
    if (std::optional<Linearity> found = analyse_along(kernel, slice, spans)) {
      best = std::move(*found);
      most_blocks = blocks;
    }
  }
  return best;
}

Linearity no_linearity(const Kernel& kernel) { return {.linear = std::vector<bool>(kernel.ops.size())}; }

}  // namespace fsim
