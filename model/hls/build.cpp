#include "model/hls/build.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/area.h"
#include "model/binding.h"
#include "model/hls/arithmetic.h"
#include "model/hls/auto_partition.h"
#include "model/hls/bank_use.h"
#include "model/hls/bursts.h"
#include "model/hls/elaborate.h"
#include "model/hls/flatten.h"
#include "model/hls/hoist.h"
#include "model/hls/liveness.h"
#include "model/hls/memories.h"
#include "model/hls/modules.h"
#include "model/hls/operator_directives.h"
#include "model/hls/orders.h"
#include "model/hls/outer_loops.h"
#include "model/hls/promises.h"
#include "model/hls/shift_registers.h"
#include "model/hls/tables.h"
#include "model/hls/variables.h"
#include "model/hls/wiring.h"
#include "model/load_store_units.h"
#include "model/opencl_design.h"
#include "model/prune.h"
#include "model/schedule_bodies.h"

namespace fsim {
namespace {

// An exit takes the states of the code before it, less the last, which the code after the loop shares.
void time_exits(Hardware& hardware, Control& run) {
  walk_controls(run.body, [&](Control& cue) {
    if (cue.kind != Control::Kind::Exit) return;
    const OperationId after = std::exchange(cue.cycles, 0);
    for (const OperationId id : hardware.bodies[run.index].operations) {
      const Operation& operation = hardware.operations[id];
      if (id < after) cue.cycles = std::max(cue.cycles, operation.start + operation.unit.latency);
    }
  });
}

// A flattened nest has one row, under the label of its innermost loop.
void add_rows(Hardware& hardware, const Kernel& kernel, Controls& controls) {
  for (Control& control : controls) {
    if (control.kind == Control::Kind::Run) {
      time_exits(hardware, control);
      walk_controls(control.body, [&](const Control& cue) {
        if (cue.kind != Control::Kind::Event || hardware.operations[cue.operation].code != Opcode::Invoke ||
            !hardware.operations[cue.operation].live)
          return;
        add_rows(hardware, kernel, hardware.program.modules[hardware.operations[cue.operation].literal].body);
      });
      continue;
    }
    Program::Loop* loop = control.kind == Control::Kind::Loop ? &hardware.program.loops[control.index] : nullptr;
    if (loop != nullptr) {
      const Loop& named =
          kernel.loops[loop->nest.empty() ? loop->origin : hardware.program.loops[loop->nest.back()].origin];
      const BodyId body = loop->pipeline != kNone ? loop->pipeline : control.body[0].index;
      loop->row = count_of(hardware.loops);
      hardware.loops.push_back({kernel.loop_name(named), named.position, hardware.bodies[body].task, body});
    }
    if (loop == nullptr || loop->pipeline == kNone) add_rows(hardware, kernel, control.body);
    if (loop != nullptr) hardware.loops[loop->row].innermost = loop->row + 1 == count_of(hardware.loops);
  }
}

void report_unmet(const Hardware& hardware, const Design& design, const Target& target, Warnings& warnings) {
  for (const Body& body : hardware.bodies) {
    if (!body.pipelined || !body.wanted_ii.is_set() || body.ii <= body.least_ii()) continue;
    warnings.add(
        "ii-not-met", body.wanted_ii.where,
        fmt::format("ii is {}, but the least that fsim finds is {}: {}", body.least_ii(), body.ii, body.limit.text));
  }
  for (const Setting<int>* setting : {&design.port_bits, &design.port_burst, &design.port_outstanding}) {
    if (!setting->is_set()) continue;
    if (hardware.ports.empty()) warnings.add("setting-unused", setting->where, "this kernel has no off-chip port");
    if (!hardware.ports.empty() && setting != &design.port_bits && target.memory == MemoryMode::Ideal)
      warnings.add("setting-unused", setting->where, "this has no effect under memory: ideal, which never stalls");
  }
  for (const Port& port : hardware.ports) {
    if (port.bytes * 8 == design.port_bits.value_or(port.bytes * 8)) continue;
    warnings.add("setting-unused", design.port_bits.where,
                 fmt::format("port '{}' has {} bits: its elements are no narrower, and its bursts fill no wider beats",
                             port.name, port.bytes * 8));
  }
}

}  // namespace

Hardware build_hls(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
                   const Limits& limits, Warnings& warnings) {
  const Design design = with_opencl_controls(kernel, config);
  const Habits& habits = target.tool.habits;
  Hardware hardware;
  const std::vector<MemoryId> first = make_memories(hardware, kernel, profile, design, target.tool, warnings);
  const Choices choices = choose(
      kernel, design, habits, [&](ArrayId array) -> const Memory& { return hardware.memories[first[array]]; },
      warnings);
  elaborate(hardware, kernel, choices, first, habits, limits);
  fill_tables(hardware);
  remove_dead_hardware(hardware);
  check_array_settings(hardware, config, warnings);
  find_wiring(hardware);
  narrow(hardware);
  direct_operators(hardware, kernel, target.tool, warnings);
  balance_expressions(hardware, choices, habits);
  bound_counters(hardware);
  if (target.tool.gathered_requests > 0) {
    build_load_store_units(hardware, design, target.tool);
  } else {
    infer_bursts(hardware);
  }
  flatten_pipelines(hardware, habits);
  reduce_strength(hardware);
  fuse_operators(hardware);
  add_latches(hardware);
  if (habits.pipeline_modules) outline_pipelines(hardware);
  assign_banks(hardware);
  connect_processes(hardware);
  partition_unasked(hardware, habits);
  assign_banks(hardware);
  if (habits.hoists_loads) hoist_bank_reads(hardware);
  if (habits.overlaps_outer_loops) overlap_outer_loops(hardware, kernel, choices);
  bind_operators(hardware, target);
  order_operations(hardware, kernel, target, limits);
  schedule_bodies(hardware, kernel, target, limits);
  share_modules(hardware);
  add_rows(hardware, kernel, hardware.program.modules[0].body);
  if (habits.shifts_in_ram) find_shift_registers(hardware);
  count_area(hardware, kernel, target);
  report_unmet(hardware, design, target, warnings);
  check_promises(hardware, kernel, profile, warnings);
  check_dataflow(hardware, kernel, warnings);
  return hardware;
}

}  // namespace fsim
