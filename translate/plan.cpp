#include "translate/plan.h"

#include <algorithm>

#include "model/evaluate.h"
#include "translate/planner.h"

namespace fsim::translation {

std::optional<std::int64_t> Plan::constant(ValueId value) const {
  return op(value).code == Opcode::Constant ? std::optional(op(value).literal) : std::nullopt;
}

MemoryId Plan::staging_of(ValueId access) const {
  if (!moved.contains(access)) return kNone;
  const MemoryId memory = hardware.transfers[moved.at(access)].memory;
  return memory != kNone && hardware.memories[memory].kind == Memory::Kind::Staging ? memory : kNone;
}

std::vector<Assignment> Plan::results_of(int loop, const Node& exit, bool uniform_ones) const {
  std::vector<Assignment> all;
  for (const ValueId result : kernel.loops[loop].results) {
    if (uniform(result) == uniform_ones) all.push_back({result, op(result).operands[exit.index]});
  }
  return all;
}

Plan begin_plan(const Kernel& kernel, const Hardware& hardware, const Dim3& block) {
  // Control code spells such a value out in full, so it must be short.
  constexpr int kMostOperations = 12;
  Plan plan{kernel, hardware, block};
  const Shapes shapes = analyse_shapes(kernel);
  const std::vector<Interval> ranges = analyse_ranges(kernel, block);
  std::vector<int> sizes(kernel.ops.size());
  for (ValueId value = 0; value < count_of(kernel.ops); ++value) {
    const Op& op = kernel.ops[value];
    plan.values.push_back(
        {op, shapes[value], ranges[value], is_leaf(op.code) ? Plan::Place::Leaf : Plan::Place::Nowhere});
    if (!is_integer(op.code) || !shapes[value].cheap) continue;
    int size = 1;
    for (const ValueId operand : op.operands) size += sizes[operand];
    const bool is_simple = size <= kMostOperations && (!is_division(op.code) || kernel.constant(op.operands[1]));
    if (shapes[value].uniform() && !is_simple) continue;
    sizes[value] = std::min(size, kMostOperations);
    plan.values.back().place = Plan::Place::Recomputed;
  }
  plan.loops.resize(kernel.loops.size());
  plan.walk(kernel.body, true, [&](const Node& node) {
    if (node.kind == Node::Kind::Loop) plan.loops[node.index].node = &node;
  });
  return plan;
}

void place_in_segment(Plan& plan, std::span<const Node> nodes, int segment) {
  const auto place = [&](ValueId value) {
    if (plan.values[value].place != Plan::Place::Nowhere) return;
    plan.values[value].place = Plan::Place::Segment;
    plan.values[value].segment = segment;
  };
  plan.walk(nodes, true, [&](const Node& node) {
    if (node.kind == Node::Kind::Op) place(node.value);
    if (node.kind != Node::Kind::Loop) return;
    std::ranges::for_each(plan.kernel.loops[node.index].carried, place);
    std::ranges::for_each(plan.kernel.loops[node.index].results, place);
  });
}

Plan plan_threads(const Outline& outline, const Hardware& hardware, const Dim3& block) {
  return Planner(outline, hardware, block).run();
}

Plan plan_sequence(const Kernel& kernel, const Hardware& hardware) {
  Plan plan = begin_plan(kernel, hardware, {1, 1, 1});
  // The Program has only the loops that stay rolled.
  for (LoopStyle& style : plan.loops) style.unroll = Loop::kFully;
  for (const Program::Loop& loop : hardware.program.loops) {
    LoopStyle& style = plan.loops[loop.origin];
    style.unroll = loop.factor;
    style.pipelined = loop.pipelined;
    style.unasked = loop.unasked;
  }
  for (const Program::Loop& loop : hardware.program.loops) {
    if (loop.pipeline == kNone) continue;
    plan.loops[hardware.program.loops[loop.nest.back()].origin].ii = hardware.bodies[loop.pipeline].least_ii();
    for (const int level : loop.nest) plan.loops[hardware.program.loops[level].origin].flattened = true;
  }
  place_in_segment(plan, kernel.body, 0);
  plan.thread_loops.push_back({.pipelined = false, .segments = 1, .position = kernel.position});
  plan.segments.push_back({{{.nodes = kernel.body}}, 0});
  plan.items.push_back({.kind = Item::Kind::Segment, .index = 0});
  return plan;
}

}  // namespace fsim::translation
