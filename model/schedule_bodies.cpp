#include "model/schedule_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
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
  if (made.pool_memories[pool] == kNone) {
    return {Limit::Kind::Requested,
            fmt::format("{} share the {} that allocation allows{}", counted(counts[0], "operation"),
                        counted(made.problem.pools[pool].ports, "unit"), on_lines(lines))};
  }
  std::vector<std::string> accesses;
  if (counts[0] > 0) accesses.push_back(counted(counts[0], "read"));
  if (counts[1] > 0) accesses.push_back(counted(counts[1], "write"));
  const Memory& memory = hardware.memories[made.pool_memories[pool]];
  const bool global = memory.kind == Memory::Kind::Global;
  return {global ? Limit::Kind::Bus : Limit::Kind::Ports,
          fmt::format("{} on {} of {}{}", fmt::join(accesses, " and "),
                      global || memory.kind == Memory::Kind::Stream ? "the port" : "one bank", memory.name,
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

bool is_on_chip_ram(const Hardware& hardware, MemoryId memory) {
  return memory != kNone && !hardware.memories[memory].blocks();
}

// The tool builds only as many units as the II needs, so operations wait for their turn. Where that would raise the II,
// the schedule stays as it was.
void share_units(const Hardware& hardware, const Body& body, Problem problem, Schedule& schedule) {
  std::map<std::string, std::vector<int>> users;
  for (int index = 0; index < count_of(body.operations); ++index) {
    const Operation& operation = hardware.operations[body.operations[index]];
    if (!operation.unit.unit.empty() && problem.operations[index].pools.empty())
      users[operation.unit.unit].push_back(index);
  }
  for (const auto& [unit, indices] : users) {
    const auto units = static_cast<int>(ceil_div(count_of(indices), schedule.ii));
    for (const int index : indices) problem.operations[index].pools = {count_of(problem.pools)};
    problem.pools.push_back({units, units, units});
  }
  const auto shared = users.empty() ? std::nullopt : schedule_at(problem, schedule.ii);
  if (shared && !verify(problem, *shared))
    std::tie(schedule.start, schedule.length) = std::pair{shared->start, shared->length};
}

// In a pipeline: the accesses beyond those that a bank could serve in the unhindered II.
void mark_excess(Hardware& hardware, const Body& body, const BodyProblem& made) {
  std::vector<std::array<int, 2>> served(made.problem.pools.size());
  for (int index = 0; index < count_of(body.operations); ++index) {
    const Problem::Operation& operation = made.problem.operations[index];
    for (const int pool : operation.pools) {
      if (!is_on_chip_ram(hardware, made.pool_memories[pool])) continue;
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
    operation.waits = is_on_chip_ram(hardware, operation.memory) && delay(index) > inherited[index];
  }
}

void schedule_body(Hardware& hardware, Body& body, const Kernel& kernel, const Target& target, const Limits& limits) {
  const BodyProblem made = make_problem(hardware, body, target, false, limits);
  Schedule schedule = solve(made.problem, body, kernel, limits);
  if (schedule.ii > 1) share_units(hardware, body, made.problem, schedule);
  const auto length_of = [&](const Schedule& one) {
    const bool only_wires = std::ranges::all_of(body.operations, [&](OperationId id) {
      return hardware.operations[id].unit.delay_ns == 0 && hardware.operations[id].unit.latency == 0 &&
             hardware.operations[id].code != Opcode::Store;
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
    body.limit = {Limit::Kind::Requested, "as asked"};
  }
  if (made.problem.pools.empty() || (body.pipelined && body.ii == body.least_ii())) return;

  const BodyProblem ideal = make_problem(hardware, body, target, true, limits);
  const Schedule unhindered = solve(ideal.problem, body, kernel, limits);
  if ((body.pipelined ? unhindered.ii : length_of(unhindered)) >= body.cycles()) return;
  body.unhindered = body.pipelined ? unhindered.ii : length_of(unhindered);
  if (body.pipelined) mark_excess(hardware, body, made);
  const auto waits = [&](OperationId id) { return hardware.operations[id].waits; };
  if (std::ranges::none_of(body.operations, waits)) mark_delayed(hardware, body, ideal.problem, schedule, unhindered);
  if (std::ranges::none_of(body.operations, waits)) body.unhindered = body.cycles();
}

// As in HLS code, a thread's branch begins in the state that tests its condition, and the code after it in its last
// state. If the branch is skipped, that code has a state of its own, unless it only chooses among values.
void share_states(Hardware& hardware, const Steps& steps, bool in_stage) {
  const auto give_up_state = [&](const Step& pass) {
    Body& body = hardware.bodies[pass.index];
    body.length = std::max(body.length - 1, 0);
    body.unhindered = std::max(body.unhindered - 1, 0);
  };
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    share_states(hardware, step->body, in_stage || step->kind == Step::Kind::Stage);
    if (!in_stage || step->kind != Step::Kind::Branch || step->body.empty() || step->body[0].kind != Step::Kind::Pass)
      continue;
    give_up_state(step->body.front());
    const Body& after = hardware.bodies[(step + 1)->index];
    const auto is_access = [&](OperationId id) { return hardware.operations[id].memory != kNone; };
    if (after.length > 0)
      give_up_state(after.length == 1 && std::ranges::none_of(after.operations, is_access) ? step[1]
                                                                                           : step->body.back());
  }
}

}  // namespace

void schedule_bodies(Hardware& hardware, const Kernel& kernel, const Target& target, const Limits& limits) {
  for (Body& body : hardware.bodies) schedule_body(hardware, body, kernel, target, limits);
  share_states(hardware, hardware.plan, false);
}

}  // namespace fsim
