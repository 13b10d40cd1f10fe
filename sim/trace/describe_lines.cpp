#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/trace/describe.h"

namespace fsim {
namespace {

using Weights = std::map<trace::Place, double>;

// Rounds so that nothing is lost.
void share_out(Logbook& logbook, Cycles cycles, const Weights& weights, trace::Place otherwise) {
  double all = 0;
  for (const auto& [place, weight] : weights) all += weight;
  double so_far = 0;
  Cycles given = 0;
  for (const auto& [place, weight] : weights) {
    const Cycles due = all > 0 ? std::llround(static_cast<double>(cycles) * ((so_far += weight) / all)) : 0;
    logbook.lines[place].cycles += due - std::exchange(given, due);
  }
  if (given != cycles) logbook.lines[otherwise].cycles += cycles - given;
}

// What a task has left to share out once its bodies have had theirs, and who gets it.
struct Rest {
  Cycles scheduled = 0;
  Cycles stalled = 0;
  Weights bodies;
  Weights transfers;
  Weights waiting;  // accesses that may stall
};

void describe_body(Rig& rig, BodyId id, const Totals::OfBody& total, Rest& rest) {
  const Hardware& hardware = rig.hardware;
  const Body& body = hardware.bodies[id];
  const trace::Place own = rig.place(body.position);
  Weights working;
  Weights conflicting;
  for (const OperationId index : body.operations) {
    const Operation& operation = hardware.operations[index];
    if (operation.position.line == 0) continue;
    const trace::Place place = rig.place(operation.position);
    if (operation.unit.latency > 0 || operation.unit.delay_ns > 0) working[place] += operation.unit.latency + 1;
    if (operation.waits) conflicting[place] += 1;
    if (operation.memory == kNone || operation.code == Opcode::Request || operation.code == Opcode::Response) continue;
    rig.logbook.lines[place].accesses += total.runs;
    if (hardware.memories[operation.memory].blocks()) rest.waiting[place] += static_cast<double>(total.runs);
  }
  if (std::ranges::find(hardware.transfers, id, &Transfer::body) != hardware.transfers.end()) {
    working.clear();
    rest.waiting[own] += static_cast<double>(total.cycles);
    rest.transfers[own] += static_cast<double>(total.cycles);
  } else {
    rest.bodies[own] += static_cast<double>(total.cycles);
  }
  share_out(rig.logbook, total.cycles - total.lost, working, own);
  share_out(rig.logbook, total.lost, conflicting, own);
  rest.scheduled -= total.cycles;
}

}  // namespace

// A body's cycles go to its lines by the latencies of their operations, and a stall to the accesses that may cause it.
void describe_lines(Rig& rig, const Totals& totals, const Simulated& simulated, const Prediction& prediction) {
  const Hardware& hardware = rig.hardware;
  Logbook& logbook = rig.logbook;
  std::vector<Rest> rests;
  rests.reserve(hardware.tasks.size());
  for (TaskId task = 0; task < count_of(hardware.tasks); ++task)
    rests.push_back({totals.tasks[task].cycles, std::llround(simulated.activity.task_stall[task])});
  std::vector<Cycles> in_bodies(hardware.tasks.size());
  for (BodyId body = 0; body < count_of(hardware.bodies); ++body)
    in_bodies[hardware.bodies[body].task] += totals.bodies[body].cycles;
  for (BodyId body = 0; body < count_of(hardware.bodies); ++body) {
    const TaskId task = hardware.bodies[body].task;
    Totals::OfBody total = totals.bodies[body];
    if (total.runs == 0) continue;
    // Bodies that run side by side share the task's time.
    if (in_bodies[task] > totals.tasks[task].cycles) {
      for (Cycles* cycles : {&total.cycles, &total.lost})
        *cycles = static_cast<Cycles>(__int128_t{*cycles} * totals.tasks[task].cycles / in_bodies[task]);
    }
    describe_body(rig, body, total, rests[task]);
  }
  for (const auto& [id, conflicts] : totals.collisions) {
    const Operation& access = hardware.operations[id];
    if (access.body == kNone) continue;
    Rest& rest = rests[hardware.bodies[access.body].task];
    const Cycles stall = std::min<Cycles>(std::llround(conflicts.stall_cycles), rest.stalled);
    logbook.lines[rig.place(access.position)].cycles += stall;
    rest.stalled -= stall;
  }
  const trace::Place kernel = rig.place(rig.kernel.position);
  for (const Rest& rest : rests) {
    share_out(logbook, rest.scheduled, rest.transfers.empty() ? rest.bodies : rest.transfers, kernel);
    share_out(logbook, rest.stalled, rest.waiting.empty() ? rest.bodies : rest.waiting, kernel);
  }
  for (const Prediction::ArrayRow& array : prediction.arrays) {
    for (const auto& [where, conflicts] : array.lines) {
      trace::Line& line = logbook.lines[logbook.place(where)];
      line.conflicts += conflicts.accesses;
      line.conflict_cycles += conflicts.stall_cycles;
    }
  }
}

}  // namespace fsim
