#include "translate/conditions.h"

#include <algorithm>
#include <set>

namespace fsim::translation {
namespace {

// Whether the value, or one that it is computed from, passes the test. It looks no further than pure operations.
template <typename Test>
bool any_input(const Plan& plan, ValueId value, const Test& test) {
  std::set<ValueId> seen{value};
  for (std::vector<ValueId> work{value}; !work.empty();) {
    const ValueId next = work.back();
    work.pop_back();
    if (test(next)) return true;
    if (!is_pure(plan.op(next).code)) continue;
    std::ranges::copy_if(plan.op(next).operands, std::back_inserter(work),
                         [&](ValueId operand) { return seen.insert(operand).second; });
  }
  return false;
}

bool is_cast(Opcode code) { return code >= Opcode::Trunc && code <= Opcode::SExt; }

// For the first thread of each run.
bool is_multiple(const Plan& plan, ValueId value, int dim, std::int64_t width) {
  const Op& op = plan.op(value);
  const auto operand_is = [&](int index) { return is_multiple(plan, op.operands[index], dim, width); };
  if (plan.values[value].place != Plan::Place::Leaf && plan.values[value].place != Plan::Place::Recomputed)
    return false;
  switch (op.code) {
    case Opcode::Constant: return op.literal % width == 0;
    case Opcode::ThreadIndex: return op.literal == dim;
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::SRem:
    case Opcode::URem: return operand_is(0) && operand_is(1);
    case Opcode::Mul: return operand_is(0) || operand_is(1);
    case Opcode::Shl: return (std::int64_t{1} << (plan.constant(op.operands[1]).value_or(0) & 31)) % width == 0;
    default: return is_cast(op.code) && operand_is(0);
  }
}

// A step that is the same for all threads and in all trips, or none.
bool moves_steadily(const Plan& plan, const Node& loop, ValueId value) {
  const auto varies = [&](ValueId one) { return varies_in(plan, loop, one); };
  return !any_input(plan, value, [&](ValueId one) {
    const Op& op = plan.op(one);
    if (!varies(one) || op.code == Opcode::Add || op.code == Opcode::Sub || op.code == Opcode::SExt ||
        op.code == Opcode::ZExt)
      return false;
    if (op.code == Opcode::Mul) return !plan.constant(op.operands[0]) && !plan.constant(op.operands[1]);
    const auto steps = op.code == Opcode::Carried ? induction_steps(plan.kernel, one) : std::nullopt;
    return !steps || std::ranges::any_of(*steps, [&](const InductionStep& step) { return varies(step.amount); });
  });
}

// An unsigned value that is below zero for some threads is the greatest of all.
bool may_wrap(const Plan& plan, ValueId value) {
  return !plan.uniform(value) && any_input(plan, value, [&](ValueId input) {
    const Op& op = plan.op(input);
    if (op.code == Opcode::Carried) {
      const auto steps = induction_steps(plan.kernel, input);
      return !steps || std::ranges::any_of(*steps, [&](const InductionStep& step) {
        return step.code == Opcode::Sub || plan.constant(step.amount).value_or(0) < 0;
      });
    }
    return op.code == Opcode::Sub || plan.constant(input).value_or(0) < 0;
  });
}

}  // namespace

Term plain_term(const Plan& plan, Term term) {
  while (plan.op(term.value).code == Opcode::Xor && plan.values[term.value].place == Plan::Place::Recomputed &&
         plan.constant(plan.op(term.value).operands[1]) == 1)
    term = {plan.op(term.value).operands[0], !term.holds};
  return term;
}

std::optional<Junction> as_junction(const Plan& plan, const Term& plain) {
  const Op& op = plan.op(plain.value);
  if (plan.values[plain.value].place != Plan::Place::Recomputed) return std::nullopt;
  if (op.code == Opcode::And || op.code == Opcode::Or)
    return Junction{
        (op.code == Opcode::And) == plain.holds, {op.operands[0], plain.holds}, {op.operands[1], plain.holds}};
  for (int side = 1; side <= 2 && op.code == Opcode::Select; ++side) {
    const auto fixed = plan.constant(op.operands[side]);
    if (!fixed) continue;
    // Either the constant's side is ruled out, or it is enough.
    const bool enough = (*fixed != 0) == plain.holds;
    return Junction{!enough, {op.operands[0], (side == 1) == enough}, {op.operands[3 - side], plain.holds}};
  }
  return std::nullopt;
}

std::optional<Comparison> as_comparison(const Plan& plan, const Term& plain) {
  const Op& op = plan.op(plain.value);
  if (!is_comparison(op.code) || plan.values[plain.value].place != Plan::Place::Recomputed) return std::nullopt;
  if (plain.holds) return Comparison{op.code, op.operands[0], op.operands[1]};
  switch (op.code) {
    case Opcode::Eq: return Comparison{Opcode::Ne, op.operands[0], op.operands[1]};
    case Opcode::Ne: return Comparison{Opcode::Eq, op.operands[0], op.operands[1]};
    case Opcode::SLt: return Comparison{Opcode::SLe, op.operands[1], op.operands[0]};
    case Opcode::SLe: return Comparison{Opcode::SLt, op.operands[1], op.operands[0]};
    case Opcode::ULt: return Comparison{Opcode::ULe, op.operands[1], op.operands[0]};
    default: return Comparison{Opcode::ULt, op.operands[1], op.operands[0]};
  }
}

bool depends_on(const Plan& plan, ValueId value, int dim) {
  return plan.block.at(dim) > 1 && !plan.uniform(value) && any_input(plan, value, [&](ValueId input) {
           const Op& op = plan.op(input);
           return op.code == Opcode::ThreadIndex ? op.literal == dim : !is_pure(op.code) && !plan.uniform(input);
         });
}

std::optional<std::int64_t> step_within(const Plan& plan, ValueId value, int dim, std::int64_t width) {
  if (!depends_on(plan, value, dim)) return 0;
  // Shape::stride passes over the seams that these operations make.
  const auto has_seam = [&](ValueId input) {
    const Op& op = plan.op(input);
    if (plan.values[input].shape.kind != Shape::Kind::Varying || !depends_on(plan, input, dim)) return false;
    if (op.code == Opcode::Add || op.code == Opcode::Sub || op.code == Opcode::Mul || op.code == Opcode::Shl ||
        is_cast(op.code))
      return op.type.bits < 32;
    const std::int64_t right = op.operands.size() == 2 ? plan.constant(op.operands[1]).value_or(0) : 0;
    const bool shifts = op.code == Opcode::LShr || op.code == Opcode::AShr;
    const std::int64_t period = shifts ? std::int64_t{1} << (right & 31) : right + (op.code == Opcode::And ? 1 : 0);
    if (right <= 0 || (!shifts && !is_division(op.code) && op.code != Opcode::And))
      return std::ranges::any_of(op.operands,
                                 [&](ValueId operand) { return plan.values[operand].shape.stride.at(dim) != 0; });
    const auto stride = plan.values[op.operands[0]].shape.stride.at(dim);
    return stride != 0 && (stride != 1 || period % width != 0 || !is_multiple(plan, op.operands[0], dim, width));
  };
  if (!plan.values[value].shape.closed_form || any_input(plan, value, has_seam)) return std::nullopt;
  return plan.values[value].shape.stride.at(dim);
}

bool varies_in(const Plan& plan, const Node& loop, ValueId value) {
  std::set<ValueId> inside(plan.kernel.loops[loop.index].carried.begin(), plan.kernel.loops[loop.index].carried.end());
  plan.walk(loop.body, true, [&](const Node& node) {
    if (node.kind == Node::Kind::Op && !is_pure(plan.op(node.value).code)) inside.insert(node.value);
    if (node.kind != Node::Kind::Loop) return;
    inside.insert(plan.kernel.loops[node.index].results.begin(), plan.kernel.loops[node.index].results.end());
  });
  inside.insert(plan.loops[loop.index].mask);
  return any_input(plan, value, [&](ValueId input) { return inside.contains(input); });
}

bool is_decided_at_corners(const Plan& plan, const Comparison& comparison) {
  return comparison.is_ordered() &&
         std::ranges::all_of(std::array{comparison.left, comparison.right}, [&](ValueId side) {
           return plan.values[side].shape.kind <= Shape::Kind::Affine &&
                  (!comparison.is_unsigned() || !may_wrap(plan, side));
         });
}

bool ends_for_good(const Plan& plan, const Node& loop, const Term& stays) {
  const auto test = as_comparison(plan, plain_term(plan, stays));
  return test && is_decided_at_corners(plan, *test) && moves_steadily(plan, loop, test->left) &&
         moves_steadily(plan, loop, test->right);
}

}  // namespace fsim::translation
