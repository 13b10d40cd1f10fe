#include "model/soft_code.h"

#include <algorithm>
#include <utility>

#include "model/rewrite.h"
#include "model/shapes.h"
#include "model/soft_costs.h"

namespace fsim {
namespace {

// Puts each operation where a compiler would: out of the loops that do not change it, and out of the loop over the
// threads if it is the same for all. A value that outlives that loop is computed again, or kept in the scratchpad.
class Compiler {
 public:
  Compiler(const Kernel& kernel, const SoftCore& core, const Target& target)
      : kernel_(kernel),
        costs_(core.cycles),
        shapes_(analyse_shapes(kernel)),
        cycles_(operation_cycles(kernel, core, target)),
        level_of_(kernel.ops.size()),
        stage_of_(kernel.ops.size()),
        spilled_(kernel.ops.size()) {}

  SoftSteps run() {
    levels_.emplace_back();
    add(kernel_.body);
    return std::move(levels_.front().steps);
  }

  // For each thread.
  [[nodiscard]] std::int64_t spilled_bytes() const { return spilled_bytes_; }

 private:
  // The body of an open loop or branch.
  struct Level {
    SoftSteps steps;
    int floor = 0;            // the outermost level that its operations may move to
    bool per_thread = false;  // it is in a loop that each thread runs on its own
  };

  [[nodiscard]] int innermost() const { return count_of(levels_) - 1; }
  [[nodiscard]] bool is_once(ValueId value, int level) const {
    return shapes_[value].uniform() && !levels_[level].per_thread;
  }

  void charge(int level, Cycles cycles, bool once) {
    if (cycles == 0) return;
    SoftSteps& steps = levels_[level].steps;
    for (auto step = steps.rbegin(); step != steps.rend() && step->kind == SoftStep::Kind::Work; ++step) {
      if (step->once != once) continue;
      step->cycles += cycles;
      return;
    }
    steps.push_back({SoftStep::Kind::Work, cycles, once});
  }

  void use(ValueId value) {
    const Op& op = kernel_.ops[value];
    if (is_leaf(op.code) || shapes_[value].uniform() || std::exchange(stage_of_[value], stage_) == stage_) return;
    int level = innermost();
    while (levels_[level].per_thread) --level;
    if (shapes_[value].cheap) {
      charge(level, shapes_[value].operations * costs_.alu, false);
      return;
    }
    charge(level, words_of(op.type) * (costs_.load + (spilled_[value] ? 0 : costs_.store)), false);
    if (!spilled_[value]) spilled_bytes_ += op.type.bytes();
    spilled_[value] = true;
  }

  void define(ValueId value, int level, int stage) {
    level_of_[value] = level;
    stage_of_[value] = stage;
  }

  void add_operation(ValueId value) {
    const Op& op = kernel_.ops[value];
    int level = is_pure(op.code) ? levels_.back().floor : innermost();
    for (const ValueId operand : op.operands) {
      use(operand);
      level = std::clamp(level_of_[operand], level, innermost());
    }
    define(value, level, stage_);
    const bool once = op.code != Opcode::Store && op.code != Opcode::Copy && is_once(value, level);
    if (op.code != Opcode::Copy) charge(level, cycles_[value], once);
    if (!is_access(op.code) || !is_cached(kernel_.arrays[op.array])) return;
    const bool copies = op.code == Opcode::Copy;
    levels_[level].steps.push_back({copies ? SoftStep::Kind::Copy : SoftStep::Kind::Access, copies ? cycles_[value] : 0,
                                    once, op.site, op.type.bytes(), op.writes_array()});
  }

  void add_test(const Node& node) {
    use(node.value);
    if (!kernel_.constant(node.value)) charge(innermost(), costs_.branch, is_once(node.value, innermost()));
  }

  void close(const Node& node, SoftStep::Kind kind) {
    SoftStep step{.kind = kind, .site = node.site, .body = std::move(levels_.back().steps)};
    levels_.pop_back();
    levels_.back().steps.push_back(std::move(step));
    walk(node.body, [&](const Node& inner) {
      const auto leave = [&](ValueId value) { level_of_[value] = std::min(level_of_[value], innermost()); };
      if (inner.kind == Node::Kind::Op) leave(inner.value);
      if (inner.kind == Node::Kind::Loop) std::ranges::for_each(kernel_.loops[inner.index].results, leave);
    });
  }

  void add_branch(const Node& node) {
    add_test(node);
    levels_.push_back({{}, innermost() + 1, levels_.back().per_thread});
    add(node.body);
    close(node, SoftStep::Kind::Branch);
  }

  // The variables of a loop with a barrier in it live in the scratchpad.
  void add_loop(const Node& node) {
    const Loop& loop = kernel_.loops[node.index];
    const bool has_cut = contains_cut(node);
    for (const ValueId carried : loop.carried) use(kernel_.ops[carried].operands[0]);
    levels_.push_back({{}, has_cut ? innermost() + 1 : levels_.back().floor, !has_cut});
    if (has_cut) ++stage_;
    for (const ValueId carried : loop.carried) define(carried, innermost(), has_cut ? kNone : stage_);
    add(node.body);
    close(node, SoftStep::Kind::Loop);
    for (const ValueId result : loop.results) define(result, innermost(), has_cut ? kNone : stage_);
  }

  void cut() {
    ++stage_;
    levels_.back().steps.push_back({SoftStep::Kind::Cut});
  }

  void add(const Nodes& nodes) {
    for (const Node& node : nodes) {
      switch (node.kind) {
        case Node::Kind::Op: add_operation(node.value); break;
        case Node::Kind::If: add_branch(node); break;
        case Node::Kind::Loop: add_loop(node); break;
        case Node::Kind::Exit:
          add_test(node);
          levels_.back().steps.push_back({.kind = SoftStep::Kind::Exit, .site = node.site});
          break;
        case Node::Kind::Barrier:
        case Node::Kind::Fence: cut(); break;
        case Node::Kind::Task:
          cut();
          add(node.body);
          cut();
          break;
      }
    }
  }

  const Kernel& kernel_;
  const SoftCore::Costs& costs_;
  Shapes shapes_;
  std::vector<Cycles> cycles_;
  std::vector<Level> levels_;
  std::vector<int> level_of_;  // by value
  std::vector<int> stage_of_;  // by value: the last in which it was in a register
  std::vector<bool> spilled_;
  int stage_ = 0;
  std::int64_t spilled_bytes_ = 0;
};

void number_buffers(const Kernel& kernel, const Profile& profile, SoftCode& code) {
  // With a heap every pointer may alias every other, which says nothing of where it points.
  const bool has_heap = std::ranges::find(kernel.arrays, Array::Role::Heap, &Array::role) != kernel.arrays.end();
  std::vector<int> buffer_of(kernel.arrays.size(), kNone);
  for (ArrayId array = 0; array < count_of(kernel.arrays); ++array) {
    if (!is_cached(kernel.arrays[array])) continue;
    const ArrayId first = has_heap ? array : kernel.buffer_of(array);
    buffer_of[array] = first == array ? count_of(code.buffer_bytes) : buffer_of[first];
    if (first == array) code.buffer_bytes.push_back(profile.array_bytes[array]);
  }
  code.buffer_of.assign(kernel.sites, kNone);
  for (const Op& op : kernel.ops) {
    if (is_access(op.code) && op.site != kNone) code.buffer_of[op.site] = buffer_of[op.array];
  }
}

// With no barrier, each thread ends before the next begins, so they can use the same private arrays.
std::int64_t array_bytes(const Kernel& kernel, const Profile& profile) {
  const std::int64_t copies = std::ranges::any_of(kernel.body, contains_cut) ? volume(profile.launch.block) : 1;
  std::int64_t declared = 0;
  std::int64_t dynamic = 0;
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    const Array& array = kernel.arrays[id];
    if (is_cached(array)) continue;
    if (array.space == Space::Shared && array.dims.empty()) {
      dynamic = std::max(dynamic, profile.array_bytes[id]);
    } else {
      declared += profile.array_bytes[id] * (array.space == Space::Private ? copies : 1);
    }
  }
  return declared + dynamic;
}

}  // namespace

SoftCode compile_for_core(const Kernel& kernel, const Profile& profile, const SoftCore& core, const Target& target,
                          const Limits& limits) {
  std::vector<int> factors(kernel.loops.size());
  std::ranges::transform(kernel.loops, factors.begin(), &Loop::unroll);
  const Kernel unrolled = unroll(kernel, factors, limits).kernel;
  Compiler compiler(unrolled, core, target);
  SoftCode code{compiler.run(), core.cycles.thread_loop};
  number_buffers(kernel, profile, code);
  code.scratchpad_bytes =
      core.stack_bytes + array_bytes(kernel, profile) + (compiler.spilled_bytes() * volume(profile.launch.block));
  return code;
}

}  // namespace fsim
