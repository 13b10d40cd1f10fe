// The part of the Planner that handles a stage: what is computed ahead of it, its transfers and its thread loop.
#include <algorithm>

#include "translate/planner.h"

namespace fsim::translation {

using Kind = Item::Kind;

// `index` is kNone for a thread loop that the Hardware does without.
void Planner::stage(int index, Span nodes, Items& out) {
  const int threads = add_thread_loop(index);
  const ThreadLoop made = plan_.thread_loops[threads];
  // Code between the levels of a flattened nest would keep the tool from flattening it.
  if (!made.flattened) hoist(nodes, out);
  bool are_foreseen = true;
  visit(nodes, [&](const Node& node, const Terms& /*terms*/) {
    are_foreseen = are_foreseen && (node.kind != Node::Kind::Exit || is_ready(taken_.at(&node)));
  });
  const bool leaves = std::ranges::any_of(nodes, leaves_loop);
  plan_.thread_loops[threads].by_hand = made.flattened && leaves && are_foreseen;
  const std::vector<int> transfers = index == kNone ? std::vector<int>{} : hardware_.stages[index].transfers;
  const auto add_transfers = [&](bool writes) {
    for (const int transfer : transfers) {
      if (hardware_.transfers[transfer].writes == writes) out.push_back({Kind::Transfer, transfer});
    }
  };
  add_transfers(false);

  Item item{Kind::Threads, threads};
  thread_loop_ = threads;
  // A thread's write counts even if it then leaves the loop.
  Terms for_writes = guards_;
  if (leaves && mask() != kNone &&
      std::ranges::any_of(transfers, [&](int transfer) { return hardware_.transfers[transfer].writes; })) {
    const ValueId before = for_writes[loops_.back().guards - 1].value = add_flag("was_active", Plan::Place::Variable);
    add_part({.assignments = {{before, mask()}}}, item.body);
  }
  if (index != kNone) describe_transfers(index, nodes, for_writes);
  if (made.lanes > 1 && std::ranges::any_of(nodes, [](const Node& node) { return contains(node, Node::Kind::Loop); })) {
    lane_code(nodes, item.body);
  } else {
    add_part({guards_, nodes}, item.body);
  }
  thread_loop_ = kNone;
  tested_ = 0;
  out.push_back(std::move(item));
  const auto end = std::ssize(out);
  leave(nodes, out);
  const auto writes = std::ssize(out);
  add_transfers(true);
  std::rotate(out.begin() + end, out.begin() + writes, out.end());
}

int Planner::add_thread_loop(int stage) {
  const int lanes = kernel_.is_fcuda() ? 1 : outline_.settings.lanes;
  ThreadLoop made{.lanes = lanes, .repeats = !loops_.empty(), .position = kernel_.position};
  if (stage != kNone) {
    const Stage& built = hardware_.stages[stage];
    const Body& body = hardware_.bodies[built.bodies.front()];
    // A loop that is the same for all threads has one group, of them all, but is built with no lanes.
    const LaneMap& map = hardware_.lane_maps[built.lane_map];
    if (map.lanes == body.lanes) made.lanes = body.lanes;
    made.in_pipeline = outline_.stages[stage].flattened;
    made.flattened = made.in_pipeline && map.groups > 1;
    made.pipelined = body.pipelined && (made.flattened || !made.in_pipeline);
    made.ii = body.least_ii();
    for (const BodyId id : built.bodies) made.states = std::max(made.states, hardware_.bodies[id].length);
    made.task = body.task;
    made.position = body.position;
  }
  made.groups = static_cast<int>(ceil_div(volume(plan_.block), made.lanes));
  plan_.thread_loops.push_back(made);
  return count_of(plan_.thread_loops) - 1;
}

// The segment that ends the items, which is made if there is none.
int Planner::last_segment(Items& out) {
  int threads = thread_loop_;
  Items* inside = &out;
  if (threads == kNone) {
    if (out.empty() || out.back().kind != Kind::Threads) out.push_back({Kind::Threads, add_thread_loop(kNone)});
    threads = out.back().index;
    inside = &out.back().body;
  }
  if (inside->empty() || inside->back().kind != Kind::Segment) {
    inside->push_back({Kind::Segment, count_of(plan_.segments)});
    plan_.segments.push_back({.thread_loop = threads});
    ++plan_.thread_loops[threads].segments;
  }
  return inside->back().index;
}

void Planner::add_part(Part part, Items& out) {
  const int index = last_segment(out);
  place_in_segment(plan_, part.nodes, index);
  if (!part.nodes.empty() && !loops_.empty()) plan_.segments[index].loop = loops_.back().index;
  plan_.segments[index].parts.push_back(std::move(part));
}

// Once the threads have run these nodes, the control code follows them out of the loop.
void Planner::leave(Span nodes, Items& out) {
  if (std::ranges::none_of(nodes, leaves_loop)) return;
  if (mask() != kNone) {
    const ValueId any = tally({guards_.begin(), guards_.begin() + loops_.back().guards}, out);
    out.push_back({Kind::Break, kNone, {any}});
    return;
  }
  visit(nodes, [&](const Node& node, const Terms& /*terms*/) {
    if (node.kind != Node::Kind::Exit) return;
    out.push_back({.kind = Kind::Break,
                   .test = {taken_.at(&node), false},
                   .assignments = plan_.results_of(loops_.back().index, node, true)});
  });
}

bool Planner::is_ready(ValueId value) const {
  const Plan::Place place = plan_.values[value].place;
  if (place != Plan::Place::Recomputed) return place != Plan::Place::Nowhere;
  return std::ranges::all_of(plan_.op(value).operands, [&](ValueId operand) { return is_ready(operand); });
}

// Gives the control code the uniform values that need nothing from the threads.
void Planner::hoist(Span nodes, Items& out) {
  std::set<ArrayId> stored;
  const auto note_store = [&](const Node& node) {
    if (node.kind != Node::Kind::Op) return;
    const Op& op = kernel_.ops[node.value];
    if (op.writes_array()) stored.insert(kernel_.buffer_of(op.array));
    if (op.code == Opcode::Copy) stored.insert(op.on_chip);
  };
  visit(nodes, [&](const Node& node, Terms terms) {
    plan_.walk({&node, node.kind == Node::Kind::If ? 0U : 1U}, true, note_store);
    if (node.kind != Node::Kind::Op) return;
    const Op& op = kernel_.ops[node.value];
    if (!plan_.uniform(node.value) || plan_.values[node.value].place != Plan::Place::Nowhere ||
        !std::ranges::all_of(op.operands, [&](ValueId operand) { return is_ready(operand); }) ||
        (op.code == Opcode::Load && stored.contains(kernel_.buffer_of(op.array))))
      return;
    std::erase_if(terms, [&](const Term& term) {
      return op.code != Opcode::Load || !plan_.uniform(term.value) || !is_ready(term.value);
    });
    plan_.values[node.value].place = Plan::Place::Control;
    out.push_back({.kind = Kind::Value, .index = node.value, .guards = std::move(terms)});
  });
}

void Planner::describe_transfers(int index, Span nodes, const Terms& for_writes) {
  const std::vector<int>& transfers = hardware_.stages[index].transfers;
  std::vector<Burst> bursts;
  plan_.walk(nodes, false, [&](const Node& node) {
    if (node.kind == Node::Kind::Op && kernel_.ops[node.value].code == Opcode::Copy)
      bursts.push_back({{node.value}, {0}, kernel_.ops[node.value].type.bytes()});
  });
  std::ranges::copy(outline_.stages[index].bursts, std::back_inserter(bursts));
  for (int at = 0; at < count_of(transfers); ++at) {
    const Burst& burst = plan_.movements[transfers[at]].burst = bursts.at(at);
    for (const ValueId access : burst.accesses) plan_.moved[access] = transfers[at];
    for (const ValueId fill : burst.fills) plan_.moved[fill] = transfers[at];
    if (burst.on_chip != kNone) plan_.moved[burst.on_chip] = transfers[at];
  }
  visit(nodes, [&](const Node& node, const Terms& terms) {
    if (node.kind != Node::Kind::Op || !plan_.moved.contains(node.value)) return;
    const int transfer = plan_.moved.at(node.value);
    Movement& movement = plan_.movements[transfer];
    Terms all = hardware_.transfers[transfer].writes ? for_writes : guards_;
    all.insert(all.end(), terms.begin(), terms.end());
    const bool is_off_chip = kernel_.arrays[kernel_.ops[node.value].array].space == Space::Global;
    (is_off_chip ? movement.off_chip : movement.on_chip).push_back({node.value, std::move(all)});
  });
}

// Visits the nodes outside loops, each with the conditions under which a thread reaches it.
void Planner::visit(Span nodes, const Visit& visitor) {
  Terms path;
  Terms stayed;
  visit(nodes, path, stayed, visitor);
}

void Planner::visit(Span nodes, Terms& path, Terms& stayed, const Visit& visitor) {
  for (const Node& node : nodes) {
    if (plan_.never_runs(node)) continue;
    if (node.kind == Node::Kind::Exit && taken_.try_emplace(&node, node.value).second) {
      for (const Term& term : path) {
        ValueId& taken = taken_.at(&node);
        const bool uniform = plan_.uniform(taken) && plan_.uniform(term.value);
        plan_.values.push_back({{Opcode::And, kBool, {term.value, taken}},
                                uniform ? Shape{} : Shape{Shape::Kind::Varying, {}},
                                {0, 1},
                                Plan::Place::Recomputed});
        taken = count_of(plan_.values) - 1;
      }
    }
    Terms terms = stayed;
    terms.insert(terms.end(), path.begin(), path.end());
    visitor(node, terms);
    if (node.kind == Node::Kind::Exit) stayed.push_back({taken_.at(&node), false});
    if (node.kind != Node::Kind::If) continue;
    path.push_back({node.value});
    visit(node.body, path, stayed, visitor);
    path.pop_back();
  }
}

}  // namespace fsim::translation
