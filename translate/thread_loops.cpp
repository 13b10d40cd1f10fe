#include "translate/thread_loops.h"

#include <algorithm>

#include "translate/scope.h"

namespace fsim::translation {
namespace {

// The order in which one thread uses an array.
struct Order {
  int stores = 0;
  bool loads_after_store = false;
  bool is_atomic = false;
};

std::map<ArrayId, Order> find_orders(const Plan& plan, const Segment& segment) {
  std::map<ArrayId, Order> orders;
  for (const Part& part : segment.parts) {
    plan.walk(part.nodes, true, [&](const Node& node) {
      if (node.kind != Node::Kind::Op || !is_access(plan.op(node.value).code) || plan.moved.contains(node.value))
        return;
      const Op& op = plan.op(node.value);
      Order& order = orders[op.array];
      order.is_atomic = order.is_atomic || op.atomic;
      order.loads_after_store = order.loads_after_store || (op.code == Opcode::Load && order.stores > 0);
      order.stores += op.code == Opcode::Store ? 1 : 0;
    });
  }
  return orders;
}

// Between two barriers, one thread does not depend on another, but through atomic updates. The tool cannot know that.
Code state_independence(const Context& context, int segment, const Code& body, bool of_trips) {
  const Plan& plan = context.plan;
  const ThreadLoop& loop = plan.thread_loops[plan.segments[segment].thread_loop];
  Code code;
  std::map<ArrayId, Order> orders = find_orders(plan, plan.segments[segment]);
  for (const std::string& name : context.file.symbols_in(body)) {
    const Symbol& symbol = context.file[name];
    if (!body.writes.contains(name) || symbol.kind == Symbol::Kind::Scalar || symbol.kind == Symbol::Kind::Port)
      continue;
    const Order& order = orders[symbol.source];
    const auto copies =
        symbol.source == kNone ? Declared::Copies::ForThreads : context.memories.at(symbol.source).copies;
    if (order.is_atomic || copies == Declared::Copies::ForLanes) continue;
    const auto state = [&](const std::string& what) { code.add("#pragma HLS dependence variable={} {}", name, what); };
    if (of_trips && loop.flattened) state(fmt::format("type=inter dependent=true distance={}", loop.groups));
    if (of_trips && loop.pipelined && !loop.flattened && loop.groups > 1) state("type=inter dependent=false");
    if (loop.lanes == 1 || copies != Declared::Copies::One || plan.hardware.fcuda) continue;
    if (!order.loads_after_store) state("type=intra direction=RAW dependent=false");
    if (order.stores == 1) state("type=intra direction=WAW dependent=false");
  }
  return code;
}

// Once the threads have written a home, its words count again, unless they were all to get one value.
Code update_common_values(Context& context, const Item& item, const Code& body) {
  Code code;
  for (int home = 0; home < count_of(context.homes.all); ++home) {
    if (!context.homes.all[home].common_values.empty() && body.writes.contains(context.home(home).name))
      code.assign(context.home(home).flag, "false");
  }
  for (const Item& inner : item.body) {
    if (inner.kind != Item::Kind::Segment) continue;
    for (const Part& part : context.plan.segments[inner.index].parts) {
      for (const auto& [to, from] : part.assignments) {
        if (!context.homes.common.contains({&part, to})) continue;
        const DeclaredHome& home = context.home(context.homes.home_of[to]);
        const std::string value = home.common.empty() ? "" : Scope(context).get(from).text;
        if (value != home.common) code.assign(home.common, value);
        code.assign(home.flag, "true");
      }
    }
  }
  return code;
}

}  // namespace

Code clear_tallies(Context& context, int segment) {
  Code code;
  for (const Part& part : context.plan.segments[segment].parts) {
    if (part.tally != kNone && part.among_lanes) code.assign(context.variable(part.tally).text, "false");
  }
  return code;
}

Code print_guarded_lanes(Context& context, int segment, const Code& code) {
  const ThreadLoop& loop = context.plan.thread_loops[context.plan.segments[segment].thread_loop];
  if (loop.lanes == 1 || loop.pipelined || context.plan.hardware.fcuda || loop.updates_port ||
      !code.identifiers().contains("if"))
    return code;
  // Calls never overlap, and a shorter II would only make the accesses of one avoid those of the next.
  Code body{{fmt::format("#pragma HLS pipeline II={}", loop.states)}};
  body.append(state_independence(context, segment, code, false));
  body.append(code);
  return context.file.function("lanes", context.place_of(loop.position) + ": the lanes of one trip, side by side.",
                               body);
}

Code print_thread_loop(Context& context, const Item& item, const Code& body) {
  const Plan& plan = context.plan;
  const ThreadLoop& loop = plan.thread_loops[item.index];
  Code all;
  for (const Item& inner : item.body) {
    for (const Part& part :
         inner.kind == Item::Kind::Segment ? std::span(plan.segments[inner.index].parts) : std::span<const Part>()) {
      if (part.tally != kNone && !part.among_lanes) all.assign(context.variable(part.tally).text, "false");
    }
  }
  if (!body.empty()) {
    Code trip;
    if (loop.groups > 1 && loop.pipelined) trip.add("#pragma HLS pipeline II={}", loop.ii);
    if (loop.groups > 1 && !loop.pipelined) trip.add("#pragma HLS pipeline off");
    if (loop.groups > 1 && !loop.flattened) trip.add("#pragma HLS loop_flatten off");
    if (loop.groups == 1 && loop.pipelined) trip.add("#pragma HLS pipeline II={}", loop.ii);
    if (item.body.size() == 1 && item.body[0].kind == Item::Kind::Segment)
      trip.append(state_independence(context, item.body[0].index, body, true));
    trip.append(body);
    Code threads{.declares = {"group"}};
    if (loop.by_hand) {
      threads.add("const int group = fsim::below<{}>(next_group);", loop.groups);
      threads.append(trip);
      threads.add("next_group = group == {} ? 0 : group + 1;", loop.groups - 1);
      threads.add("if (group != {}) continue;", loop.groups - 1);
    } else if (loop.groups > 1) {
      threads.block(
          fmt::format("{}: for (int group = 0; group < {}; ++group)", context.file.unique("threads"), loop.groups),
          trip);
    } else if (loop.in_pipeline) {
      threads.block("", trip);
    } else {
      threads.append(trip);
    }
    const std::string stem = loop.task == kControl ? "compute" : plan.hardware.tasks[loop.task].name;
    all.append(loop.in_pipeline ? threads
                                : context.file.function(stem,
                                                        fmt::format("{}: the block's threads, {} at a time.",
                                                                    context.place_of(loop.position), loop.lanes),
                                                        threads));
  }
  all.append(update_common_values(context, item, body));
  return all;
}

}  // namespace fsim::translation
