#include "model/hls/auto_pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "model/hls/trip_count.h"

namespace fsim {
namespace {

// Follows the pragmas.
class Unroller {
 public:
  Unroller(const Kernel& kernel, Choices& choices, Warnings& warnings)
      : kernel_(kernel), choices_(choices), warnings_(warnings) {}

  void visit(const Nodes& nodes) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Loop) {
        visit_loop(node);
        continue;
      }
      if (node.kind == Node::Kind::Task) make_pipeline(choices_.calls[node.index].pipeline, node.body);
      visit(node.body);
    }
  }

  void make_pipeline(Setting<bool>& pipeline, const Nodes& body) {
    if (pipeline.value != true) return;
    if (const Node* stubborn = first_variable_loop(body)) {
      warnings_.add(
          "setting-unused", pipeline.where,
          fmt::format(
              "this cannot be a pipeline: loop '{}' inside it has no constant trip count, so cannot be unrolled",
              kernel_.loop_name(kernel_.loops[stubborn->index])));
      pipeline.value.reset();
      return;
    }
    walk(body, [&](const Node& node) {
      if (node.kind == Node::Kind::Task)
        choices_.calls[node.index] = {.inlined = true, .balance = choices_.calls[node.index].balance};
      if (node.kind != Node::Kind::Loop) return;
      Setting<int>& unroll = choices_.loops[node.index].unroll;
      if (unroll.value_or(Loop::kFully) != Loop::kFully)
        warnings_.add("setting-unused", unroll.where, "this loop is inside a pipeline, so it is unrolled fully");
      unroll.value = Loop::kFully;
    });
  }

 private:
  void visit_loop(const Node& node) {
    LoopChoice& loop = choices_.loops[node.index];
    const std::string name = kernel_.loop_name(kernel_.loops[node.index]);
    if (loop.unrolled() && !has_constant_count(node)) {
      warnings_.add("setting-unused", loop.unroll.where,
                    fmt::format("loop '{}' cannot be unrolled fully: its trip count is not a constant", name));
      loop.unroll.value = 1;
    }
    if ((loop.unrolled() || loop.dataflow) && std::exchange(loop.pipeline.value, false) == true)
      warnings_.add("setting-unused", loop.pipeline.where,
                    fmt::format("loop '{}' is {}, so it is no pipeline of its own", name,
                                loop.unrolled() ? "unrolled fully" : "a dataflow region"));
    make_pipeline(loop.pipeline, node.body);
    const std::set<ValueId> before = constant_;
    if (loop.unrolled()) note_counters(node);
    visit(node.body);
    constant_ = before;
  }

  void note_counters(const Node& loop) {
    constant_.insert(kernel_.loops[loop.index].carried.begin(), kernel_.loops[loop.index].carried.end());
  }

  // In each copy of the unrolled loops around it.
  bool is_constant(ValueId value, std::set<ValueId>& seen) const {
    const Op& op = kernel_.ops[value];
    if (op.code == Opcode::Constant || !seen.insert(value).second) return true;
    const bool in_table = op.code == Opcode::Load && kernel_.arrays[op.array].space == Space::Constant;
    return (is_integer(op.code) || in_table || constant_.contains(value)) &&
           std::ranges::all_of(op.operands, [&](ValueId operand) { return is_constant(operand, seen); });
  }

  [[nodiscard]] bool has_constant_count(const Node& loop) const {
    const TripCount count = count_trips(kernel_, loop);
    std::set<ValueId> seen;
    return count.most || (count.is_countable && !count.inputs.empty() &&
                          std::ranges::all_of(count.inputs, [&](ValueId input) { return is_constant(input, seen); }));
  }

  const Node* first_variable_loop(const Nodes& nodes) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Loop && !has_constant_count(node)) return &node;
      const std::set<ValueId> before = constant_;
      if (node.kind == Node::Kind::Loop) note_counters(node);
      const Node* found = first_variable_loop(node.body);
      constant_ = before;
      if (found != nullptr) return found;
    }
    return nullptr;
  }

  const Kernel& kernel_;
  Choices& choices_;
  Warnings& warnings_;
  std::set<ValueId> constant_;
};

// Vitis pipelines an innermost loop, counted together with the perfect nest around it. If that is short, it unrolls it
// and pipelines the loop above instead.
class AutoPipeliner {
 public:
  AutoPipeliner(const Kernel& kernel, const Habits& habits, Choices& choices, Warnings& warnings)
      : kernel_(kernel), habits_(habits), choices_(choices), unroller_(kernel, choices, warnings) {}

  void visit_function(const Nodes& body) {
    Inside inside;
    gather(body, inside);
    settle(inside);
  }

 private:
  // A short nest, which is pipelined at `loop` unless the loop above it takes it in.
  struct Candidate {
    const Node* loop = nullptr;
    std::int64_t trips = 1;
    std::int64_t copies = 1;  // of the innermost body, if it is unrolled
    bool hoists = false;      // a load leaves its outermost loop, which makes the nest above imperfect
  };
  // What a loop's body holds, seen through unrolled loops and inlined calls.
  struct Inside {
    std::vector<Candidate> candidates;
    bool settled = false;    // a loop that stays
    bool imperfect = false;  // work beside the loops
    std::vector<const Op*> accesses;
  };

  void gather(const Nodes& nodes, Inside& inside) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Op) {
        const Op& op = kernel_.ops[node.value];
        const bool sinks =
            op.array == kNone ? !op.type.is_float : op.code == Opcode::Load && habits_.flattens_reductions;
        inside.imperfect = inside.imperfect || !sinks;
        if (is_access(op.code)) inside.accesses.push_back(&op);
      } else if (node.kind == Node::Kind::Loop && !choices_.loops[node.index].unrolled()) {
        const auto candidate = visit_loop(node);
        if (candidate) inside.candidates.push_back(*candidate);
        inside.settled = inside.settled || !candidate;
      } else if (node.kind == Node::Kind::Task && choices_.calls[node.index].inlined != true) {
        visit_function(node.body);
        inside.imperfect = true;
        inside.settled = inside.settled || contains(node, Node::Kind::Loop) || choices_.calls[node.index].dataflow;
      } else {
        inside.imperfect = inside.imperfect || node.kind == Node::Kind::If || node.kind == Node::Kind::Loop;
        gather(node.body, inside);
      }
    }
  }

  void settle(const Inside& inside) {
    for (const Candidate& candidate : inside.candidates) pipeline(*candidate.loop);
  }

  void pipeline(const Node& loop) {
    choices_.loops[loop.index].unasked = true;
    Setting<bool>& setting = choices_.loops[loop.index].pipeline;
    setting = {true, kernel_.locate(loop.position)};
    unroller_.make_pipeline(setting, loop.body);
  }

  std::optional<Candidate> visit_loop(const Node& node) {
    // Beyond this the tool's run would take hours, and nobody publishes such a design.
    constexpr std::int64_t kMostCopies = 4096;
    const LoopChoice& choice = choices_.loops[node.index];
    if (choice.pipeline.value == true) return std::nullopt;
    Inside inside;
    gather(node.body, inside);
    std::int64_t copies = 0;
    for (const Candidate& candidate : inside.candidates) copies += candidate.copies;
    if (inside.settled || choice.pipeline.is_set() || copies > kMostCopies) {
      settle(inside);
      return std::nullopt;
    }
    const bool perfect = inside.candidates.size() == 1 && !inside.imperfect && !inside.candidates[0].hoists &&
                         choice.unroll.value_or(1) == 1;
    const TripCount count = count_trips(kernel_, node);
    const std::int64_t trips = count.trips().value_or(0);
    Candidate made = perfect ? inside.candidates[0] : Candidate{&node};
    made = {made.loop, made.trips * trips, std::max<std::int64_t>(copies, 1) * trips,
            hoists_a_load(node, count, inside)};
    if ((perfect || inside.candidates.empty()) && count.most && !choice.unroll.is_set() &&
        made.trips <= habits_.pipeline_trips)
      return made;
    pipeline(*made.loop);
    return std::nullopt;
  }

  [[nodiscard]] bool hoists_a_load(const Node& loop, const TripCount& count, const Inside& inside) const {
    const std::vector<ValueId>& carried = kernel_.loops[loop.index].carried;
    std::set<ValueId> varying(carried.begin(), carried.end());

    const auto varies = [&](ValueId value) { return varying.contains(value); };
    walk(loop.body, [&](const Node& node) {
      if (node.kind == Node::Kind::Loop) {
        for (const ValueId variable : kernel_.loops[node.index].carried) {
          if (varies(kernel_.ops[variable].operands[0])) varying.insert(variable);
        }
        varying.insert(kernel_.loops[node.index].results.begin(), kernel_.loops[node.index].results.end());
      }
      if (node.kind != Node::Kind::Op) return;
      const Op& op = kernel_.ops[node.value];

      if (has_effect(op.code) || std::ranges::any_of(op.operands, varies)) varying.insert(node.value);
    });
    return std::ranges::any_of(inside.accesses, [&](const Op* load) {
      if (load->code != Opcode::Load || load->is_volatile) return false;
      bool stays = !varies(load->operands[0]);
      for (const Op* store : inside.accesses) {
        if (store->array != load->array || store->code != Opcode::Store) continue;
        if (reads_last_store(loop, count, *load, *store)) return true;
        stays = stays && !varies(store->operands[0]);
      }
      // One from a fixed place leaves the whole nest.
      return stays && !kernel_.constant(load->operands[0]);
    });
  }

  // Then the value stays in a register, and only the first is loaded.
  [[nodiscard]] bool reads_last_store(const Node& loop, const TripCount& count, const Op& load, const Op& store) const {
    Linear next = linear_form(kernel_, loop, load.operands[0]);
    const std::int64_t before = next.constant;
    for (const auto& [counter, step] : count.steps) next.constant += next.coefficient(counter) * step;
    return next.constant != before && next == linear_form(kernel_, loop, store.operands[0]);
  }

  const Kernel& kernel_;
  const Habits& habits_;
  Choices& choices_;
  Unroller unroller_;
};

}  // namespace

void choose_pipelines(const Kernel& kernel, const Habits& habits, Choices& choices, Warnings& warnings) {
  Unroller unroller(kernel, choices, warnings);
  unroller.make_pipeline(choices.calls[0].pipeline, kernel.body);
  unroller.visit(kernel.body);
  if (habits.pipeline_trips > 0) AutoPipeliner(kernel, habits, choices, warnings).visit_function(kernel.body);
}

}  // namespace fsim
