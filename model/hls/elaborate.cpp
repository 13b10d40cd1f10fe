#include <fmt/format.h>

#include <algorithm>

#include "model/hls/elaborator.h"

namespace fsim {

Elaborator::Elaborator(Hardware& hardware, const Kernel& kernel, const Choices& choices,
                       const std::vector<MemoryId>& first, const Habits& habits, const Limits& limits)
    : hardware_(hardware),
      program_(hardware.program),
      kernel_(kernel),
      choices_(choices),
      habits_(habits),
      limits_(limits),
      graph_(hardware),
      accesses_(hardware, graph_, kernel, first, habits),
      map_(kernel.ops.size(), kNone) {}

void Elaborator::run() {
  hardware_.tasks.push_back({kernel_.name});
  program_.modules.push_back({kernel_.name});
  Controls body;
  place_.controls = &body;
  start_run(kernel_.position, 1);
  emit_function(choices_.calls[0], kernel_.body);
  program_.modules[0].body = std::move(body);
  accesses_.make_fifos();
}

OperationId Elaborator::mapped(ValueId value) {
  const Op& op = kernel_.ops[value];
  if (op.code == Opcode::Constant) return graph_.constant(op.type, op.literal);
  if (op.code == Opcode::Parameter && map_[value] == kNone) {
    map_[value] = append(hardware_, kNone, {.type = op.type});
    graph_.make_opaque(map_[value], Interval::of(op.type));
  }
  // A value from code that never runs here has no particular value.
  return map_[value] == kNone ? graph_.constant(op.type, 0) : map_[value];
}

void Elaborator::skip(SiteId site) {
  if (site != kNone) cues().push_back({.kind = Control::Kind::Skip, .site = site});
}

void Elaborator::start_run(const Position& position, int least_cycles) {
  graph_.body = count_of(hardware_.bodies);
  hardware_.bodies.push_back({.task = program_.modules[place_.module].task,
                              .position = position,
                              .scope = graph_.depth(),
                              .least_cycles = least_cycles,
                              .module = place_.module});
  place_.controls->push_back({.index = graph_.body});
}

// In a loop that is unrolled, what follows an exit is conditional on its not being taken.
void Elaborator::emit(NodeRange nodes) {
  if (place_.region != kNone) {
    emit_region(nodes);
    return;
  }
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const OperationId running = loop_ == nullptr ? kNone : loop_->running;
    emit_node(nodes[at]);
    if (loop_ == nullptr || loop_->running == running) continue;
    emit_conditional({.site = loop_->node->site, .operation = loop_->running, .until_left = true},
                     nodes.subspan(at + 1), nodes[at].position);
    return;
  }
}

void Elaborator::emit_node(const Node& node) {
  if (node.position.line > 0) graph_.position = node.position;
  switch (node.kind) {
    case Node::Kind::Op: emit_op(node.value); break;
    case Node::Kind::If: emit_if(node); break;
    case Node::Kind::Loop: emit_loop(node); break;
    case Node::Kind::Exit: emit_exit(node); break;
    default: emit_call(node);
  }
}

void Elaborator::emit_op(ValueId value) {
  const Op& op = kernel_.ops[value];
  if (op.code == Opcode::Assert) return;
  std::vector<OperationId> operands;
  operands.reserve(op.operands.size());
  for (const ValueId operand : op.operands) operands.push_back(mapped(operand));
  if (is_pure(op.code)) {
    map_[value] = graph_.pure({op.code, op.type, std::move(operands), op.literal, op.name});
    return;
  }
  const Accesses::Made made = accesses_.add(op, std::move(operands));
  map_[value] = made.value;
  const bool moved = made.event != kNone && graph_[made.event].body != graph_.body;
  if (made.event == kNone || moved) skip(op.site);
  if (made.event == kNone) return;
  const Control event{.kind = Control::Kind::Event, .site = op.site, .operation = made.event, .peeks = moved};
  (moved ? moved_events_[graph_[made.event].body] : cues()).push_back(event);
}

void Elaborator::emit_if(const Node& node) {
  const bool after_branch = node.otherwise && place_.after_branch;
  const std::size_t before = place_.controls->size();
  const bool is_branch = !graph_.constant_value(mapped(node.value)) && makes_branch(node.body);
  emit_conditional(
      {.site = node.site, .operation = mapped(node.value), .otherwise = is_branch ? after_branch : node.otherwise},
      node.body, node.position);
  place_.after_branch = is_branch || (after_branch && place_.controls->size() == before);
}

// Integer logic, tables and registers are made unconditional, and so is all code in a pipeline.
bool Elaborator::needs_states(NodeRange nodes) const {
  return std::ranges::any_of(nodes, [&](const Node& node) {
    if (node.kind == Node::Kind::Loop && !choices_.loops[node.index].unrolled()) return true;
    if (node.kind == Node::Kind::Task && choices_.calls[node.index].inlined != true) return true;
    if (node.kind != Node::Kind::Op) return needs_states(node.body);
    const Op& op = kernel_.ops[node.value];
    if (is_access(op.code))
      return !accesses_.is_table(op.array) && !accesses_.is_in_registers(op.array) && !accesses_.is_in_beats(op.array);
    return is_division(op.code) || (op.code >= Opcode::FAdd && op.code <= Opcode::Call) ||
           (op.code >= Opcode::Request && op.code <= Opcode::Response);
  });
}

void Elaborator::emit_conditional(Control control, NodeRange nodes, const Position& position) {
  if (const auto known = graph_.constant_value(control.operation)) {
    if (!control.until_left) skip(control.site);
    if (*known != 0) emit(nodes);
    return;
  }
  if (nodes.empty() && control.until_left) return;
  const Place outer = place_;
  const auto [guard, floor] = std::pair{accesses_.guard, accesses_.conditional_floor};
  const OperationId first = accesses_.mark();
  const BodyId first_body = count_of(hardware_.bodies);
  accesses_.conditional_floor = graph_.depth();
  if (!makes_branch(nodes)) {
    control.kind = Control::Kind::Guard;
    accesses_.guard = guard == kNone ? control.operation : graph_.pure(Opcode::And, kBool, {guard, control.operation});

    place_.cues = &control.body;
    emit(nodes);
    place_ = outer;
    accesses_.forget(first, first_body);
    cues().push_back(std::move(control));
  } else {
    control.kind = Control::Kind::Branch;
    const std::size_t mark = graph_.mark();

    place_.controls = &control.body;
    place_.branch = control.operation;
    start_run(position, 1);
    emit(nodes);
    place_ = outer;

    graph_.forget(mark);
    accesses_.forget(first, first_body);
    place_.controls->push_back(std::move(control));
    start_run(position, 0);
  }
  std::tie(accesses_.guard, accesses_.conditional_floor) = std::pair{guard, floor};
}

template <typename Emit>
void Elaborator::emit_module(const std::string& name, const Position& position, const Emit& emit_body) {
  const Place outer = place_;
  const auto [body, floor] = std::pair{graph_.body, graph_.floor};
  const std::size_t mark = graph_.mark();
  const int index = count_of(program_.modules);
  Program::Module module{name, Program::Module::Kind::Function, outer.module, kNone,
                         program_.modules[outer.module].task};
  if (outer.region != kNone) {
    const auto namesakes =
        std::ranges::count_if(program_.modules, [&](const Program::Module& other) { return other.name == name; });
    module.kind = Program::Module::Kind::Process;
    module.task = count_of(hardware_.tasks);
    hardware_.tasks.push_back({namesakes == 0 ? name : fmt::format("{}_{}", name, namesakes)});
    std::ranges::find(program_.regions, outer.region, &Program::Region::body)->processes.push_back(index);
  }
  program_.modules.push_back(module);
  place_ = {.controls = &module.body, .module = index};
  graph_.floor = graph_.depth();
  accesses_.forget_all();
  start_run(position, 1);
  emit_body();
  accesses_.forget_all();
  graph_.forget(mark);
  place_ = outer;
  std::tie(graph_.body, graph_.floor) = std::pair{body, floor};
  module.invoke = graph_.add({.code = Opcode::Invoke, .literal = index, .name = name, .position = position});
  cues().push_back({.kind = Control::Kind::Event, .operation = module.invoke});
  program_.modules[index] = std::move(module);
}

void Elaborator::emit_call(const Node& node) {
  const std::string& function = kernel_.hls.calls[node.index].function;
  if (function.empty()) {
    // What it initialises is not known before the run, and its sites have no other copies.
    return;
  }
  const int call = std::exchange(graph_.call, node.index);
  if (choices_.calls[node.index].inlined == true) {
    emit(node.body);
  } else {
    OpenLoop* const loop = std::exchange(loop_, nullptr);
    accesses_.instantiate(node);
    emit_module(function, node.position, [&] { emit_function(choices_.calls[node.index], node.body); });
    loop_ = loop;
  }
  graph_.call = call;
}

void Elaborator::emit_function(const CallChoice& choice, NodeRange nodes) {
  if (choice.pipeline.value == true) {
    place_.pipelined = hardware_.bodies[graph_.body].pipelined = true;
    hardware_.bodies[graph_.body].wanted_ii = choice.ii;
  } else if (choice.dataflow) {
    open_region();
  }
  emit(nodes);
}

void Elaborator::open_region() {
  place_.region = graph_.body;
  program_.regions.push_back({graph_.body});
}

// Whether a node of a dataflow region is work for a process that the tool must make for it.
bool Elaborator::is_process(const Node& node) const {
  if (node.kind == Node::Kind::Op) return kernel_.ops[node.value].array != kNone;
  return node.kind == Node::Kind::If ? !leaves_loop(node)
                                     : node.kind == Node::Kind::Loop && !choices_.loops[node.index].unrolled();
}

// A loop is a process of its own, and so is each stretch of other work between the calls.
void Elaborator::emit_region(NodeRange nodes) {
  for (std::size_t at = 0; at < nodes.size();) {
    if (!is_process(nodes[at])) {
      emit_node(nodes[at++]);
      continue;
    }
    const bool is_loop = nodes[at].kind == Node::Kind::Loop;
    const auto joins = [&](const Node& node) {
      return node.kind == Node::Kind::Op || (node.kind == Node::Kind::If && is_process(node));
    };
    const auto end =
        is_loop ? at + 1
                : static_cast<std::size_t>(std::find_if_not(nodes.begin() + at, nodes.end(), joins) - nodes.begin());
    const std::string label = is_loop ? kernel_.loops[nodes[at].index].label : "";
    OpenLoop* const loop = std::exchange(loop_, nullptr);
    emit_module(!label.empty() ? label : fmt::format("{}_{}", is_loop ? "loop" : "block", nodes[at].position.line),
                nodes[at].position, [&] { emit(nodes.subspan(at, end - at)); });
    loop_ = loop;
    at = end;
  }
}

void elaborate(Hardware& hardware, const Kernel& kernel, const Choices& choices, const std::vector<MemoryId>& first,
               const Habits& habits, const Limits& limits) {
  Elaborator(hardware, kernel, choices, first, habits, limits).run();
}

}  // namespace fsim
