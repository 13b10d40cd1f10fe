#include "model/staging.h"

#include <algorithm>
#include <map>

#include "model/linear.h"

namespace fsim {

class StageSurvey {
 public:
  StageSurvey(const StagingFinder& finder, std::span<const Node> stage)
      : finder_(finder), kernel_(finder.kernel_), shapes_(finder.shapes_) {
    for (const Node& node : stage) survey(node, nullptr, true, false);
  }

  Staging run() {
    for (int first = 0; first < count_of(accesses_); ++first) {
      if (finder_.moves_ && !accesses_[first].moved && can_burst(first)) add_burst(first);
    }
    return std::move(staging_);
  }

 private:
  struct Access {
    ValueId value;
    const Node* branch;  // the innermost
    bool foreseeable;    // its address and its guards are known before the thread loop runs
    bool moved = false;
  };

  [[nodiscard]] const Op& op_at(int access) const { return kernel_.ops[accesses_[access].value]; }
  [[nodiscard]] bool known_ahead(ValueId value) const { return shapes_[value].closed_form && !late_.contains(value); }

  void survey(const Node& node, const Node* branch, bool foreseeable, bool in_loop) {
    if (node.kind == Node::Kind::Op) {
      survey_op(node.value, branch, foreseeable && !after_unforeseen_exit_, in_loop);
      return;
    }
    if (node.kind == Node::Kind::Loop) {
      late_.insert(kernel_.loops[node.index].carried.begin(), kernel_.loops[node.index].carried.end());
      late_.insert(kernel_.loops[node.index].results.begin(), kernel_.loops[node.index].results.end());
      in_loop = true;
    }
    foreseeable = foreseeable && !in_loop && (node.value == kNone || known_ahead(node.value));
    if (node.kind == Node::Kind::Exit && !in_loop && !foreseeable) after_unforeseen_exit_ = true;
    for (const Node& child : node.body) survey(child, &node, foreseeable, in_loop);
  }

  void survey_op(ValueId value, const Node* branch, bool foreseeable, bool in_loop) {
    const Op& op = kernel_.ops[value];
    bool late = std::ranges::any_of(op.operands, [&](ValueId operand) { return late_.contains(operand); });
    if (op.code == Opcode::Load && shapes_[value].uniform()) {
      late = late || in_loop || stored_.contains(kernel_.buffer_of(op.array)) ||
             (!finder_.moves_ && kernel_.arrays[op.array].space == Space::Global);
      if (!late) staging_.early_loads.insert(value);
    }
    if (late) late_.insert(value);
    if (op.code == Opcode::Store) stored_.insert(kernel_.buffer_of(op.array));
    if (op.code != Opcode::Load && op.code != Opcode::Store) return;
    index_of_[value] = count_of(accesses_);
    by_buffer_[kernel_.buffer_of(op.array)].push_back(count_of(accesses_));
    accesses_.push_back({value, branch, foreseeable && !op.atomic && known_ahead(op.operands[0])});
  }

  // Over the values that it cannot see through.
  const Linear& form(ValueId value) {
    if (const auto found = forms_.find(value); found != forms_.end()) return found->second;
    const Op& op = kernel_.ops[value];
    std::optional<Linear> result;
    if (op.code == Opcode::Constant) result = Linear{{}, op.literal};
    if (is_integer(op.code))
      result = linear_result(op.code, op.type, form(op.operands.front()), form(op.operands.back()));
    return forms_[value] = result.value_or(Linear::of(value));
  }

  // Whether moving the access to the start of the stage, or to its end, would pass one that it must stay in order with.
  template <typename Harmless>
  bool blocked(int access, bool to_start, const Harmless& harmless) {
    return std::ranges::any_of(by_buffer_[kernel_.buffer_of(op_at(access).array)], [&](int other) {
      const bool passed = to_start ? other < access : other > access;
      const bool conflicts = op_at(access).code == Opcode::Store || op_at(other).code == Opcode::Store;
      return passed && conflicts && !harmless(other);
    });
  }

  [[nodiscard]] std::int64_t stride_of(int access) const {
    return shapes_[op_at(access).operands[0]].stride.at(finder_.neighbour_dim_).value_or(0);
  }

  bool can_burst(int access) {
    const Op& op = op_at(access);
    if (kernel_.arrays[op.array].space != Space::Global || !accesses_[access].foreseeable || stride_of(access) <= 0)
      return false;
    return !blocked(access, op.code == Opcode::Load, [&](int other) {
      return op.code == op_at(other).code && accesses_[other].foreseeable && stride_of(other) > 0;
    });
  }

  // The accesses like this one that lie within one stride of each other, by their offset from it.
  std::map<std::int64_t, int> neighbours(int first) {
    const Op& op = op_at(first);
    const Linear& base = form(op.operands[0]);
    std::map<std::int64_t, int> found{{0, first}};
    if (stride_of(first) == op.type.bytes()) return found;
    for (const int other : by_buffer_[kernel_.buffer_of(op.array)]) {
      if (other <= first || op_at(other).array != op.array || accesses_[other].moved || op_at(other).code != op.code)
        continue;
      if (accesses_[other].branch != accesses_[first].branch || form(op_at(other).operands[0]).terms != base.terms)
        continue;
      const std::int64_t offset = form(op_at(other).operands[0]).constant - base.constant;
      const std::int64_t span = std::max(offset, found.rbegin()->first) - std::min(offset, found.begin()->first);
      if (span < stride_of(first) && can_burst(other)) found.emplace(offset, other);
    }
    return found;
  }

  void add_burst(int first) {
    const Op& op = op_at(first);
    const std::map<std::int64_t, int> members = neighbours(first);
    Burst burst{.thread_bytes = stride_of(first)};
    std::int64_t covered = 0;
    for (const auto& [offset, member] : members) {
      burst.accesses.push_back(accesses_[member].value);
      burst.offsets.push_back(offset - members.begin()->first);
      covered += op_at(member).type.bytes();
    }
    // Some fields of each struct can be read by fetching it whole.
    const bool whole_elements = op.code == Opcode::Load && burst.thread_bytes == kernel_.arrays[op.array].element.bytes;
    if (covered != burst.thread_bytes && !whole_elements) return;
    for (const auto& member : members) accesses_[member.second].moved = true;
    if (members.size() == 1 && covered == burst.thread_bytes) {
      if (op.code == Opcode::Load) {
        find_destination(first, burst);
      } else {
        find_source(first, burst);
      }
    }
    staging_.bursts.push_back(std::move(burst));
  }

  [[nodiscard]] bool is_movable_shared(int access) const {
    return kernel_.arrays[op_at(access).array].space == Space::Shared && accesses_[access].foreseeable &&
           !accesses_[access].moved;
  }

  // The value itself, or a choice between it and a constant.
  [[nodiscard]] bool carries(ValueId stored, ValueId loaded) const {
    if (stored == loaded) return true;
    const Op& op = kernel_.ops[stored];
    if (op.code != Opcode::Select || finder_.uses_[stored] != 1 || !known_ahead(op.operands[0])) return false;
    return (op.operands[1] == loaded && kernel_.constant(op.operands[2])) ||
           (op.operands[2] == loaded && kernel_.constant(op.operands[1]));
  }

  void find_destination(int load, Burst& burst) {
    const ValueId loaded = accesses_[load].value;
    if (finder_.uses_[loaded] != 1) return;
    int store = load + 1;
    while (store < count_of(accesses_) &&
           (op_at(store).code != Opcode::Store || !carries(op_at(store).operands[1], loaded)))
      ++store;
    if (store == count_of(accesses_) || !is_movable_shared(store)) return;
    const auto is_fill = [&](int other) {
      return op_at(other).code == Opcode::Store && is_movable_shared(other) &&
             kernel_.constant(op_at(other).operands[1]) &&
             !blocked(other, true, [&](int earlier) { return earlier == store || accesses_[earlier].moved; }) &&
             form(op_at(other).operands[0]) == form(op_at(store).operands[0]);
    };
    if (blocked(store, true, [&](int other) { return accesses_[other].moved || is_fill(other); })) return;
    for (const int other : by_buffer_[op_at(store).array]) {
      if (!is_fill(other)) continue;
      accesses_[other].moved = true;
      burst.fills.push_back(accesses_[other].value);
    }
    accesses_[store].moved = true;
    burst.on_chip = accesses_[store].value;
  }

  void find_source(int store, Burst& burst) {
    const ValueId stored = op_at(store).operands[1];
    if (!index_of_.contains(stored) || finder_.uses_[stored] != 1 || shapes_[stored].uniform()) return;
    const int load = index_of_.at(stored);
    if (!is_movable_shared(load) || blocked(load, false, [](int /*other*/) { return false; })) return;
    accesses_[load].moved = true;
    burst.on_chip = stored;
  }

  const StagingFinder& finder_;
  const Kernel& kernel_;
  const Shapes& shapes_;
  Staging staging_;
  std::vector<Access> accesses_;  // in order
  std::map<ValueId, int> index_of_;
  std::map<ArrayId, std::vector<int>> by_buffer_;
  std::map<ValueId, Linear> forms_;
  std::set<ValueId> late_;  // not known until the thread loop runs
  std::set<ArrayId> stored_;
  bool after_unforeseen_exit_ = false;
};

StagingFinder::StagingFinder(const Kernel& kernel, const Shapes& shapes, const Dim3& block, bool moves)
    : kernel_(kernel), shapes_(shapes), moves_(moves), uses_(kernel.ops.size()), steers_(kernel.ops.size()) {
  while (neighbour_dim_ < 2 && block.at(neighbour_dim_) == 1) ++neighbour_dim_;
  std::vector<ValueId> steering;
  const auto count_uses = [&](ValueId user) {
    for (const ValueId operand : kernel.ops[user].operands) ++uses_[operand];
  };
  walk(kernel.body, [&](const Node& node) {
    if (node.kind == Node::Kind::Loop) {
      std::ranges::for_each(kernel.loops[node.index].carried, count_uses);
      std::ranges::for_each(kernel.loops[node.index].results, count_uses);
    } else if (node.kind == Node::Kind::Op) {
      const Op& op = kernel.ops[node.value];
      count_uses(node.value);
      if (is_access(op.code) && kernel.arrays[op.array].space == Space::Global) steering.push_back(op.operands[0]);
    } else if (node.value != kNone) {
      ++uses_[node.value];
      steering.push_back(node.value);
    }
  });
  while (!steering.empty()) {
    const ValueId value = steering.back();
    steering.pop_back();
    if (steers_[value] || !shapes[value].closed_form) continue;
    steers_[value] = true;
    steering.insert(steering.end(), kernel.ops[value].operands.begin(), kernel.ops[value].operands.end());
  }
}

Staging StagingFinder::find(std::span<const Node> stage) const { return StageSurvey(*this, stage).run(); }

}  // namespace fsim
