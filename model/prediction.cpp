#include "model/prediction.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/bottleneck.h"

namespace fsim {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
double mean(std::int64_t sum, std::int64_t count) {
  return ratio(static_cast<double>(sum), static_cast<double>(count));
}

void add_tasks(const Hardware& hardware, const Totals& totals, const Activity& activity, Prediction& prediction) {
  // The control code comes last.
  for (int place = 1; place <= count_of(hardware.tasks); ++place) {
    const TaskId id = place % count_of(hardware.tasks);
    const Task& task = hardware.tasks[id];
    const auto [calls, cycles] = totals.tasks[id];
    if (calls == 0 && !hardware.fcuda) continue;
    prediction.tasks.push_back(
        {task.name, task.kind, calls, cycles, std::llround(activity.task_stall[id]),
         ratio(activity.task_dsp_work[id], static_cast<double>(task.dsp) * static_cast<double>(cycles))});
  }
}

void add_loops(const Kernel& kernel, const Hardware& hardware, const Totals& totals, Prediction& prediction) {
  for (int index = 0; index < count_of(hardware.loops); ++index) {
    const LoopRow& loop = hardware.loops[index];
    const Body& body = hardware.bodies[loop.body];
    const auto [entries, cycles, own_trips] = totals.loops[index];
    const std::int64_t trips = hardware.is_hls() ? own_trips : totals.bodies[loop.body].runs;
    if (entries == 0) continue;
    // Each entry of a thread's loop that is not pipelined has one cycle that belongs to no trip.
    const double depth = body.pipelined ? body.length : mean(cycles - (hardware.is_hls() ? 0 : entries), trips);
    prediction.loops.push_back({loop.label, kernel.locate(loop.position), hardware.tasks[loop.task].name,
                                body.pipelined, mean(trips, entries), body.ii, depth, mean(cycles, entries), cycles,
                                body.limit, loop.innermost});
  }
}

// A body's lost cycles are shared equally among its accesses that wait.
std::map<OperationId, Totals::Conflicts> conflicts_by_access(const Hardware& hardware, const Totals& totals) {
  std::map<OperationId, Totals::Conflicts> conflicts = totals.collisions;
  for (BodyId body = 0; body < count_of(hardware.bodies); ++body) {
    const Totals::OfBody& total = totals.bodies[body];
    std::vector<OperationId> waiting = hardware.bodies[body].operations;
    std::erase_if(waiting, [&](OperationId id) { return total.lost == 0 || !hardware.operations[id].waits; });
    for (const OperationId id : waiting) {
      conflicts[id].accesses += total.runs;
      conflicts[id].stall_cycles += mean(total.lost, std::ssize(waiting));
    }
  }
  return conflicts;
}

void add_arrays(const Kernel& kernel, const Hardware& hardware, const Totals& totals, Prediction& prediction) {
  std::vector<std::map<std::pair<int, int>, Totals::Conflicts>> by_line(hardware.memories.size());
  for (const auto& [id, conflicts] : conflicts_by_access(hardware, totals)) {
    const Operation& access = hardware.operations[id];
    Totals::Conflicts& line = by_line[access.memory][{access.position.file, access.position.line}];
    line = {line.accesses + conflicts.accesses, line.stall_cycles + conflicts.stall_cycles};
  }
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    const Memory& memory = hardware.memories[id];
    if (!memory.used || memory.kind == Memory::Kind::Global ||
        (hardware.is_hls() && memory.words() == 1 && memory.is_registers()))
      continue;
    Prediction::ArrayRow row{memory.name, memory.layout.banks(),
                             memory.kind == Memory::Kind::Stream
                                 ? (memory.external ? "stream port" : "fifo of " + std::to_string(memory.fifo_depth))
                                 : memory.layout.text + (memory.reshaped                      ? ", reshaped"
                                                         : memory.storage == Storage::Ram1WNR ? ", replicated"
                                                                                              : ""),
                             memory.doubled, memory.area.bram18k * hardware.slots * hardware.cores};
    for (const auto& [place, conflicts] : by_line[id]) {
      const Prediction::Conflicts rounded{conflicts.accesses, std::llround(conflicts.stall_cycles)};
      row.lines.push_back({kernel.locate({place.first, place.second}), rounded});
      for (Prediction::Conflicts* sum : {&row.conflicts, &prediction.conflicts}) {
        *sum = {sum->accesses + rounded.accesses, sum->stall_cycles + rounded.stall_cycles};
      }
    }
    prediction.arrays.push_back(std::move(row));
  }
}

void add_ports(const Hardware& hardware, const Totals& totals, const Simulated& simulated, Prediction& prediction) {
  for (int index = 0; index < count_of(hardware.ports); ++index) {
    const Port& port = hardware.ports[index];
    const double busy =
        ratio(simulated.activity.port_busy[index], static_cast<double>(simulated.cycles) * hardware.cores);
    prediction.ports.push_back({port.name, port.buffers, port.bytes * 8, totals.ports[index].read_bytes,
                                totals.ports[index].written_bytes, std::llround(simulated.activity.port_bursts[index]),
                                std::min(busy, 1.0)});
  }
}

}  // namespace

std::optional<bool> fits(Resources resources, const Resources& unreported, const Target& target) {
  if (!target.part.capacity) return std::nullopt;
  resources += unreported;
  return std::ranges::all_of(kResourceKinds, [&](const ResourceKind& kind) {
    return static_cast<double>(resources.*kind.count) <=
           target.budget * static_cast<double>((*target.part.capacity).*kind.count);
  });
}

Prediction summarise(const Kernel& kernel, const Profile& profile, const Target& target, const Hardware& hardware,
                     const Totals& totals, const Simulated& simulated) {
  Prediction prediction{.kernel = kernel.name,
                        .cycles = simulated.cycles,
                        .seconds = static_cast<double>(simulated.cycles) * target.clock_ns / 1e9,
                        .exact = !simulated.fast_forwarded && !profile.sampled,
                        .cores = hardware.cores,
                        .has_threads = !hardware.is_hls(),
                        .resources = hardware.resources,
                        .unreported = hardware.unreported,
                        .assumptions = hardware.assumptions};
  for (const Body& body : hardware.bodies) prediction.lanes = std::max(prediction.lanes, body.lanes);
  prediction.fits = fits(hardware.resources, hardware.unreported, target);
  if (profile.sampled)
    prediction.assumptions.emplace_back("All blocks ran, but only a sample was timed (limits.profile_mb).");
  if (simulated.fast_forwarded)
    prediction.assumptions.emplace_back("Steady states were fast-forwarded; --exact simulates them all.");
  add_tasks(hardware, totals, simulated.activity, prediction);
  add_loops(kernel, hardware, totals, prediction);
  add_arrays(kernel, hardware, totals, prediction);
  add_ports(hardware, totals, simulated, prediction);
  prediction.causes = cycles_by_cause(hardware, totals, simulated);
  prediction.bottleneck = find_bottleneck(prediction, target, hardware, totals, simulated);
  return prediction;
}

}  // namespace fsim
