#include "model/hls/directives.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "model/hls/auto_pipeline.h"
#include "model/hls/trip_count.h"
#include "model/settings.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr int kMostFactor = 1 << 24;

void read_pipeline(const Kernel& kernel, const Directive& directive, Setting<bool>& pipeline, Setting<int>& ii,
                   Warnings& warnings) {
  const Location where = kernel.locate(directive.position);
  pipeline = {!directive.flag("off"), where};
  // The tool writes -1 for "no II given".
  if (const auto asked = number_in(kernel, directive, "ii", -1, kMostFactor); asked > 0) ii = {asked, where};
  if (directive.flag("rewind"))
    warnings.add("directive-ignored", where, "the option 'rewind' of pipeline is not modelled");
  if (directive.words.contains("style") && directive.choice("style", "stp") != 0)
    warnings.add("directive-ignored", where,
                 "the option 'style' of pipeline is not modelled; the pipeline stalls as a whole");
}

void read_for_loop(const Kernel& kernel, const Directive& directive, LoopChoice& loop, Warnings& warnings) {
  if (directive.name == "pipeline") {
    read_pipeline(kernel, directive, loop.pipeline, loop.ii, warnings);
  } else if (directive.name == "unroll") {
    const int factor = number_in(kernel, directive, "factor", 0, kMostFactor).value_or(0);
    loop.unroll = {directive.flag("off") ? 1 : factor == 0 ? Loop::kFully : factor, kernel.locate(directive.position)};
    loop.skip_exit_check = directive.flag("skip_exit_check");
  } else if (directive.name == "loop_flatten") {
    loop.flatten = !directive.flag("off");
  } else if (directive.name == "loop_tripcount") {
    loop.most_trips = number_in(kernel, directive, "max", 0, std::numeric_limits<int>::max());
  } else if (directive.name == "dataflow") {
    loop.dataflow = true;
  }
}

void read_pragmas(const Kernel& kernel, Choices& choices, std::vector<bool>& recursive, Warnings& warnings) {
  for (const Directive& directive : kernel.hls.directives) {
    CallChoice& call = choices.calls[directive.call];
    if (directive.name == "inline") {
      recursive[directive.call] = directive.flag("recursive");
      if (!directive.flag("recursive")) call.inlined = !directive.flag("off");
    } else if (directive.name == "expression_balance") {
      call.balance = !directive.flag("off");
    } else if (directive.loop != kNone) {
      read_for_loop(kernel, directive, choices.loops[directive.loop], warnings);
    } else if (directive.name == "pipeline") {
      read_pipeline(kernel, directive, call.pipeline, call.ii, warnings);
    } else if (directive.name == "dataflow") {
      call.dataflow = true;
    } else if (directive.name == "unroll" || directive.name.starts_with("loop_")) {
      warnings.add("directive-ignored", kernel.locate(directive.position),
                   fmt::format("{} has no effect outside a loop's body", directive.name));
    }
  }
  for (const CallChoice& call : choices.calls) {
    if (call.dataflow && call.pipeline.value == true)
      warnings.add("directive-ignored", call.pipeline.where, "this function is a pipeline, so dataflow has no effect");
  }
}

void read_config(const Kernel& kernel, const Design& design, Choices& choices, Warnings& warnings) {
  const std::vector<LoopSettings> settings = match_loops(kernel, design);
  for (int index = 0; index < count_of(settings); ++index) {
    LoopChoice& loop = choices.loops[index];
    if (settings[index].unroll.is_set()) loop.unroll = settings[index].unroll;
    if (settings[index].ii.is_set())
      std::tie(loop.ii, loop.pipeline) = std::pair{settings[index].ii, Setting<bool>{true, settings[index].ii.where}};
    if (settings[index].pipeline.is_set()) loop.pipeline = settings[index].pipeline;
  }
  const auto refuse = [&](const auto& setting, const char* key) {
    if (setting.is_set())
      warnings.add("setting-unused", setting.where,
                   fmt::format("design.{} has no effect on {}; use design.loops, design.arrays or pragmas", key,
                               kernel.opencl ? "a single-work-item kernel" : "HLS C++"));
  };
  refuse(design.cores, "cores");
  refuse(design.unroll, "unroll");
  refuse(design.partition, "partition");
  refuse(design.pipeline, "pipeline");
  refuse(design.ping_pong, "ping_pong");
  refuse(design.banking, "banking");
}

// Registers, the word in transit of an hls::stream or an hls::burst_maxi, or what is left of a struct's padding.
bool takes_no_port(const Memory& memory, const Kernel& kernel) {
  constexpr std::int64_t kMostPadding = 7;
  const Array& array = kernel.arrays[memory.array];
  const auto is_its_beat = [&](const Op& op) { return op.code == Opcode::Beat && op.array == memory.array; };
  return memory.is_registers() || array.members[0].stream_depth ||
         (memory.kind == Memory::Kind::Global && std::ranges::any_of(kernel.ops, is_its_beat)) ||
         (array.space == Space::Private && array.declared_bytes() <= kMostPadding);
}

class Inliner {
 public:
  Inliner(const Kernel& kernel, const Habits& habits, const std::vector<bool>& recursive, Choices& choices)
      : kernel_(kernel), habits_(habits), recursive_(recursive), choices_(choices) {
    for (const Hls::Call& call : kernel.hls.calls) ++calls_[call.function];
  }

  // The calls that stand in a dataflow region are its processes.
  void decide(const Nodes& nodes, bool in_region, bool recursive) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::Loop) {
        const LoopChoice& loop = choices_.loops[node.index];
        decide(node.body, loop.dataflow || (in_region && loop.unrolled()), recursive);
      } else if (node.kind != Node::Kind::Task) {
        decide(node.body, in_region, recursive);
      } else {
        CallChoice& call = choices_.calls[node.index];
        if (!call.inlined)
          call.inlined =
              recursive || (!in_region && !call.dataflow && call.pipeline.value != true && is_worth_it(node));
        decide(node.body, call.inlined == true ? in_region : call.dataflow, recursive || recursive_[node.index]);
      }
    }
  }

 private:
  bool is_worth_it(const Node& call) {
    std::int64_t operations = 0;
    bool has_pipeline = false;
    walk(call, [&](const Node& node) {
      operations += node.kind == Node::Kind::Op ? 1 : 0;
      has_pipeline |= node.kind == Node::Kind::Loop && choices_.loops[node.index].pipeline.value == true;
    });
    const bool small = operations <= habits_.inline_operations && (habits_.inlines_pipelines || !has_pipeline);
    return calls_[kernel_.hls.calls[call.index].function] == 1 ||
           (small && (habits_.pipeline_trips > 0 || !contains(call, Node::Kind::Loop)));
  }

  const Kernel& kernel_;
  const Habits& habits_;
  const std::vector<bool>& recursive_;
  Choices& choices_;
  std::map<std::string, int> calls_;
};

}  // namespace

std::optional<int> number_in(const Kernel& kernel, const Directive& directive, const char* key, int least, int most) {
  const auto value = directive.number(key);
  if (!value) return std::nullopt;
  if (*value >= least && *value <= most) return static_cast<int>(*value);
  throw Error(ExitCode::BadSource, "bad-directive", kernel.locate(directive.position),
              fmt::format("'{}' of {} must be from {} to {}, but is {}", key, directive.name, std::max(least, 0), most,
                          *value));
}

Choices choose(const Kernel& kernel, const Design& design, const Habits& habits,
               const std::function<const Memory&(ArrayId)>& memory_of, Warnings& warnings) {
  Choices choices{std::vector<LoopChoice>(kernel.loops.size()), std::vector<CallChoice>(kernel.hls.calls.size())};
  for (int index = 0; index < count_of(kernel.loops); ++index) {
    const Loop& loop = kernel.loops[index];
    choices.loops[index].flatten = !habits.overlaps_outer_loops;
    if (loop.unroll != 1) choices.loops[index].unroll = {loop.unroll, kernel.locate(loop.position)};
  }
  std::vector<bool> recursive(kernel.hls.calls.size());
  read_pragmas(kernel, choices, recursive, warnings);
  read_config(kernel, design, choices, warnings);
  walk(kernel.body, [&](const Node& node) {
    if (node.kind != Node::Kind::Loop) return;
    LoopChoice& loop = choices.loops[node.index];
    Setting<int>& unroll = loop.unroll;
    const auto trips = count_trips(kernel, node).trips();
    const bool covers_all = unroll.value_or(1) > 1 && trips && unroll.value_or(1) >= *trips;
    const bool sets_registers =
        kernel.loops[node.index].copies && trips && std::ranges::all_of(node.body, [&](const Node& inner) {
          return inner.kind != Node::Kind::Op || !is_access(kernel.ops[inner.value].code) ||
                 takes_no_port(memory_of(kernel.ops[inner.value].array), kernel) ||
                 kernel.arrays[kernel.ops[inner.value].array].space == Space::Constant;
        });
    if (covers_all || sets_registers ||
        (!unroll.is_set() && loop.pipeline.value != true && trips &&
         *trips <= std::max<std::int64_t>(habits.unroll_trips - 1, 1)))
      unroll.value = Loop::kFully;
    // Every tool pipelines a memcpy to or from off-chip memory.
    const bool bursts = kernel.loops[node.index].copies && std::ranges::any_of(node.body, [&](const Node& inner) {
                          return inner.kind == Node::Kind::Op && is_access(kernel.ops[inner.value].code) &&
                                 memory_of(kernel.ops[inner.value].array).kind == Memory::Kind::Global;
                        });
    if (bursts && habits.pipeline_trips == 0 && !loop.unrolled() && !loop.pipeline.is_set())
      loop.pipeline = {true, kernel.locate(node.position)};
  });
  choices.calls[0].inlined = false;
  Inliner(kernel, habits, recursive, choices).decide(kernel.body, choices.calls[0].dataflow, recursive[0]);
  choose_pipelines(kernel, habits, choices, warnings);
  return choices;
}

}  // namespace fsim
