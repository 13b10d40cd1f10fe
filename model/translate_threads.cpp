// The part of the Translator that handles the code inside a thread loop.
#include <fmt/format.h>

#include <algorithm>

#include "model/evaluate.h"
#include "model/translator.h"

namespace fsim {

BodyId Translator::open_body(int least_cycles) {
  body_ = datapath_.open_body(mode_.body);
  hardware_.bodies[body_].least_cycles = least_cycles;
  return body_;
}

// `first` runs the current body, which takes the code up to the first loop or real branch.
void Translator::thread_code(Span nodes, Steps& out, Step first) {
  for (Step pass = std::move(first);; pass = {Step::Kind::Pass, open_body(0), mode_.count}) {
    nodes = straight_code(nodes, pass.body);
    out.push_back(std::move(pass));
    if (nodes.empty()) return;
    if (nodes.front().kind == Node::Kind::Loop) {
      thread_private_loop(nodes.front(), out);
    } else {
      branch(nodes.front(), out);
    }
    nodes = nodes.subspan(1);
  }
}

// Returns the nodes from the first that needs a body of its own.
Translator::Span Translator::straight_code(Span nodes, Steps& out) {
  while (!nodes.empty()) {
    const Node& node = nodes.front();
    std::size_t taken = 1;
    if (node.kind == Node::Kind::Op) {
      const auto continues = [&] {
        return nodes[taken].kind == Node::Kind::Op && kernel_.ops[nodes[taken - 1].value].code != Opcode::Store;
      };
      while (taken < nodes.size() && continues()) ++taken;
      statement(nodes.first(taken), out);
    } else if (node.kind == Node::Kind::Exit) {
      exit(node, out);
    } else if (is_branch(node)) {
      break;
    } else {
      converted_if(node, out);
    }
    nodes = nodes.subspan(taken);
  }
  return nodes;
}

// An if becomes guards inside a pipeline, and where lanes may disagree, except that FCUDA copies it for each lane.
bool Translator::is_branch(const Node& node) {
  if (contains(node, Node::Kind::Loop)) return true;
  const OperationId first = values_.get(node.value, 0);
  const bool only_copies = std::ranges::all_of(node.body, [&](const Node& inner) {
    if (inner.kind != Node::Kind::Op) return false;
    return moved_.contains(inner.value) ? moved_.at(inner.value).staging == kNone : shapes_[inner.value].cheap;
  });
  if (mode_.body.pipelined || only_copies || kernel_.constant(node.value)) return false;
  return kernel_.is_fcuda() || first == values_.get(node.value, mode_.lanes - 1);
}

void Translator::converted_if(const Node& node, Steps& out) {
  Step step{.kind = Step::Kind::Branch, .site = node.site};
  const std::size_t outer_guards = guards_.size();
  guards_.push_back({node.value, true});
  const bool pipelined = std::exchange(mode_.body.pipelined, true);  // so that the ifs inside it are converted too
  if (kernel_.constant(node.value) != 0) straight_code(node.body, step.body);
  mode_.body.pipelined = pipelined;
  guards_.resize(outer_guards);
  out.push_back(std::move(step));
}

void Translator::branch(const Node& node, Steps& out) {
  Step step{.kind = Step::Kind::Branch, .site = node.site};
  const Mode outer = mode_;
  const std::size_t outer_guards = guards_.size();
  for (int lane = 0; lane < mode_.lanes; ++lane) keep(values_.get(node.value, lane));
  if (values_.get(node.value, 0) != values_.get(node.value, mode_.lanes - 1)) {
    if (kernel_.is_fcuda()) {
      mode_.body.copies = std::exchange(mode_.lanes, 1);
      mode_.count = Step::Count::ActiveThreads;
    } else {
      guards_.push_back({node.value, true});
    }
  }
  const BodyId first = open_body(0);
  thread_code(node.body, step.body, {Step::Kind::Pass, first, mode_.count});
  datapath_.end_branch(first);
  guards_.resize(outer_guards);
  mode_ = outer;
  out.push_back(std::move(step));
}

// Threads that leave a loop around the thread loops at different times must each store what they take with them.
std::vector<ValueId> Translator::latched_values(int loop, int exit) const {
  std::vector<ValueId> values;
  if (!shapes_.divergent[loop]) return values;
  for (const ValueId result : kernel_.loops[loop].results) {
    const ValueId value = kernel_.ops[result].operands[exit];
    if (shapes_[value].cheap) values.push_back(value);
  }
  return values;
}

void Translator::exit(const Node& node, Steps& out) {
  for (int lane = 0; lane < mode_.lanes; ++lane) {
    const OperationId condition = values_.get(node.value, lane);
    keep(condition);
    hardware_.bodies[body_].exits.push_back(condition);
    if (mode_.body.trip_distance > 0) continue;
    for (const ValueId value : latched_values(outer_loop_, node.index)) values_.latch(value, lane);
  }
  if (!shapes_[node.value].uniform() && (mode_.lanes > 1 || mode_.body.pipelined))
    guards_.push_back({node.value, false});
  out.push_back({.kind = Step::Kind::Exit, .site = node.site});
}

int Translator::built_lanes(ValueId value, bool in_threads) const {
  if (shapes_[value].uniform()) return 1;
  return in_threads ? mode_.lanes : 0;
}

// Opens the loop's scope and its first body, with a register for each variable that is not kept in a memory.
BodyId Translator::begin_loop(const Node& node, const Body& first, bool in_threads) {
  const Loop& loop = kernel_.loops[node.index];
  std::vector<OperationId> starts;
  for (const ValueId carried : loop.carried) {
    for (int lane = 0; lane < built_lanes(carried, in_threads); ++lane)
      starts.push_back(values_.get(kernel_.ops[carried].operands[0], lane));
  }
  const int scope = datapath_.open_scope();
  const BodyId body = datapath_.open_body(first);
  const std::optional<CountedLoop> counted = count_loop(kernel_, node, kMostTripsCounted);
  const Linear trip = hardware_.symbols.add(
      {{0, counted ? std::max<std::int64_t>(counted->trips - 1, 0) : Interval::of(kInt32).high}, scope});
  hardware_.bodies[body].trip_symbol = trip.terms.front().first;

  auto start = starts.begin();
  for (const ValueId carried : loop.carried) {
    const Op& op = kernel_.ops[carried];
    const std::optional<std::int64_t> step = constant_step(kernel_, carried);
    for (int lane = 0; lane < built_lanes(carried, in_threads); ++lane, ++start) {
      const Operation& from = hardware_.operations[*start];
      Operation variable{.code = op.code,
                         .type = op.type,
                         .operands = {*start},
                         .name = op.name,
                         .position = op.position,
                         .body = body,
                         .form = add_scaled(from.form, trip, step.value_or(0)),
                         .range = Interval::of(op.type)};
      if (step > 0) variable.range.low = from.range.low;
      if (counted && counted->ranges.contains(carried)) variable.range = counted->ranges.at(carried);
      values_.set(carried, lane, datapath_.add(std::move(variable), step.has_value()));
    }
  }
  return body;
}

void Translator::end_loop(const Node& node, bool in_threads) {
  const Loop& loop = kernel_.loops[node.index];
  for (const ValueId carried : loop.carried) {
    for (int lane = 0; lane < built_lanes(carried, in_threads); ++lane) {
      const OperationId next = values_.get(kernel_.ops[carried].operands[1], lane);
      hardware_.operations[values_.get(carried, lane)].operands.push_back(next);
    }
  }
  for (const ValueId result : loop.results) {
    const Op& op = kernel_.ops[result];
    for (int lane = 0; lane < built_lanes(result, in_threads); ++lane) {
      Operation after{.code = op.code, .type = op.type, .scope = datapath_.scope()};
      for (const ValueId operand : op.operands) after.operands.push_back(values_.get(operand, lane));
      values_.set(result, lane, datapath_.add(std::move(after)));
    }
  }
  datapath_.close_scope();
}

void Translator::thread_private_loop(const Node& node, Steps& out) {
  const LoopSettings& asked = settings_.loops[node.index];
  const bool innermost =
      std::ranges::none_of(node.body, [](const Node& inner) { return contains(inner, Node::Kind::Loop); });
  if (!innermost && asked.pipeline.value_or(asked.ii.is_set())) {
    warnings_.add("setting-unused", asked.where,
                  fmt::format("loop '{}' cannot be pipelined, because a loop inside it stays rolled", asked.name));
  }
  const Mode outer = mode_;
  const std::size_t outer_guards = guards_.size();
  mode_.body.position = node.position;
  mode_.body.pipelined = innermost && asked.pipeline.value_or(settings_.order == LoopOrder::Inner || asked.ii.is_set());
  if (mode_.body.pipelined) outline_.pipelined_loops.push_back(node.index);
  mode_.body.wanted_ii = asked.ii;
  mode_.body.trip_distance = 1;
  const BodyId first = body_ = begin_loop(node, mode_.body, true);
  hardware_.bodies[first].least_cycles = 1;

  Step measured = measure(kernel_.loop_name(kernel_.loops[node.index]), node.position, mode_.count);
  hardware_.loops[measured.index].body = first;
  hardware_.loops[measured.index].innermost = innermost;
  Step loop{.kind = Step::Kind::Loop};
  const int header = header_exit(kernel_, node).value_or(kNone) + 1;
  straight_code(Span(node.body).first(header), loop.body);
  thread_code(Span(node.body).subspan(header), loop.body, {Step::Kind::Pass, first, mode_.count});
  end_loop(node, true);
  if (mode_.body.pipelined) {
    measured.body.push_back({Step::Kind::Fill, first, mode_.count});
  } else if (header > 0) {
    measured.body.push_back({Step::Kind::Test, mode_.body.task, mode_.count});
  }
  measured.body.push_back(std::move(loop));
  out.push_back(std::move(measured));
  guards_.resize(outer_guards);
  mode_ = outer;
}

// Operations up to a store. Each lane's copy follows the one before, as in source that is unrolled and jammed.
void Translator::statement(Span nodes, Steps& out) {
  Steps accesses;
  for (const Node& node : nodes) {
    const Op& op = kernel_.ops[node.value];
    if (outside_tasks() && shapes_[node.value].closed_form) values_.always_recompute(node.value);
    accesses.push_back({.kind = Step::Kind::Access,
                        .site = op.site,
                        .memory = op.array,
                        .is_copy = op.code == Opcode::Copy,
                        .position = op.position});
  }
  for (int lane = 0; lane < mode_.lanes; ++lane) {
    for (std::size_t i = 0; i < nodes.size(); ++i) operation(nodes[i].value, lane, accesses[i]);
  }
  std::ranges::copy_if(accesses, std::back_inserter(out), [](const Step& step) { return step.site != kNone; });
}

void Translator::operation(ValueId value, int lane, Step& step) {
  const Op& op = kernel_.ops[value];
  const bool uniform = shapes_[value].uniform();
  if (uniform ? lane > 0 : values_.is_recomputed(value)) {
    if (uniform && !step.operations.empty()) step.operations.push_back(step.operations.front());
    return;
  }
  if (const auto moved = moved_.find(value); moved != moved_.end()) {
    const auto& [transfer, staging, offset, is_recorded_side] = moved->second;
    if (is_recorded_side) step.index = transfer;
    if (is_recorded_side && kernel_.arrays[op.array].space == Space::Global) note_guards(transfer);
    if (staging != kNone) access(value, lane, staging, staging_offset(value, lane, offset), body_);
    return;
  }
  if (is_pure(op.code)) {
    values_.set(value, lane, values_.compute(value, lane));
    return;
  }
  // The source's assertion is a branch around one that always fails, and raises a flag. The others are fsim's own.
  if (op.code == Opcode::Assert) {
    if (kernel_.constant(op.operands[0])) keep(guard(lane));
    return;
  }
  BodyId body = body_;
  if (early_loads_.contains(value)) body = finder_.steers(value) ? control_ : prologue_;
  // FCUDA runs the code outside its tasks once for each block.
  const auto is_uniform = [&](ValueId operand) { return shapes_[operand].uniform(); };
  if (outside_tasks() && op.code == Opcode::Store && std::ranges::all_of(op.operands, is_uniform)) body = prologue_;
  const OperationId offset = values_.get(op.operands[0], lane);
  const OperationId first_new = count_of(hardware_.operations);
  const OperationId made = access(value, lane, op.array, offset, body);
  const bool its_own = made >= first_new || std::ranges::find(step.operations, made) != step.operations.end();
  step.operations.push_back(its_own ? made : kNone);
}

OperationId Translator::guard(int lane) {
  const OperationId yes = datapath_.constant(kBool, 1);
  OperationId all = yes;
  for (const auto& [condition, holds] : guards_) {
    OperationId one = values_.get(condition, lane);
    if (!holds) one = datapath_.compute({.code = Opcode::Xor, .type = kBool, .operands = {one, yes}});
    all = datapath_.compute({.code = Opcode::And, .type = kBool, .operands = {all, one}});
  }
  return all;
}

OperationId Translator::access(ValueId value, int lane, MemoryId memory, OperationId offset, BodyId body) {
  const Op& op = kernel_.ops[value];
  Operation made{.code = op.code,
                 .type = op.type,
                 .operands = {offset},
                 .name = op.name,
                 .memory = memory,
                 .lane = shapes_[value].uniform() ? kNone : lane,
                 .atomic = op.atomic,
                 .position = op.position,
                 .body = body};
  if (op.code == Opcode::Store) {
    made.operands.insert(made.operands.end(), {values_.get(op.operands[1], lane), guard(lane)});
    return datapath_.store(std::move(made));
  }
  const OperationId loaded = datapath_.load(std::move(made));
  values_.set(value, lane, loaded);
  return loaded;
}

}  // namespace fsim
