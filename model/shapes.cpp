#include "model/shapes.h"

#include <algorithm>
#include <bit>

namespace fsim {
namespace {

using Stride = std::optional<std::int64_t>;
constexpr int kMostCheapOperations = 64;
constexpr Shape kOpaque{Shape::Kind::Varying, {}, false, false};

Stride scaled(Stride stride, Stride factor) {
  std::int64_t product = 0;
  if (stride == 0) return 0;
  if (!stride || !factor || __builtin_mul_overflow(*stride, *factor, &product)) return std::nullopt;
  return product;
}

Stride summed(Stride a, Stride b) {
  std::int64_t sum = 0;
  if (!a || !b || __builtin_add_overflow(*a, *b, &sum)) return std::nullopt;
  return sum;
}

class Analysis {
 public:
  explicit Analysis(const Kernel& kernel)
      : kernel_(kernel), shapes_{std::vector<Shape>(kernel.ops.size()), std::vector<bool>(kernel.loops.size())} {}

  // Starts from "all uniform" and revises until nothing changes, since loops feed values back.
  Shapes run() {
    for (ValueId value = 0; value < count_of(kernel_.ops); ++value) {
      const Op& op = kernel_.ops[value];
      if (op.code != Opcode::ThreadIndex) continue;
      shapes_.values[value].kind = Shape::Kind::Affine;
      shapes_.values[value].stride.at(op.literal) = 1;
    }
    while (changed_) {
      changed_ = false;
      visit(kernel_.body, kNone, false);
    }
    return std::move(shapes_);
  }

 private:
  void visit(const Nodes& nodes, int loop, bool under_varying_if) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Op) {
        set(node.value, of_operation(kernel_.ops[node.value]));
      } else if (node.kind == Node::Kind::Loop) {
        visit_loop(node);
      } else {
        const bool varying = under_varying_if || (node.value != kNone && !shapes_[node.value].uniform());
        if (node.kind == Node::Kind::Exit && varying) shapes_.divergent[loop] = true;
        visit(node.body, loop, varying);
      }
    }
  }

  void visit_loop(const Node& node) {
    const Loop& loop = kernel_.loops[node.index];
    for (const ValueId carried : loop.carried) set(carried, of_carried(carried));
    visit(node.body, node.index, false);
    for (const ValueId result : loop.results) {
      set(result, !shapes_.divergent[node.index] && all_uniform(kernel_.ops[result]) ? Shape{} : kOpaque);
    }
  }

  void set(ValueId value, const Shape& shape) {
    changed_ = changed_ || shapes_[value] != shape;
    shapes_.values[value] = shape;
  }

  [[nodiscard]] bool all_uniform(const Op& op) const {
    return std::ranges::all_of(op.operands, [&](ValueId operand) { return shapes_[operand].uniform(); });
  }

  [[nodiscard]] Shape of_carried(ValueId carried) const {
    const Op& op = kernel_.ops[carried];
    if (all_uniform(op)) return shapes_[carried];
    Shape first = shapes_[op.operands[0]];
    const auto steps = induction_steps(kernel_, carried);
    const auto uniform_step = [&](const InductionStep& step) { return shapes_[step.amount].uniform(); };
    if (first.kind != Shape::Kind::Affine || !steps || !std::ranges::all_of(*steps, uniform_step)) return kOpaque;
    first.closed_form = first.cheap = false;
    return first;
  }

  [[nodiscard]] Shape of_operation(const Op& op) const {
    if (op.code == Opcode::Load && !op.atomic && kernel_.arrays[op.array].space != Space::Private && all_uniform(op)) {
      return {};
    }
    if (!is_pure(op.code)) return kOpaque;
    if (all_uniform(op)) return {};
    Shape shape;
    shape.cheap = is_integer(op.code) && (!is_division(op.code) || kernel_.constant(op.operands[1]).value_or(0) > 0);
    for (const ValueId operand : op.operands) {
      const Shape& input = shapes_[operand];
      shape.kind = std::max(shape.kind, input.kind);
      shape.closed_form = shape.closed_form && input.closed_form;
      shape.cheap = shape.cheap && input.cheap;
      shape.operations += input.operations;
    }
    shape.cheap = shape.cheap && ++shape.operations <= kMostCheapOperations;
    if (!shape.cheap) shape.operations = 0;
    if (!is_linear(op)) shape.kind = Shape::Kind::Varying;
    for (int dim = 0; dim < 3; ++dim) shape.stride.at(dim) = stride_of(op, dim);
    return shape;
  }

  // Widening is taken as linear although an index could wrap. That can misplace a recorded address, never a real one.
  [[nodiscard]] bool is_linear(const Op& op) const {
    switch (op.code) {
      case Opcode::Add:
      case Opcode::Sub:
      case Opcode::Trunc: return op.type.bits >= 32;
      case Opcode::Mul: return shapes_[op.operands[0]].uniform() || shapes_[op.operands[1]].uniform();
      case Opcode::Shl: return shapes_[op.operands[1]].uniform();
      case Opcode::ZExt:
      case Opcode::SExt: return true;
      default: return false;
    }
  }

  [[nodiscard]] Stride stride_of(const Op& op, int dim) const {
    const auto stride = [&](int operand) { return shapes_[op.operands[operand]].stride.at(dim); };
    if (std::ranges::all_of(op.operands, [&](ValueId operand) { return shapes_[operand].stride.at(dim) == 0; }))
      return 0;
    const Stride factor = kernel_.constant(op.operands.back());
    const std::int64_t right = factor.value_or(0);
    const bool counts_up = stride(0) == 1 && right > 0;
    switch (op.code) {
      case Opcode::Add: return summed(stride(0), stride(1));
      case Opcode::Sub: return summed(stride(0), scaled(stride(1), -1));
      case Opcode::Mul: return summed(scaled(stride(0), factor), scaled(stride(1), kernel_.constant(op.operands[0])));
      case Opcode::Shl: return right > 0 && right < 32 ? scaled(stride(0), std::int64_t{1} << right) : std::nullopt;
      case Opcode::Trunc:
      case Opcode::ZExt:
      case Opcode::SExt: return stride(0);
      case Opcode::SDiv:
      case Opcode::UDiv:
      case Opcode::LShr:
      case Opcode::AShr: return counts_up ? Stride{0} : std::nullopt;
      case Opcode::SRem:
      case Opcode::URem: return counts_up ? Stride{1} : std::nullopt;
      case Opcode::And:
        return counts_up && std::has_single_bit(static_cast<std::uint64_t>(right) + 1) ? Stride{1} : std::nullopt;
      default: return std::nullopt;
    }
  }

  const Kernel& kernel_;
  Shapes shapes_;
  bool changed_ = true;
};

}  // namespace

bool Shape::follows_on(const Dim3& block) const {
  std::int64_t inner = 1;
  for (int dim = 0; dim < 3; inner *= block.at(dim++)) {
    if (block.at(dim) > 1 && (!stride[0] || stride.at(dim) != *stride[0] * inner)) return false;
  }
  return kind <= Kind::Affine;
}

Shapes analyse_shapes(const Kernel& kernel) { return Analysis(kernel).run(); }

std::optional<std::vector<InductionStep>> induction_steps(const Kernel& kernel, ValueId carried) {
  std::vector<InductionStep> steps;
  ValueId value = kernel.ops[carried].operands[1];
  while (value != carried) {
    const Op& op = kernel.ops[value];
    if (op.code != Opcode::Add && op.code != Opcode::Sub) return std::nullopt;
    const bool swapped = op.code == Opcode::Add && op.operands[1] == carried;
    steps.push_back({op.code, op.operands[swapped ? 0 : 1]});
    value = op.operands[swapped ? 1 : 0];
  }
  return steps;
}

std::optional<std::int64_t> constant_step(const Kernel& kernel, ValueId carried) {
  const auto steps = induction_steps(kernel, carried);
  if (!steps || kernel.ops[carried].type.is_float) return std::nullopt;
  Stride sum = 0;
  for (const InductionStep& step : *steps)
    sum = summed(sum, scaled(kernel.constant(step.amount), step.code == Opcode::Add ? 1 : -1));
  return sum;
}

}  // namespace fsim
