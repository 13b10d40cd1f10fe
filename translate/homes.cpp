#include "translate/homes.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace fsim::translation {
namespace {

using Values = std::set<ValueId>;
using Kind = Item::Kind;

// Follows the uses of values back from what the code does. A user is a segment, a transfer or the control code.
class Demand {
 public:
  static constexpr int kControlCode = kNone;

  Demand(const Plan& plan, Homes& homes) : plan_(plan), homes_(homes), scopes(plan.values.size()) {
    for (int segment = 0; segment < count_of(plan.segments); ++segment) note_assignments(segment);
    for (int segment = 0; segment < count_of(plan.segments); ++segment) {
      for (const Part& part : plan.segments[segment].parts) {
        need(part.guards, segment);
        plan.walk(part.nodes, true, [&](const Node& node) { need_for(node, segment); });
      }
    }
    for (int transfer = 0; transfer < count_of(plan.movements); ++transfer) need_for(transfer);
    need_for(plan.items);
    if (const auto& stream = plan.kernel.fcuda.stream) need(Terms{{stream->chunk}, {stream->total}}, kControlCode);
    while (!work_.empty()) {
      const auto [value, user] = work_.back();
      work_.pop_back();
      follow(value, user);
    }
  }

  [[nodiscard]] int user_of(int transfer) const { return count_of(plan_.segments) + transfer; }

 private:
  void note_assignments(int index) {
    const Segment& segment = plan_.segments[index];
    const auto note = [&](const std::vector<Assignment>& all) {
      for (const auto& [to, from] : all) sources_.emplace(to, std::pair{from, index});
    };
    for (const Part& part : segment.parts) {
      note(part.assignments);
      plan_.walk(part.nodes, false, [&](const Node& node) {
        if (node.kind == Node::Kind::Exit) note(plan_.results_of(segment.loop, node, false));
      });
    }
  }

  void need(ValueId value, int user) { work_.emplace_back(value, user); }
  void need(const Terms& terms, int user) {
    for (const Term& term : terms) need(term.value, user);
  }

  void need_for(const Node& node, int segment) {
    if (node.kind == Node::Kind::If || node.kind == Node::Kind::Exit) need(node.value, segment);
    if (node.kind != Node::Kind::Op || plan_.op(node.value).code != Opcode::Store) return;
    if (!plan_.moved.contains(node.value)) need(plan_.op(node.value).operands[0], segment);
    if (!plan_.moved.contains(node.value) || plan_.staging_of(node.value) != kNone)
      need(plan_.op(node.value).operands[1], segment);
  }

  void need_for(int transfer) {
    const Movement& movement = plan_.movements[transfer];
    const int user = user_of(transfer);
    for (const auto& [access, guards] : movement.off_chip) {
      const Op& op = plan_.op(access);
      need(guards, user);
      const bool all = op.code == Opcode::Copy || plan_.hardware.transfers[transfer].memory == kNone;
      for (const ValueId operand : std::span(op.operands).first(all ? op.operands.size() : 1)) need(operand, user);
    }
    for (const auto& [access, guards] : movement.on_chip) {
      const Op& op = plan_.op(access);
      need(guards, user);
      need(op.operands[0], user);
      if (op.code == Opcode::Store && plan_.op(op.operands[1]).code == Opcode::Select)
        need(plan_.op(op.operands[1]).operands[0], user);
    }
  }

  void need_for(const Items& items) {
    for (const Item& item : items) {
      if (item.kind == Kind::If || item.kind == Kind::Break) need(item.test.value, kControlCode);
      for (const Term& guard : item.guards) sources_.emplace(item.index, std::pair{guard.value, kControlCode});
      need_for(item.body);
    }
  }

  [[nodiscard]] int scope_of(int user) const {
    return user < count_of(plan_.segments) ? plan_.segments[user].thread_loop : count_of(plan_.thread_loops) + user;
  }

  void follow(ValueId value, int user) {
    const Plan::Value& known = plan_.values[value];
    homes_.uses[value] = std::max(homes_.uses[value], ++uses_[{value, user}]);
    if (known.place <= Plan::Place::Leaf) return;
    if (known.place == Plan::Place::Recomputed ||
        (user >= count_of(plan_.segments) && is_recomputed_by_transfers(plan_, value))) {
      if (uses_[{value, user}] > 1) return;
      for (const ValueId operand : known.op.operands) need(operand, user);
      return;
    }
    if (known.place != Plan::Place::Segment || known.segment != user) {
      homes_.crosses[value] = true;
      if (!known.shape.uniform()) {
        inputs[user].insert(value);
        scopes[value].insert(scope_of(user));
      }
    }
    if (homes_.live[value]) return;
    homes_.live[value] = true;
    if (known.place == Plan::Place::Segment) scopes[value].insert(scope_of(known.segment));
    for (auto [source, end] = sources_.equal_range(value); source != end; ++source) {
      need(source->second.first, source->second.second);
      if (!known.shape.uniform()) scopes[value].insert(scope_of(source->second.second));
    }
    if (known.place == Plan::Place::Variable || plan_.moved.contains(value)) return;
    for (const ValueId operand : known.op.operands) need(operand, known.segment);
  }

  const Plan& plan_;
  Homes& homes_;
  std::multimap<ValueId, std::pair<ValueId, int>> sources_;  // what a value needs besides its operands, and where
  std::vector<std::pair<ValueId, int>> work_;
  std::map<std::pair<ValueId, int>, int> uses_;

 public:
  std::map<int, Values> inputs;       // by user: what it reads from homes
  std::vector<std::set<int>> scopes;  // by value: the thread loops and transfers that touch it
};

// Finds the values that one thread wants at the same time, as a register allocator does.
class Liveness {
 public:
  Liveness(const Plan& plan, const Homes& homes, Demand& demand) : plan_(plan), homes_(homes), demand_(demand) {
    before(plan.items, {});
  }

  std::map<ValueId, Values> rivals;
  std::vector<Assignment> flows;

 private:
  [[nodiscard]] bool is_housed(ValueId value) const { return homes_.crosses[value] && !plan_.uniform(value); }

  void clash(const Values& defined, const Values& live) {
    for (const ValueId one : defined) {
      for (const ValueId other : live) {
        if (one == other) continue;
        rivals[one].insert(other);
        rivals[other].insert(one);
      }
    }
  }

  void note_flows(const std::vector<Assignment>& assignments, Values& defined) {
    for (const Assignment& one : assignments) {
      if (!is_housed(one.to)) continue;
      defined.insert(one.to);
      // A mask must stay apart from its copy.
      if (is_housed(one.from) && one.to < count_of(plan_.kernel.ops) && noted_.emplace(one.to, one.from).second)
        flows.push_back(one);
    }
  }

  // A segment reads its inputs first, so they are free for what it computes.
  Values before(int index, Values live) {
    const Segment& segment = plan_.segments[index];
    Values defined;
    Values results;
    const auto define = [&](ValueId value) {
      if (is_housed(value) && plan_.values[value].segment == index) defined.insert(value);
    };
    bool leaves = false;
    for (const Part& part : segment.parts) {
      note_flows(part.assignments, defined);
      plan_.walk(part.nodes, false, [&](const Node& node) {
        if (node.kind == Node::Kind::Op) define(node.value);
        if (node.kind == Node::Kind::Loop) std::ranges::for_each(plan_.kernel.loops[node.index].results, define);
        if (node.kind == Node::Kind::Exit) note_flows(plan_.results_of(segment.loop, node, false), results);
        leaves = leaves || node.kind == Node::Kind::Exit;
      });
    }
    clash(defined, live);
    clash(defined, defined);
    std::erase_if(live, [&](ValueId value) { return defined.contains(value); });
    if (leaves) {
      clash(results, after_loops_.back());
      clash(results, to_write_);
      std::ranges::set_difference(after_loops_.back(), results, std::inserter(live, live.end()));
    }
    live.insert(demand_.inputs[index].begin(), demand_.inputs[index].end());
    defined_.insert(defined_.end(), defined.begin(), defined.end());
    return live;
  }

  Values before(const Item& item, Values live) {
    const std::size_t mark = defined_.size();
    Values entering;
    if (item.kind == Kind::Segment) return before(item.index, std::move(live));
    if (item.kind == Kind::Transfer) {
      entering = demand_.inputs[demand_.user_of(item.index)];
      if (plan_.hardware.transfers[item.index].writes) to_write_.insert(entering.begin(), entering.end());
    } else if (item.kind == Kind::Threads) {
      live = before(item.body, std::move(live));
      to_write_.clear();
    } else if (item.kind == Kind::If) {
      entering = before(item.body, live);
      // A thread that skips the body has no use for what it computes.
      for (const ValueId value : std::span(defined_).subspan(mark)) live.erase(value);
    } else if (item.kind == Kind::Break && !item.body.empty()) {
      entering = before(item.body, after_loops_.back());
    } else if (item.kind == Kind::Loop) {
      after_loops_.push_back(live);
      for (const ValueId result : plan_.kernel.loops[item.index].results) live.erase(defined_.emplace_back(result));
      for (std::size_t known = live.size() + 1; std::exchange(known, live.size()) != live.size();)
        live.merge(before(item.body, live));
      after_loops_.pop_back();
    }
    live.merge(entering);
    return live;
  }

  Values before(const Items& items, Values live) {
    for (const Item& item : std::views::reverse(items)) live = before(item, std::move(live));
    return live;
  }

  const Plan& plan_;
  const Homes& homes_;
  Demand& demand_;
  std::vector<Values> after_loops_;
  Values to_write_;  // by the transfers that end this stage
  std::vector<ValueId> defined_;
  std::set<std::pair<ValueId, ValueId>> noted_;
};

std::vector<Values> join_values(const Plan& plan, const Homes& homes, Demand& demand) {
  Liveness liveness(plan, homes, demand);
  std::vector<Values> classes(plan.values.size());
  std::vector<int> class_of(plan.values.size());
  std::iota(class_of.begin(), class_of.end(), 0);
  for (ValueId value = 0; value < count_of(plan.values); ++value) {
    if (homes.crosses[value] && !plan.uniform(value)) classes[value] = {value};
  }
  for (const auto& [to, from] : liveness.flows) {
    Values& kept = classes[class_of[to]];
    Values& joined = classes[class_of[from]];
    const auto has_rival = [&](ValueId value) {
      return std::ranges::any_of(liveness.rivals[value], [&](ValueId rival) { return kept.contains(rival); });
    };
    if (&kept == &joined || (demand.scopes[to].size() == 1) != (demand.scopes[from].size() == 1) ||
        std::ranges::any_of(joined, has_rival))
      continue;
    for (const ValueId value : joined) class_of[value] = class_of[to];
    kept.merge(joined);
  }
  std::erase_if(classes, [](const Values& one) { return one.empty(); });
  return classes;
}

bool needs_no_thread(const Plan& plan, ValueId value, int segment) {
  const Plan::Value& known = plan.values[value];
  if (!known.shape.uniform() || known.segment == segment) return false;
  return known.place != Plan::Place::Recomputed || std::ranges::all_of(known.op.operands, [&](ValueId operand) {
           return needs_no_thread(plan, operand, segment);
         });
}

// It can be spelt out wherever the block's threads run.
bool is_fixed(const Plan& plan, ValueId value) {
  const Plan::Value& known = plan.values[value];
  return known.place == Plan::Place::Leaf ||
         (known.place == Plan::Place::Recomputed &&
          std::ranges::all_of(known.op.operands, [&](ValueId operand) { return is_fixed(plan, operand); }));
}

// The flag is cleared after a thread loop that writes the array, so that loop must write each word once.
void find_common_values(const Plan& plan, const Demand& demand, const Values& members, Home& home, Homes& homes) {
  int depth = count_of(plan.values);
  for (const ValueId value : members) {
    if (plan.values[value].place == Plan::Place::Variable) depth = std::min(depth, plan.values[value].depth);
    if (std::ranges::any_of(demand.scopes[value], [&](int scope) {
          return scope < count_of(plan.thread_loops) && plan.thread_loops[scope].segments > 1;
        }))
      return;
  }
  for (int segment = 0; segment < count_of(plan.segments); ++segment) {
    for (const Part& part : plan.segments[segment].parts) {
      for (const auto& [to, from] : part.assignments) {
        if (!members.contains(to) || count_of(part.guards) > depth) continue;
        // One that differs between threads is a formula, so it must be the only one.
        const bool is_first = home.common_values.empty() || *home.common_values.begin() == from;
        if (plan.uniform(from) ? !needs_no_thread(plan, from, segment) || home.has_formula
                               : !is_first || !is_fixed(plan, from))
          continue;
        home.has_formula = !plan.uniform(from);
        home.common_values.insert(from);
        homes.common.emplace(&part, to);
      }
    }
  }
}

}  // namespace

bool is_recomputed_by_transfers(const Plan& plan, ValueId value) {
  return plan.values[value].shape.closed_form && !plan.uniform(value);
}

Homes find_homes(const Plan& plan) {
  const std::size_t count = plan.values.size();
  Homes homes{std::vector<bool>(count), std::vector<bool>(count), std::vector<int>(count), std::vector(count, kNone)};
  Demand demand(plan, homes);
  for (const Values& members : join_values(plan, homes, demand)) {
    const ValueId first = *members.begin();
    Home home{first, demand.scopes[first].size() == 1,
              members.size() == 1 && plan.values[first].place == Plan::Place::Segment};
    if (!home.of_lanes) find_common_values(plan, demand, members, home, homes);
    for (const ValueId value : members) homes.home_of[value] = count_of(homes.all);
    homes.all.push_back(std::move(home));
  }
  return homes;
}

}  // namespace fsim::translation
