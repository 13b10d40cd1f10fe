// The part of the Translator that handles the code around thread loops, and builds those loops.
#include <fmt/format.h>

#include <algorithm>

#include "model/evaluate.h"
#include "model/translate.h"
#include "model/translator.h"

namespace fsim {

Hardware translate(Outline& outline, const Profile& profile, const Limits& limits, Warnings& warnings) {
  return Translator(outline, profile, limits, warnings).run();
}

Translator::Translator(Outline& outline, const Profile& profile, const Limits& limits, Warnings& warnings)
    : outline_(outline),
      settings_(outline.settings),
      kernel_(settings_.kernel),
      profile_(profile),
      block_(profile.launch.block),
      warnings_(warnings),
      shapes_(analyse_shapes(kernel_)),
      finder_(kernel_, shapes_, block_, settings_.has_transfers),
      hardware_{.cores = settings_.cores, .slots = kernel_.fcuda.slots, .fcuda = kernel_.is_fcuda()},
      datapath_(hardware_, limits),
      values_(kernel_, shapes_, profile.launch, hardware_, datapath_) {}

Hardware Translator::run() {
  declare_memories();
  declare_tasks();
  control_body(hardware_.plan, kernel_.position, 1);
  block_code(kernel_.body, hardware_.plan);
  values_.finish();
  return std::move(hardware_);
}

void Translator::declare_memories() {
  constexpr std::array kKinds{Memory::Kind::Global, Memory::Kind::Shared, Memory::Kind::Constant,
                              Memory::Kind::Private};
  // Dynamic shared memory is often declared as bytes, and used as something wider.
  std::vector<int> narrowest(kernel_.arrays.size(), 0);
  for (const Op& op : kernel_.ops) {
    if (is_access(op.code))
      narrowest[op.array] = std::min(op.type.bytes(), narrowest[op.array] == 0 ? 8 : narrowest[op.array]);
  }
  for (ArrayId id = 0; id < count_of(kernel_.arrays); ++id) {
    const Array& array = kernel_.arrays[id];
    Memory memory{array.name, kKinds.at(static_cast<std::size_t>(array.space)),
                  std::max(array.element.bytes, narrowest[id]), array.dims};
    if (array.dims.empty() || memory.word_bytes != array.element.bytes) {
      memory.dims = {std::max<std::int64_t>(ceil_div(profile_.array_bytes[id], memory.word_bytes), 1)};
    }
    memory.position = array.position;
    hardware_.memories.push_back(std::move(memory));
  }
}

void Translator::declare_tasks() {
  hardware_.tasks = {{"control"}};
  if (!kernel_.is_fcuda()) {
    hardware_.tasks.insert(hardware_.tasks.end(),
                           {{"fetch", TaskKind::Fetch}, {"compute"}, {"write", TaskKind::Write}});
  }
  for (const Fcuda::Task& task : kernel_.fcuda.tasks) {
    hardware_.tasks.push_back({task.name, task.transfer ? TaskKind::Fetch : TaskKind::Compute});
  }
  if (const auto& stream = kernel_.fcuda.stream) {
    hardware_.stream_task = count_of(hardware_.tasks);
    hardware_.tasks.push_back({stream->name, TaskKind::Fetch});
    hardware_.memories[stream->source].used = true;
  }
}

TaskId Translator::task_for(TaskId plain) const {
  if (region_ != kNone) return region_ + 1;
  return kernel_.is_fcuda() ? kControl : plain;
}

int Translator::lanes() const {
  if (region_ != kNone) return settings_.task_lanes[region_];
  return kernel_.is_fcuda() ? 1 : settings_.lanes;
}

bool Translator::is_cut(const Node& node) const {
  const bool loops_outside = settings_.order == LoopOrder::Threads || outside_tasks();
  return contains_cut(node) || (loops_outside && contains(node, Node::Kind::Loop));
}

BodyId Translator::control_body(Steps& out, const Position& position, int least_cycles) {
  control_ = datapath_.open_body({.task = task_for(kControl), .position = position, .least_cycles = least_cycles});
  out.push_back({.kind = Step::Kind::Pass, .index = control_});
  return control_;
}

void Translator::block_code(Span nodes, Steps& out) {
  while (true) {
    const auto cut = std::ranges::find_if(nodes, [&](const Node& node) { return is_cut(node); });
    if (cut != nodes.begin()) stage({nodes.begin(), cut}, out);
    if (cut == nodes.end()) return;
    block_cut(*cut, out);
    nodes = {cut + 1, nodes.end()};
    if (cut->kind != Node::Kind::Barrier && cut->kind != Node::Kind::Fence) control_body(out, cut->position, 0);
  }
}

void Translator::block_cut(const Node& node, Steps& out) {
  const std::size_t outer_guards = guards_.size();
  if (node.kind == Node::Kind::Loop) {
    const auto outer = std::pair{std::exchange(outer_loop_, node.index), std::exchange(outer_loop_applied_, false)};
    if (can_flatten(node)) {
      flattened_loop(node, out);
    } else {
      block_loop(node, out);
    }
    const LoopSettings& asked = settings_.loops[node.index];
    if (!outer_loop_applied_ && asked.pipeline.value_or(asked.ii.is_set())) {
      warnings_.add("setting-unused", asked.where,
                    fmt::format("loop '{}' has no thread loop of its own that can be pipelined; name a loop inside it",
                                asked.name));
    }
    std::tie(outer_loop_, outer_loop_applied_) = outer;
  } else if (node.kind == Node::Kind::If || node.kind == Node::Kind::Task) {
    Step step{.kind = Step::Kind::Branch, .site = node.site};
    if (node.kind == Node::Kind::Task) {
      region_ = node.index;
      step = {.kind = Step::Kind::Task, .index = task_for(kControl)};
    } else if (shapes_[node.value].uniform()) {
      keep(values_.get(node.value, 0));
    } else {
      guards_.push_back({node.value, true});
      if (!values_.is_recomputed(node.value)) values_.home(node.value);
    }
    const BodyId first = control_body(step.body, node.position, 0);
    block_code(node.body, step.body);
    datapath_.end_branch(first);
    if (node.kind == Node::Kind::Task) region_ = kNone;
    out.push_back(std::move(step));
  }
  guards_.resize(outer_guards);
}

Step Translator::measure(const std::string& label, const Position& position, Step::Count count) {
  hardware_.loops.push_back({label, position, task_for(kCompute)});
  return {.kind = Step::Kind::Measure, .index = count_of(hardware_.loops) - 1, .count = count};
}

// Whether the threads at the block's corners show if any thread is still in the loop. No other test can be made for
// all threads at once.
bool Translator::is_decided_at_corners(const Node& loop, ValueId condition) const {
  if (shapes_[condition].uniform()) return true;
  const Op& op = kernel_.ops[condition];
  if (op.code == Opcode::Xor && kernel_.constant(op.operands[1])) return is_decided_at_corners(loop, op.operands[0]);
  const auto is_linear = [&](ValueId side) { return shapes_[side].kind <= Shape::Kind::Affine; };
  return std::ranges::count_if(loop.body, leaves_loop) == 1 && is_comparison(op.code) && op.code >= Opcode::SLt &&
         std::ranges::all_of(op.operands, is_linear);
}

void Translator::block_loop(const Node& node, Steps& out) {
  Step measured = measure(kernel_.loop_name(kernel_.loops[node.index]), node.position, Step::Count::Times);
  Step loop{.kind = Step::Kind::Loop};
  control_ = begin_loop(node, {.task = task_for(kControl), .position = node.position, .least_cycles = 1}, false);
  hardware_.loops[measured.index].task = task_for(kControl);
  hardware_.loops[measured.index].body = control_;

  // A test that needs no thread loop is made by the control code.
  Span rest = node.body;
  const int test = header_exit(kernel_, node).value_or(kNone);
  const Span header = rest.first(test + 1);
  if (test != kNone && latched_values(node.index, header.back().index).empty() &&
      is_decided_at_corners(node, header.back().value) &&
      std::ranges::all_of(header, [&](const Node& one) { return shapes_[one.value].cheap; })) {
    for (const Node& one : header.first(test)) {
      if (shapes_[one.value].uniform()) values_.set(one.value, 0, values_.compute(one.value, 0));
    }
    const Node& exit = header.back();
    if (shapes_[exit.value].uniform()) {
      keep(values_.get(exit.value, 0));
    } else {
      guards_.push_back({exit.value, false});
    }
    loop.body.push_back({.kind = Step::Kind::Exit, .site = exit.site});
    measured.body.push_back({.kind = Step::Kind::Test, .index = task_for(kControl)});
    rest = rest.subspan(test + 1);
  }
  loop.body.push_back({.kind = Step::Kind::Pass, .index = control_});
  block_code(rest, loop.body);
  end_loop(node, false);
  hardware_.loops[measured.index].innermost = false;
  measured.body.push_back(std::move(loop));
  out.push_back(std::move(measured));
}

bool Translator::pipelines_threads() const {
  const bool usually = settings_.order != LoopOrder::Off;
  if (outer_loop_ == kNone) return usually;
  const LoopSettings& asked = settings_.loops[outer_loop_];
  return asked.pipeline.value_or(usually || asked.ii.is_set());
}

Body Translator::thread_body(const Position& position) const {
  return {.task = task_for(kCompute),
          .position = position,
          .lanes = lanes(),
          .wanted_ii = outer_loop_ == kNone ? Setting<int>{} : settings_.loops[outer_loop_].ii};
}

// A loop joins the thread loop inside it in one pipeline, unless there is something to do between its trips.
bool Translator::can_flatten(const Node& loop) {
  if (outside_tasks() || !pipelines_threads() || shapes_.divergent[loop.index]) return false;
  if (std::ranges::any_of(loop.body,
                          [&](const Node& node) { return is_cut(node) || contains(node, Node::Kind::Loop); }))
    return false;
  if (!has_thread_work(loop)) return true;
  const Staging staging = finder_.find(loop.body);
  const auto is_global = [&](ValueId load) { return kernel_.arrays[kernel_.ops[load].array].space == Space::Global; };
  const bool reads_once = volume(block_) > lanes() && std::ranges::any_of(staging.early_loads, is_global);
  return !reads_once && (kernel_.is_fcuda() || staging.bursts.empty());
}

bool Translator::has_thread_work(const Node& loop) const {
  bool found = false;
  walk(loop, [&](const Node& node) {
    found = found || (node.value != kNone &&
                      !(node.kind == Node::Kind::Op ? shapes_[node.value].cheap : shapes_[node.value].uniform()));
  });
  return found;
}

Step Translator::begin_stage() {
  early_loads_.clear();
  moved_.clear();
  hardware_.stages.push_back({lane_map(lanes())});
  return {.kind = Step::Kind::Stage, .index = count_of(hardware_.stages) - 1};
}

void Translator::flattened_loop(const Node& node, Steps& out) {
  Step staged = begin_stage();
  outline_.stages.push_back({{&node, 1}, true});
  Step measured = measure(kernel_.loop_name(kernel_.loops[node.index]), node.position, Step::Count::Times);
  mode_ = {thread_body(node.position), Step::Count::Times, lanes()};
  // A loop that does the same for all threads runs once for them all.
  if (!has_thread_work(node)) {
    hardware_.stages.back().lane_map = lane_map(static_cast<int>(volume(block_)));
    mode_.lanes = mode_.body.lanes = 1;
  }
  const int groups = hardware_.lane_maps[hardware_.stages.back().lane_map].groups;
  mode_.body.pipelined = true;
  mode_.body.trip_distance = groups;
  body_ = begin_loop(node, mode_.body, false);
  hardware_.stages.back().bodies.push_back(body_);
  hardware_.loops[measured.index].body = body_;
  values_.begin_threads(kernel_.is_fcuda() ? fcuda_threads(false, measured.body) : adjacent_threads(mode_.lanes));

  Step loop{.kind = Step::Kind::Loop};
  const int header = header_exit(kernel_, node).value_or(kNone) + 1;
  straight_code(Span(node.body).first(header), loop.body);
  Step pass{.kind = Step::Kind::Pass, .index = body_, .times = groups};
  straight_code(Span(node.body).subspan(header), pass.body);
  loop.body.push_back(std::move(pass));
  values_.end_threads(body_);
  end_loop(node, false);
  outer_loop_applied_ = true;

  measured.body.push_back({.kind = Step::Kind::Fill, .index = body_});
  measured.body.push_back(std::move(loop));
  staged.body.push_back(std::move(measured));
  out.push_back(std::move(staged));
}

void Translator::stage(Span nodes, Steps& out) {
  control_body(out, nodes.front().position, 0);
  Step staged = begin_stage();
  outline_.stages.push_back({nodes});
  Staging staging = finder_.find(nodes);
  early_loads_ = std::move(staging.early_loads);
  // FCUDA makes bursts only where it is told to.
  if (!kernel_.is_fcuda() || (region_ != kNone && kernel_.fcuda.tasks[region_].transfer))
    plan_transfers(nodes, staging);
  datapath_.open_scope();
  prologue_ = datapath_.open_body({.task = task_for(kCompute), .position = nodes.front().position});
  staged.body.push_back({.kind = Step::Kind::Pass, .index = prologue_});
  thread_loop(nodes, staged.body);
  build_transfers(staged.body);
  datapath_.close_scope();
  out.push_back(std::move(staged));
}

void Translator::thread_loop(Span nodes, Steps& out) {
  const auto is_work = [&](const Node& node) {
    return node.position.line > 0 &&
           (node.kind != Node::Kind::Op || (!shapes_[node.value].cheap && !moved_.contains(node.value)));
  };
  const auto first_work = std::ranges::find_if(nodes, is_work);
  const Position position = (first_work == nodes.end() ? nodes.front() : *first_work).position;
  const bool innermost = std::ranges::none_of(nodes, [](const Node& node) { return contains(node, Node::Kind::Loop); });
  mode_ = {thread_body(position), Step::Count::ActiveGroups, lanes()};
  mode_.body.pipelined = innermost && pipelines_threads();
  hardware_.stages.back().thread_major = !mode_.body.pipelined;

  const BodyId first_body = count_of(hardware_.bodies);
  Step measured = measure("threads", position, Step::Count::Times);
  const int outer_scope = datapath_.scope();
  datapath_.open_scope();
  values_.begin_threads(kernel_.is_fcuda() ? fcuda_threads(!mode_.body.pipelined, measured.body)
                                           : adjacent_threads(lanes()));
  const BodyId first = open_body(1);
  if (const Linear& x = hardware_.operations[values_.threads().index[0][0]].form;
      block_[0] == volume(block_) && x.terms.size() == 1)
    hardware_.bodies[first].group_symbol = x.terms[0].first;
  hardware_.loops[measured.index].body = first;
  hardware_.loops[measured.index].innermost = innermost;
  measured.body.push_back(mode_.body.pipelined ? Step{Step::Kind::Fill, first}
                                               : Step{Step::Kind::Test, mode_.body.task});
  thread_code(nodes, measured.body, {.kind = Step::Kind::Pass, .index = first, .times = values_.threads().groups});
  values_.end_threads(body_);
  while (datapath_.scope() != outer_scope) datapath_.close_scope();

  for (BodyId body = first_body; body < count_of(hardware_.bodies); ++body)
    hardware_.stages.back().bodies.push_back(body);
  outer_loop_applied_ = outer_loop_applied_ || (innermost && !hardware_.bodies[first].operations.empty());
  out.push_back(std::move(measured));
}

// Lanes are neighbours, but FCUDA's are each a share of the outermost dimension apart.
int Translator::lane_map(int lane_count) {
  const auto known = std::ranges::find(hardware_.lane_maps, lane_count, &LaneMap::lanes);
  if (known != hardware_.lane_maps.end()) return static_cast<int>(known - hardware_.lane_maps.begin());
  LaneMap map{lane_count, static_cast<int>(ceil_div(volume(block_), lane_count))};
  for (int thread = 0; thread < volume(block_); ++thread) {
    map.group.push_back(kernel_.is_fcuda() ? thread % map.groups : thread / lane_count);
    map.lane.push_back(kernel_.is_fcuda() ? thread / map.groups : thread % lane_count);
  }
  hardware_.lane_maps.push_back(std::move(map));
  return count_of(hardware_.lane_maps) - 1;
}

// The symbols of a thread's index have scope 0, since they are the same in all of that thread's trips.
LaneValues::Threads Translator::adjacent_threads(int lane_count) {
  LaneValues::Threads threads{lane_count, static_cast<int>(ceil_div(volume(block_), lane_count)), datapath_.scope()};
  SymbolTable& symbols = hardware_.symbols;
  const Linear group = threads.groups == 1 ? Linear{} : symbols.add({{0, threads.groups - 1}});
  for (int lane = 0; lane < lane_count; ++lane) {
    Linear rest = add_scaled({{}, lane}, group, lane_count);
    std::int64_t inner = 1;
    for (int dim = 0; dim < 3; inner *= block_.at(dim++)) {
      const Linear index = inner * block_.at(dim) < volume(block_) ? symbols.remainder(rest, block_.at(dim)) : rest;
      rest = symbols.quotient(rest, block_.at(dim));
      threads.index.at(dim).push_back(datapath_.input(kInt32, threads.scope, index));
    }
  }
  return threads;
}

// FCUDA has one loop for each dimension. Their bounds are run-time values, and so the lanes' offsets are too.
LaneValues::Threads Translator::fcuda_threads(bool nested, Steps& out) {
  const int lane_count = mode_.lanes;
  LaneValues::Threads threads{lane_count, static_cast<int>(volume(block_) / lane_count)};
  const int outermost = kernel_.fcuda.rank - 1;
  std::int64_t trips = 1;
  for (int dim = outermost; dim >= 0; --dim) {
    const std::int64_t extent = block_.at(dim) / (dim == outermost ? lane_count : 1);
    const Interval range{0, std::max<std::int64_t>(block_.at(dim) - 1, 1)};
    const Linear counter = hardware_.symbols.add({range});
    for (int lane = 0; lane < lane_count; ++lane) {
      const Linear offset = dim == outermost && lane > 0 ? hardware_.symbols.add({range}) : Linear{};
      threads.index.at(dim).push_back(datapath_.input(kInt32, datapath_.scope(), add_scaled(counter, offset, 1)));
    }
    trips *= extent;
    if (!nested || dim == 0) continue;
    out.push_back({.kind = Step::Kind::Pass, .index = open_body(1), .times = trips});
    out.push_back({.kind = Step::Kind::Test, .index = mode_.body.task, .times = trips});
    datapath_.open_scope();
  }
  threads.scope = datapath_.scope();
  return threads;
}

}  // namespace fsim
