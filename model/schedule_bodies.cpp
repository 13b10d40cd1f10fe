#include "model/schedule_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/body_problem.h"
#include "model/text.h"

namespace fsim {
namespace {

Schedule solve(const Problem& problem, const Body& body, const Kernel& kernel, const Limits& limits) {
  Schedule schedule =
      body.pipelined ? schedule_pipelined(problem, body.least_ii(), limits) : schedule_sequential(problem);
  if (const auto fault = verify(problem, schedule)) {
    throw Error(ExitCode::Internal, "internal", kernel.locate(body.position), "invalid schedule: " + *fault);
  }
  return schedule;
}

std::string on_lines(const std::set<int>& lines) {
  return lines.empty() ? "" : fmt::format(" (line{} {})", lines.size() == 1 ? "" : "s", fmt::join(lines, ", "));
}

Limit explain_pool(const Hardware& hardware, const Body& body, const BodyProblem& made, int pool) {
  std::array<int, 2> counts{};
  std::set<int> lines;
  for (int index = 0; index < count_of(body.operations); ++index) {
    const Problem::Operation& operation = made.problem.operations[index];
    if (std::ranges::find(operation.pools, pool) == operation.pools.end()) continue;
    ++counts.at(operation.writes ? 1 : 0);
    lines.insert(hardware.operations[body.operations[index]].position.line);
  }
  std::vector<std::string> accesses;
  if (counts[0] > 0) accesses.push_back(counted(counts[0], "read"));
  if (counts[1] > 0) accesses.push_back(counted(counts[1], "write"));
  const Memory& memory = hardware.memories[made.pool_memories[pool]];
  const bool global = memory.kind == Memory::Kind::Global;
  return {global ? Limit::Kind::Bus : Limit::Kind::Ports,
          fmt::format("{} on {} of {}{}", fmt::join(accesses, " and "), global ? "the port" : "one bank", memory.name,
                      on_lines(lines))};
}

Limit explain_recurrence(const Hardware& hardware, const Body& body, const std::vector<int>& cycle) {
  std::string carrier;
  std::set<std::string> units;
  std::set<int> lines;
  for (const int index : cycle) {
    const Operation& operation = hardware.operations[body.operations[index]];
    if (operation.memory != kNone) carrier = hardware.memories[operation.memory].name;
    if (operation.code == Opcode::Carried && carrier.empty()) carrier = operation.name;
    if (!operation.unit.unit.empty()) units.insert(operation.unit.unit);
    if (operation.unit.delay_ns > 0 && operation.position.line > 0) lines.insert(operation.position.line);
  }
  return {Limit::Kind::Recurrence,
          fmt::format("{} waits for its last value{}{}{}", carrier.empty() ? "a variable" : carrier,
                      units.empty() ? "" : " through ", fmt::join(units, ", "), on_lines(lines))};
}

// In a pipeline: the accesses beyond those that a bank could serve in the unhindered II.
void mark_excess(Hardware& hardware, const Body& body, const BodyProblem& made) {
  std::vector<std::array<int, 2>> served(made.problem.pools.size());
  for (int index = 0; index < count_of(body.operations); ++index) {
    const Problem::Operation& operation = made.problem.operations[index];
    for (const int pool : operation.pools) {
      if (hardware.memories[made.pool_memories[pool]].kind == Memory::Kind::Global) continue;
      ++served[pool].at(operation.writes ? 1 : 0);
      if (made.problem.pools[pool].cycles_for(served[pool][0], served[pool][1]) > body.unhindered) {
        hardware.operations[body.operations[index]].waits = true;
      }
    }
  }
}

// Otherwise: the on-chip accesses that start later than with unlimited ports, and by more than their operands do.
void mark_delayed(Hardware& hardware, const Body& body, const Problem& ideal, const Schedule& real,
                  const Schedule& unhindered) {
  const auto delay = [&](int index) { return real.start[index] - unhindered.start[index]; };
  std::vector<int> inherited(body.operations.size());
  for (const Problem::Dependence& one : ideal.dependences) {
    if (one.distance == 0) inherited[one.to] = std::max(inherited[one.to], delay(one.from));
  }
  for (int index = 0; index < count_of(body.operations); ++index) {
    Operation& operation = hardware.operations[body.operations[index]];
    const bool on_chip = operation.memory != kNone && hardware.memories[operation.memory].kind != Memory::Kind::Global;
    operation.waits = on_chip && delay(index) > inherited[index];
  }
}

void schedule_body(Hardware& hardware, Body& body, const Kernel& kernel, const Target& target, const Limits& limits) {
  const BodyProblem made = make_problem(hardware, body, target.usable_ns, false, limits);
  const Schedule schedule = solve(made.problem, body, kernel, limits);
  const auto length_of = [&](const Schedule& one) {
    const bool only_wires = std::ranges::all_of(body.operations, [&](OperationId id) {
      return hardware.operations[id].unit.delay_ns == 0 && hardware.operations[id].code != Opcode::Store;
    });
    return std::max(only_wires ? 0 : one.length, body.pipelined ? 1 : body.least_cycles);
  };
  body.length = length_of(schedule);
  body.ii = std::max(schedule.ii, 1);
  body.unhindered = body.cycles();
  for (int index = 0; index < count_of(body.operations); ++index)
    hardware.operations[body.operations[index]].start = schedule.start[index];

  if (schedule.limiting_pool != kNone) {
    body.limit = explain_pool(hardware, body, made, schedule.limiting_pool);
  } else if (body.ii > body.least_ii()) {
    body.limit = explain_recurrence(hardware, body, schedule.recurrence);
  } else if (body.ii > 1) {
    body.limit = {Limit::Kind::Requested, "as the config asks"};
  }
  if (made.problem.pools.empty() || (body.pipelined && body.ii == body.least_ii())) return;

  const BodyProblem ideal = make_problem(hardware, body, target.usable_ns, true, limits);
  const Schedule unhindered = solve(ideal.problem, body, kernel, limits);
  if ((body.pipelined ? unhindered.ii : length_of(unhindered)) >= body.cycles()) return;
  body.unhindered = body.pipelined ? unhindered.ii : length_of(unhindered);
  if (body.pipelined) mark_excess(hardware, body, made);
  const auto waits = [&](OperationId id) { return hardware.operations[id].waits; };
  if (std::ranges::none_of(body.operations, waits)) mark_delayed(hardware, body, ideal.problem, schedule, unhindered);
  if (std::ranges::none_of(body.operations, waits)) body.unhindered = body.cycles();
}

}  // namespace

void schedule_bodies(Hardware& hardware, const Kernel& kernel, const Target& target, const Limits& limits) {
  for (Body& body : hardware.bodies) schedule_body(hardware, body, kernel, target, limits);
}

}  // namespace fsim
