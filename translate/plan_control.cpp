// The part of the Planner that handles loops and branches, around thread loops and among the lanes of one.
#include <algorithm>

#include "model/evaluate.h"
#include "translate/conditions.h"
#include "translate/planner.h"

namespace fsim::translation {

using Kind = Item::Kind;

Planner::Planner(const Outline& outline, const Hardware& hardware, const Dim3& block)
    : outline_(outline),
      kernel_(outline.settings.kernel),
      hardware_(hardware),
      divergent_(analyse_shapes(kernel_).divergent),
      plan_(begin_plan(kernel_, hardware, block)) {
  for (int index = 0; index < count_of(outline.stages); ++index) stages_[outline.stages[index].nodes.data()] = index;
  for (const int index : outline.pipelined_loops) {
    plan_.loops[index].pipelined = true;
    plan_.loops[index].ii = outline.settings.loops[index].ii.value_or(1);
  }
  plan_.movements.resize(hardware.transfers.size());
}

Plan Planner::run() {
  Items items;
  block_code(kernel_.body, items);
  plan_.items = std::move(items);
  return std::move(plan_);
}

void Planner::block_code(Span nodes, Items& out) {
  while (!nodes.empty()) {
    const Node& node = nodes.front();
    const int index = stages_.contains(&node) ? stages_.at(&node) : kNone;
    const std::size_t taken = index == kNone ? 1 : outline_.stages[index].nodes.size();
    if (index != kNone && !outline_.stages[index].flattened) {
      stage(index, nodes.first(taken), out);
    } else if (node.kind == Node::Kind::Loop) {
      loop(node, index, out);
    } else if (node.kind == Node::Kind::If) {
      branch(node, out);
    } else {
      block_code(node.body, out);
    }
    nodes = nodes.subspan(taken);
  }
}

void Planner::lane_code(Span nodes, Items& out) {
  if (nodes.empty()) return;
  const auto cut = std::ranges::find_if(nodes, [](const Node& node) { return contains(node, Node::Kind::Loop); });
  const Span first = nodes.first(std::max<std::size_t>(cut - nodes.begin(), 1));
  const std::size_t tested = tested_;
  if (cut != nodes.begin()) {
    hoist(first, out);
    add_part({guards_, first}, out);
    if (!loops_.empty() && loops_.back().among_lanes) leave(first, out);
  } else if (cut->kind == Node::Kind::Loop) {
    loop(*cut, kNone, if_any_thread(out));
  } else {
    branch(*cut, out);
  }
  tested_ = tested;
  // A loop of the block is left only once the thread loop is over.
  Items* rest = &out;
  plan_.walk(first, false, [&](const Node& node) {
    if (node.kind != Node::Kind::Exit || loops_.back().among_lanes) return;
    if (mask() == kNone) rest = &rest->emplace_back(Item{Kind::If, kNone, {taken_.at(&node), false}}).body;
    tested_ = 0;
  });
  lane_code(nodes.subspan(first.size()), *rest);
}

// Returns the place for code that is skipped if no thread passes the guards.
Items& Planner::if_any_thread(Items& out) {
  if (guards_.size() <= tested_) return out;
  if (thread_loop_ != kNone) tested_ = guards_.size();
  const ValueId any = tally(guards_, out);
  return out.emplace_back(Item{Kind::If, kNone, {any}}).body;
}

// Such a load is made, and may steer a loop, even if no thread wants it.
bool Planner::reads_uniformly(const Node& node) const {
  bool found = false;
  plan_.walk(node.body, true, [&](const Node& inner) {
    found |= inner.kind == Node::Kind::Op && plan_.op(inner.value).code == Opcode::Load && plan_.uniform(inner.value);
  });
  return found;
}

void Planner::branch(const Node& node, Items& out) {
  if (plan_.never_runs(node)) return;
  const std::size_t outer = guards_.size();
  if (!plan_.uniform(node.value)) guards_.push_back({node.value});
  const bool is_foreseen = plan_.uniform(node.value) ||
                           (thread_loop_ == kNone && plan_.values[node.value].shape.cheap && !reads_uniformly(node));
  code(node.body, is_foreseen ? out.emplace_back(Item{Kind::If, kNone, {node.value}}).body : if_any_thread(out));
  guards_.resize(outer);
}

// The tool flattens a nest only if its bounds are known before it, so a bound that the first test reads moves out.
void Planner::hoist_invariants(const Node& loop, Items& out) {
  std::set<ArrayId> stored;
  plan_.walk(loop.body, true, [&](const Node& node) {
    if (node.kind == Node::Kind::Op && plan_.op(node.value).writes_array())
      stored.insert(kernel_.buffer_of(plan_.op(node.value).array));
  });
  const auto test = std::ranges::find_if(loop.body, [](const Node& node) { return node.kind != Node::Kind::Op; });
  if (test == loop.body.end() || test->kind != Node::Kind::Exit) return;
  for (const Node& node : Span(loop.body.begin(), test)) {
    const Op& op = plan_.op(node.value);
    // The loop's own variables have no place yet, so nothing that needs them is ready.
    if (op.code != Opcode::Load || (!op.is_volatile && !stored.contains(kernel_.buffer_of(op.array))))
      hoist({&node, 1}, out);
  }
}

// The nodes up to and with a first test that needs no thread loop to compute it.
std::size_t Planner::header_of(const Node& loop, int flattened) const {
  const std::size_t size = header_exit(kernel_, loop).value_or(kNone) + 1;
  if (thread_loop_ != kNone) return size;
  if (flattened == kNone) return stages_.contains(loop.body.data()) ? 0 : size;
  const auto test = std::ranges::find_if(loop.body, [&](const Node& node) {
    return node.kind != Node::Kind::Op || !plan_.values[node.value].shape.cheap;
  });
  const bool is_first_test = test != loop.body.end() && test->kind == Node::Kind::Exit && &*test != &loop.body.back();
  return is_first_test ? test - loop.body.begin() + 1 : 0;
}

// Then a thread that has left fails the test in all later trips too, and keeps its results in the loop's variables.
bool Planner::needs_no_mask(const Node& loop, const Node& exit) const {
  if (thread_loop_ != kNone || std::ranges::count_if(loop.body, leaves_loop) != 1) return false;
  const auto is_kept = [&](const Assignment& result) {
    return !plan_.uniform(result.from) && plan_.op(result.from).code == Opcode::Carried;
  };
  return (guards_.empty() || !reads_uniformly(loop)) &&
         std::ranges::all_of(plan_.results_of(loop.index, exit, false), is_kept) &&
         ends_for_good(plan_, loop, {exit.value, false});
}

void Planner::loop(const Node& node, int flattened, Items& out) {
  const Loop& source = kernel_.loops[node.index];
  if (flattened != kNone) hoist_invariants(node, out);
  const std::size_t header = header_of(node, flattened);
  const Span first = Span(node.body).first(header);
  // A pipeline can hold no second thread loop, which the test would need to hand on each thread's results.
  const auto is_placed = [&](const Node& one) { return plan_.values[one.value].place != Plan::Place::Nowhere; };
  const bool can_hand_on =
      flattened == kNone ||
      (std::ranges::count_if(node.body, leaves_loop) == 1 && std::ranges::all_of(first, is_placed)) ||
      std::ranges::all_of(source.results, [&](ValueId value) { return plan_.uniform(value); });
  const bool tested =
      header > 0 && can_hand_on &&
      std::ranges::all_of(first, [&](const Node& one) { return plan_.values[one.value].shape.cheap; }) &&
      (plan_.uniform(first.back().value) || needs_no_mask(node, first.back()));
  std::vector<Assignment> entry;
  std::vector<Assignment> next;
  for (const std::vector<ValueId>* values : {&source.carried, &source.results}) {
    for (const ValueId value : *values) {
      plan_.values[value].place = plan_.uniform(value) ? Plan::Place::Control : Plan::Place::Variable;
      plan_.values[value].depth = count_of(guards_);
      if (values != &source.carried || plan_.uniform(value)) continue;
      entry.push_back({value, plan_.op(value).operands[0]});
      next.push_back({value, plan_.op(value).operands[1]});
    }
  }
  const bool by_test_alone = tested && !plan_.uniform(first.back().value);
  if (divergent_[node.index] && !by_test_alone) {
    plan_.loops[node.index].mask = add_flag("active", Plan::Place::Variable);
    plan_.values.push_back({{.type = kBool, .literal = 1}, {}, {1, 1}, Plan::Place::Leaf});
    entry.push_back({plan_.loops[node.index].mask, count_of(plan_.values) - 1});
  }
  assign(entry, out);

  const auto outer = std::pair{guards_, tested_};
  if (plan_.loops[node.index].mask != kNone) guards_.push_back({plan_.loops[node.index].mask});
  if (thread_loop_ != kNone) tested_ = guards_.size();
  loops_.push_back({node.index, guards_.size(), thread_loop_ != kNone});
  Item made{Kind::Loop, node.index};
  if (tested) {
    const Node& exit = first.back();
    hoist(first.first(header - 1), made.body);
    Item& test = made.body.emplace_back(Item{Kind::Break, kNone, {exit.value, false}});
    test.assignments = plan_.results_of(node.index, exit, true);
    assign(plan_.results_of(node.index, exit, false), test.body);
    if (by_test_alone) guards_.push_back(test.test);
  }
  if (flattened != kNone) {
    flattened_body(node, flattened, Span(node.body).subspan(tested ? header : 0), next, made.body);
  } else {
    loop_body(Span(node.body).subspan(tested ? header : 0), tested ? 0 : header, made.body);
    assign(next, made.body);
  }
  loops_.pop_back();
  std::tie(guards_, tested_) = outer;
  out.push_back(std::move(made));
}

// Its one thread loop also gives the variables their next values.
void Planner::flattened_body(const Node& loop, int index, Span nodes, const std::vector<Assignment>& next, Items& out) {
  stage(index, nodes, out);
  Item& threads = *std::ranges::find(out, Kind::Threads, &Item::kind);
  Part ending{.guards = guards_, .assignments = next};
  bool hands_on = !next.empty();
  plan_.walk(nodes, false, [&](const Node& node) {
    if (node.kind != Node::Kind::Exit) return;
    ending.guards.push_back({taken_.at(&node), false});
    hands_on = hands_on || !plan_.results_of(loop.index, node, false).empty();
  });
  if (!next.empty()) plan_.segments[threads.body.back().index].parts.push_back(std::move(ending));
  // The Hardware runs a loop once for all threads if they do nothing in it, but here they may still take values out.
  ThreadLoop& inner = plan_.thread_loops[threads.index];
  if (hands_on && inner.groups > 1) inner.flattened = inner.pipelined = true;
  LoopStyle& style = plan_.loops[loop.index];
  style.flattened = true;
  style.pipelined = !inner.flattened;
  style.ii = inner.ii;
}

// `header` counts the nodes of a first test that the threads must make.
void Planner::loop_body(Span body, std::size_t header, Items& out) {
  Span rest = body.subspan(header);
  if (header > 0 && thread_loop_ != kNone) {
    lane_code(body.first(header), out);
  } else if (header > 0) {
    // The test joins the first thread loop, if the body begins with one.
    const auto found = stages_.find(rest.data());
    const bool joins = found != stages_.end() && !outline_.stages[found->second].flattened;
    const std::size_t size = header + (joins ? outline_.stages[found->second].nodes.size() : 0);
    stage(joins ? found->second : kNone, body.first(size), out);
    rest = body.subspan(size);
  }
  code(rest, out);
}

void Planner::assign(const std::vector<Assignment>& assignments, Items& out) {
  if (!assignments.empty()) add_part({.guards = guards_, .assignments = assignments}, out);
}

// Returns a flag that says whether any thread passes the guards.
ValueId Planner::tally(const Terms& guards, Items& out) {
  const ValueId any = add_flag("any_thread", Plan::Place::Control);
  add_part({.guards = guards, .tally = any, .among_lanes = thread_loop_ != kNone}, out);
  return any;
}

ValueId Planner::add_flag(const char* name, Plan::Place place) {
  constexpr Shape kOfEachThread{Shape::Kind::Varying, {}, false, false};
  plan_.values.push_back({.op = {.code = Opcode::Result, .type = kBool, .name = name},
                          .shape = place == Plan::Place::Control ? Shape{} : kOfEachThread,
                          .range = {0, 1},
                          .place = place,
                          .depth = count_of(guards_)});
  return count_of(plan_.values) - 1;
}

}  // namespace fsim::translation
