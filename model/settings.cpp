#include "model/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/rewrite.h"
#include "model/text.h"

namespace fsim {
namespace {

// As in Vitis, a loop that is asked to be a pipeline has the loops inside it unrolled.
std::vector<int> unroll_factors(const Kernel& kernel, const std::vector<LoopSettings>& loops, Warnings& warnings) {
  std::vector<int> factors(loops.size());
  for (int loop = 0; loop < count_of(loops); ++loop)
    factors[loop] = loops[loop].unroll.value_or(kernel.loops[loop].unroll);
  walk(kernel.body, [&](const Node& outer) {
    if (outer.kind != Node::Kind::Loop || contains_cut(outer)) return;
    if (!loops[outer.index].pipeline.value_or(loops[outer.index].ii.is_set())) return;
    walk(outer.body, [&](const Node& inner) {
      if (inner.kind != Node::Kind::Loop) return;
      factors[inner.index] = Loop::kFully;
      const Setting<int>& asked = loops[inner.index].unroll;
      if (asked.value_or(Loop::kFully) == Loop::kFully) return;
      warnings.add("setting-unused", asked.where, "this loop is inside a pipelined loop, so it is unrolled fully");
    });
  });
  return factors;
}

void unroll_loops(const Kernel& kernel, const Design& design, const Limits& limits, Settings& settings,
                  Warnings& warnings) {
  const std::vector<LoopSettings> loops = match_loops(kernel, design);
  Unrolled unrolled = unroll(kernel, unroll_factors(kernel, loops, warnings), limits);
  for (const int loop : unrolled.refused) {
    warnings.add("setting-unused",
                 loops[loop].unroll.is_set() ? loops[loop].unroll.where : kernel.locate(kernel.loops[loop].position),
                 fmt::format("loop '{}' cannot be unrolled fully: its trip count is not a constant",
                             kernel.loop_name(kernel.loops[loop])));
  }
  for (int loop = 0; loop < count_of(loops); ++loop) {
    const bool asked = loops[loop].pipeline.is_set() || loops[loop].ii.is_set();
    if (!asked || std::ranges::find(unrolled.origin, loop) != unrolled.origin.end()) continue;
    warnings.add("setting-unused", loops[loop].where,
                 fmt::format("loop '{}' is unrolled fully, so its pipeline and ii have no effect", loops[loop].name));
  }
  for (const int origin : unrolled.origin) settings.loops.push_back(loops[origin]);
  settings.kernel = std::move(unrolled.kernel);
}

// FCUDA checks neither of these, and makes wrong hardware when they fail.
int fcuda_lanes(const Kernel& kernel, const Fcuda::Task& task, const Launch& launch, const Design& design) {
  const auto refuse = [&](const Setting<int>& setting, const std::string& text) {
    if (setting.is_set()) return Error(ExitCode::BadConfig, "fcuda-design", setting.where, text);
    return Error(ExitCode::BadSource, "fcuda-design", kernel.locate(task.position), text);
  };
  const int lanes = design.unroll.value_or(task.unroll);
  const int banks = design.partition.value_or(task.partition);
  const std::int64_t extent = launch.block.at(kernel.fcuda.rank - 1);
  if (extent % lanes != 0) {
    throw refuse(design.unroll,
                 fmt::format("FCUDA unrolls the block's outermost dimension, so unroll must divide {}; it is {}",
                             extent, lanes));
  }
  if (banks != Design::kAutoPartition && lanes % banks != 0) {
    throw refuse(
        design.partition.is_set() ? design.partition : design.unroll,
        fmt::format("FCUDA chooses a bank by the lane, so partition ({}) must divide unroll ({})", banks, lanes));
  }
  return lanes;
}

}  // namespace

bool is_named(const Kernel& kernel, const Loop& loop, const std::string& name) {
  const Location where = kernel.locate(loop.position);
  return name == loop.label || fmt::format("/{}:{}", where.file, where.line).ends_with("/" + name);
}

std::vector<LoopSettings> match_loops(const Kernel& kernel, const Design& design) {
  std::vector<LoopSettings> matched(kernel.loops.size());
  for (const LoopSettings& settings : design.loops) {
    std::vector<std::string> names;
    bool found = false;
    for (int loop = 0; loop < count_of(kernel.loops); ++loop) {
      names.push_back(kernel.loop_name(kernel.loops[loop]));
      if (!is_named(kernel, kernel.loops[loop], settings.name)) continue;
      if (!matched[loop].name.empty()) {
        throw Error(ExitCode::BadConfig, "repeated-key", settings.where,
                    fmt::format("'{}' and '{}' are the same loop", matched[loop].name, settings.name));
      }
      matched[loop] = settings;
      found = true;
    }
    if (found) continue;
    throw Error(
        ExitCode::BadConfig, "unknown-name", settings.where,
        fmt::format("kernel '{}' has no loop '{}'{}", kernel.name, settings.name, suggest(settings.name, names)));
  }
  return matched;
}

void check_fcuda_launch(const Kernel& kernel, const Launch& launch) {
  if (!kernel.is_fcuda()) return;
  const Fcuda& fcuda = kernel.fcuda;
  const auto refuse = [&](const std::string& text) {
    return Error(ExitCode::BadConfig, "fcuda-launch", kernel.locate(fcuda.position), text);
  };
  if (launch.grid[2] > 1) throw refuse("FCUDA never steps blockIdx.z, so launch.grid can have only two dimensions");
  if (std::ranges::equal(launch.block, fcuda.block, std::less_equal())) return;
  throw refuse(fmt::format("launch.block is [{}], which is larger than the [{}] that GRID declares",
                           fmt::join(launch.block, ", "), fmt::join(fcuda.block, ", ")));
}

Settings resolve_settings(const Kernel& kernel, const Launch& launch, const Design& design, const Limits& limits,
                          Warnings& warnings) {
  Settings settings{.cores = design.cores.value_or(kernel.fcuda.cores),
                    .order = design.pipeline.value_or(kernel.is_fcuda() ? LoopOrder::Off : LoopOrder::Threads),
                    .ping_pong = design.ping_pong.value_or(kernel.fcuda.ping_pong)};
  if (kernel.is_fcuda()) {
    for (const Fcuda::Task& task : kernel.fcuda.tasks) {
      settings.task_lanes.push_back(task.transfer ? 1 : fcuda_lanes(kernel, task, launch, design));
    }
    settings.lanes = std::ranges::max(settings.task_lanes);
  } else {
    settings.lanes = static_cast<int>(std::min<std::int64_t>(design.unroll.value_or(1), volume(launch.block)));
  }
  if (settings.lanes < design.unroll.value_or(1)) {
    warnings.add("setting-unused", design.unroll.where,
                 fmt::format("unroll is {}, but there is work for only {} lanes, so that many are built",
                             design.unroll.value_or(1), settings.lanes));
  }
  if (settings.cores > volume(launch.grid)) {
    warnings.add("setting-unused", design.cores.is_set() ? design.cores.where : kernel.locate(kernel.position),
                 fmt::format("there are {} cores but only {} blocks; the rest are built and stay idle", settings.cores,
                             volume(launch.grid)));
  }
  unroll_loops(kernel, design, limits, settings, warnings);
  return settings;
}

}  // namespace fsim
