#include <fmt/format.h>

#include <map>

#include "model/schedule.h"

namespace fsim {
namespace {

using Fault = std::optional<std::string>;
constexpr double kToleranceNs = 1e-6;

Fault check_timing(const Problem& problem, const Schedule& schedule) {
  for (int i = 0; i < count_of(problem.operations); ++i) {
    const Problem::Operation& operation = problem.operations[i];
    if (schedule.start[i] < 0 || schedule.start[i] + operation.latency >= schedule.length) {
      return fmt::format("operation {} lies outside the schedule", i);
    }
    if (schedule.start_ns[i] < 0 || schedule.start_ns[i] + operation.delay_ns > problem.period_ns + kToleranceNs) {
      return fmt::format("operation {} does not fit in its clock period", i);
    }
  }
  return std::nullopt;
}

Fault check_dependences(const Problem& problem, const Schedule& schedule) {
  for (const auto& [from, to, gap, distance] : problem.dependences) {
    if (distance > 0 && schedule.ii == 0) continue;
    const Problem::Operation& source = problem.operations[from];
    const std::int64_t apart = schedule.start[to] + (std::int64_t{distance} * schedule.ii) - schedule.start[from];
    const double ready_ns = source.delay_ns + (source.latency == 0 ? schedule.start_ns[from] : 0);
    const bool chained_in_time = apart == source.latency && schedule.start_ns[to] + kToleranceNs >= ready_ns;
    if (gap ? apart < *gap : apart <= source.latency && !chained_in_time) {
      return fmt::format("operation {} starts too soon after operation {}", to, from);
    }
  }
  return std::nullopt;
}

Fault check_ports(const Problem& problem, const Schedule& schedule) {
  std::map<std::pair<int, int>, std::pair<int, int>> used;  // reads and writes, by pool and cycle
  for (int i = 0; i < count_of(problem.operations); ++i) {
    for (const int index : problem.operations[i].pools) {
      const int cycle = schedule.ii == 0 ? schedule.start[i] : schedule.start[i] % schedule.ii;
      auto& [reads, writes] = used[{index, cycle}];
      ++(problem.operations[i].writes ? writes : reads);
      const Problem::Pool& pool = problem.pools[index];
      if (reads > pool.read_ports || writes > pool.write_ports || reads + writes > pool.ports) {
        return fmt::format("pool {} has too many accesses in cycle {}", index, cycle);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> verify(const Problem& problem, const Schedule& schedule) {
  if (schedule.start.size() != problem.operations.size() || schedule.start_ns.size() != problem.operations.size()) {
    return "not every operation has a start";
  }
  for (const auto check : {check_timing, check_dependences, check_ports}) {
    if (Fault fault = check(problem, schedule)) return fault;
  }
  return std::nullopt;
}

}  // namespace fsim
