#include <algorithm>
#include <set>

#include "model/body_problem.h"
#include "model/text.h"
#include "report/names.h"
#include "sim/trace/describe.h"

namespace fsim {
namespace {

std::string name_of(const Hardware& hardware, const Operation& operation) {
  static const std::vector<std::string> names = split(
      "add sub mul sdiv udiv srem urem and or xor shl lshr ashr eq ne slt sle ult ule trunc zext sext select bitcast "
      "fadd fsub fmul fdiv fneg fcmp fconvert sitofp uitofp fptosi fptoui call load store copy variable result pop "
      "push level request beat response assert invoke latch mux",
      ' ');
  if (is_leaf(operation.code)) return "value";
  if (operation.code == Opcode::Call) return operation.name;
  const std::string& name = names.at(static_cast<std::size_t>(operation.code) - static_cast<std::size_t>(Opcode::Add));
  if (operation.memory != kNone) return name + " " + hardware.memories[operation.memory].name;
  if (operation.code == Opcode::Invoke) return name + " " + hardware.program.modules[operation.literal].name;
  return operation.code == Opcode::Carried && !operation.name.empty() ? name + " " + operation.name : name;
}

// The Hardware keeps only the words for what sets an II, so the body is scheduled again.
std::set<int> find_critical(const Body& body, const Problem& problem, const Limits& limits) {
  if (!body.pipelined || body.ii == body.least_ii()) return {};
  const Schedule solved = schedule_pipelined(problem, body.least_ii(), limits);
  if (solved.limiting_pool == kNone) return {solved.recurrence.begin(), solved.recurrence.end()};
  std::set<int> critical;
  for (int index = 0; index < count_of(problem.operations); ++index) {
    const std::vector<int>& pools = problem.operations[index].pools;
    if (std::ranges::find(pools, solved.limiting_pool) != pools.end()) critical.insert(index);
  }
  return critical;
}

trace::Schedule schedule_of(const Rig& rig, const Body& body, const Limits& limits) {
  const Hardware& hardware = rig.hardware;
  const Problem problem = make_problem(hardware, body, rig.target, false, limits).problem;
  const std::set<int> critical = find_critical(body, problem, limits);
  trace::Schedule schedule;
  for (const OperationId id : body.operations) {
    const Operation& operation = hardware.operations[id];
    schedule.operations.push_back({name_of(hardware, operation), hardware.is_hls() ? kNone : operation.lane,
                                   operation.start, operation.unit.latency,
                                   rig.place(operation.position.line > 0 ? operation.position : body.position),
                                   critical.contains(count_of(schedule.operations))});
  }
  const bool recurs = body.limit.kind == Limit::Kind::Recurrence;
  for (const auto& [from, to, gap, distance] : problem.dependences)
    schedule.dependences.push_back({from, to, distance, recurs && critical.contains(from) && critical.contains(to)});
  return schedule;
}

}  // namespace

void describe_loops(Rig& rig, const Totals& totals, const Prediction& prediction, const Limits& limits) {
  trace::Trace& made = rig.logbook.made;
  auto row = prediction.loops.begin();
  for (int index = 0; index < count_of(rig.hardware.loops); ++index) {
    if (totals.loops[index].entries == 0) continue;
    const Body& body = rig.hardware.bodies[rig.hardware.loops[index].body];
    made.contents.loops.push_back({rig.kernel.name, row->task, row->label, rig.logbook.place(row->where),
                                   body.pipelined ? body.ii : 0, body.length, row->total_cycles,
                                   name_of(body.limit.kind), body.limit.text});
    made.schedules.push_back(schedule_of(rig, body, limits));
    ++row;
  }
}

}  // namespace fsim
