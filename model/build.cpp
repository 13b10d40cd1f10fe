#include "model/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "model/area.h"
#include "model/banks.h"
#include "model/binding.h"
#include "model/load_store_units.h"
#include "model/opencl_design.h"
#include "model/overlap.h"
#include "model/partition.h"
#include "model/prune.h"
#include "model/schedule_bodies.h"
#include "model/translate.h"

namespace fsim {
namespace {

// One AXI master for each buffer, or for the buffers that PORTMERGE joins.
void assign_ports(Hardware& hardware, const Kernel& kernel, const Design& design, const Tool& tool) {
  constexpr unsigned kWidestBeat = 128;
  std::map<int, int> merged;
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    Memory& memory = hardware.memories[id];
    if (memory.kind != Memory::Kind::Global || !memory.used) continue;
    const int wanted = kernel.arrays[id].port_id;
    memory.port =
        wanted == kNone ? count_of(hardware.ports) : merged.try_emplace(wanted, count_of(hardware.ports)).first->second;
    if (memory.port == count_of(hardware.ports)) {
      const int burst = design.port_burst.value_or(tool.port_burst[0]);
      const int outstanding = design.port_outstanding.value_or(tool.port_outstanding[0]);
      hardware.ports.push_back(
          {fmt::format("gmem{}", memory.port), {}, 1, {burst, burst}, {outstanding, outstanding}, tool.axi_latency});
    }
    Port& port = hardware.ports[memory.port];
    const int bits = design.port_bits.value_or(tool.port_bits);
    const auto natural =
        static_cast<int>(std::min(std::bit_ceil(static_cast<unsigned>(memory.word_bytes)), kWidestBeat));
    port.bytes = std::max(port.bytes, bits > 0 ? bits / 8 : natural);
    port.buffers.push_back(memory.name);
  }
  for (const Transfer& transfer : hardware.transfers)
    hardware.ports[hardware.memories[transfer.buffer].port].whole_beats = true;
}

void report_unused(const Hardware& hardware, const Settings& settings, const Design& design, const Target& target,
                   Warnings& warnings) {
  for (const Setting<int>* setting : {&design.port_burst, &design.port_outstanding}) {
    if (setting->is_set() && target.memory == MemoryMode::Ideal) {
      warnings.add("setting-unused", setting->where, "this has no effect under memory: ideal, which never stalls");
    }
  }
  const bool has_bursts = !hardware.transfers.empty() || hardware.stream_task != kNone || !settings.has_transfers;
  if (design.port_burst.is_set() && !has_bursts) {
    warnings.add("setting-unused", design.port_burst.where,
                 "burst has no effect: no access of this kernel becomes a burst");
  }
  for (const Setting<int>* setting : {&design.port_bits, &design.port_outstanding}) {
    if (setting->is_set() && hardware.ports.empty())
      warnings.add("setting-unused", setting->where, "this kernel has no off-chip port");
  }
  for (const Body& body : hardware.bodies) {
    if (!body.pipelined || !body.wanted_ii.is_set() || body.ii <= body.least_ii()) continue;
    warnings.add(
        "ii-not-met", body.wanted_ii.where,
        fmt::format("ii is {}, but the least that fsim finds is {}: {}", body.least_ii(), body.ii, body.limit.text));
  }
  for (const Stage& stage : hardware.stages) {
    if (stage.idle || hardware.bodies[stage.bodies.front()].task != kControl) continue;
    warnings.add(
        "fcuda-outside-task", settings.kernel.locate(hardware.bodies[stage.bodies.front()].position),
        "FCUDA runs code outside its tasks once for each block, but this differs between threads; fsim gives it a "
        "thread loop");
  }
}

}  // namespace

Hardware build(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
               const Limits& limits, Warnings& warnings) {
  Outline outline;
  return build(kernel, profile, config, target, limits, warnings, outline);
}

Hardware build(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
               const Limits& limits, Warnings& warnings, Outline& outline) {
  const Design design = with_opencl_controls(kernel, config);
  Settings& settings = outline.settings = resolve_settings(kernel, profile.launch, design, limits, warnings);
  settings.has_transfers = target.tool.gathered_requests == 0;
  Hardware hardware = translate(outline, profile, limits, warnings);
  hardware.overlaps_blocks = target.tool.habits.overlaps_blocks;
  prune(hardware);
  assign_ports(hardware, kernel, design, target.tool);
  if (!settings.has_transfers) build_load_store_units(hardware, design, target.tool);
  set_word_widths(hardware, design);
  share_ports(hardware);
  partition_memories(hardware, settings, design, profile, target, limits, warnings);
  bind_operators(hardware, target);
  schedule_bodies(hardware, kernel, target, limits);
  plan_overlap(hardware, settings, design, warnings);
  count_area(hardware, kernel, target);
  report_unused(hardware, settings, design, target, warnings);
  return hardware;
}

}  // namespace fsim
