#include "model/schedule.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "model/recurrence.h"

namespace fsim {
namespace {

struct Demand {
  int reads = 0;
  int writes = 0;
};

std::vector<Demand> demands(const Problem& problem) {
  std::vector<Demand> all(problem.pools.size());
  for (const Problem::Operation& operation : problem.operations) {
    for (const int pool : operation.pools) ++(operation.writes ? all[pool].writes : all[pool].reads);
  }
  return all;
}

// The ports taken in each cycle, or with an II, in each cycle modulo it.
class Reservations {
 public:
  Reservations(const Problem& problem, int ii) : problem_(problem), ii_(ii), taken_(problem.pools.size()) {
    const std::vector<Demand> all = demands(problem);
    for (int pool = 0; pool < count_of(all); ++pool) {
      spare_writes_.push_back((std::int64_t{ii} * problem.pools[pool].write_ports) - all[pool].writes);
    }
  }

  bool take(const Problem::Operation& operation, int cycle) {
    if (ii_ > 0) cycle %= ii_;
    if (!std::ranges::all_of(operation.pools, [&](int pool) { return is_free(pool, cycle, operation.writes); }))
      return false;
    for (const int pool : operation.pools) {
      Demand& used = taken_[pool][cycle];
      if (!operation.writes && blocks_a_write(pool, used)) --spare_writes_[pool];
      ++(operation.writes ? used.writes : used.reads);
      opened_.emplace(cycle, operation.writes);
    }
    return true;
  }

  // Takes the first slot from `cycle` on that has accesses of the same direction already, and room for this one.
  std::optional<int> join(const Problem::Operation& operation, int cycle) {
    for (int next = cycle; next < cycle + ii_ && !operation.pools.empty(); ++next) {
      if (opened_.contains({next % ii_, operation.writes}) && take(operation, next)) return next;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool blocks_a_write(int index, const Demand& used) const {
    const Problem::Pool& pool = problem_.pools[index];
    return pool.ports - used.reads <= pool.write_ports;
  }

  bool is_free(int index, int cycle, bool writes) {
    if (cycle >= count_of(taken_[index])) taken_[index].resize(cycle + 1);
    const Problem::Pool& pool = problem_.pools[index];
    const Demand& used = taken_[index][cycle];
    if (used.reads + used.writes >= pool.ports) return false;
    if (writes) return used.writes < pool.write_ports;
    // In a pipeline, a read may take a port that can write only while enough such slots remain for the writes.
    return used.reads < pool.read_ports && (ii_ == 0 || spare_writes_[index] > 0 || !blocks_a_write(index, used));
  }

  const Problem& problem_;
  int ii_;
  std::vector<std::vector<Demand>> taken_;
  std::vector<std::int64_t> spare_writes_;
  std::set<std::pair<int, bool>> opened_;  // cycles, and whether by a write
};

class Scheduler {
 public:
  explicit Scheduler(const Problem& problem)
      : problem_(problem), inputs_(problem.operations.size()), order_(problem.operations.size()) {
    for (const Problem::Dependence& one : problem.dependences)
      (one.distance == 0 ? inputs_[one.to] : carried_).push_back(one);
    std::vector<double> height(order_.size());
    for (int to = count_of(order_) - 1; to >= 0; --to) {
      height[to] += (problem.operations[to].latency * problem.period_ns) + problem.operations[to].delay_ns;
      for (const Problem::Dependence& one : inputs_[to]) {
        height[one.from] = std::max(height[one.from], height[to] + (one.gap.value_or(0) * problem.period_ns));
      }
    }
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](int operation) { return height[operation]; });
  }

  // Each operation as soon as it can be, but not before `earliest`. Fails only if an II leaves one no port.
  // If it `packs`, accesses wait to share slots, which leaves whole ones for those that need every bank.
  [[nodiscard]] std::optional<Schedule> place(int ii, const std::vector<int>& earliest, bool packs = false) const {
    Schedule schedule{earliest, std::vector<double>(order_.size()), 0, ii};
    Reservations reservations(problem_, ii);
    for (const int index : order_) {
      const Problem::Operation& operation = problem_.operations[index];
      std::pair<int, double> ready{earliest[index], 0};
      for (const Problem::Dependence& one : inputs_[index]) ready = std::max(ready, ready_after(one, schedule));
      if (ready.second + operation.delay_ns > problem_.period_ns + 1e-9) ready = {ready.first + 1, 0};
      const std::optional<int> joined = packs ? reservations.join(operation, ready.first) : std::nullopt;
      if (joined > ready.first) ready = {*joined, 0};
      for (int tried = 1; !joined && !reservations.take(operation, ready.first); ++tried) {
        if (tried == ii) return packs ? std::nullopt : place(ii, earliest, true);
        ready = {ready.first + 1, 0};
      }
      std::tie(schedule.start[index], schedule.start_ns[index]) = ready;
      schedule.length = std::max(schedule.length, ready.first + operation.latency + 1);
    }
    return schedule;
  }

  // Delays the operations that a dependence between iterations finds too early, for as long as that may help.
  std::optional<Schedule> pipeline(int ii) {
    constexpr int kMostRounds = 24;
    // A delay passes along a shift register one place in each round, and does not lengthen the schedule.
    constexpr int kMostPassed = 1024;
    std::vector<int> earliest(order_.size());
    late_.clear();
    for (int round = 0, passed = 0, length = 0; round < kMostRounds;) {
      auto schedule = place(ii, earliest);
      if (!schedule) return std::nullopt;
      const bool grew = std::exchange(length, schedule->length) < schedule->length;
      ++(grew || passed == kMostPassed ? round : passed);
      late_.clear();
      for (const Problem::Dependence& one : carried_) {
        const std::int64_t needed = ready_after(one, *schedule).first - (std::int64_t{one.distance} * ii);
        if (needed <= schedule->start[one.to]) continue;
        earliest[one.to] = std::max(earliest[one.to], static_cast<int>(needed));
        late_ = {one.to, one.from};
      }
      if (late_.empty()) return schedule;
    }
    return std::nullopt;
  }

  // The ends of the dependence that the last try could not meet.
  [[nodiscard]] const std::vector<int>& late() const { return late_; }

 private:
  [[nodiscard]] std::pair<int, double> ready_after(const Problem::Dependence& one, const Schedule& schedule) const {
    const Problem::Operation& source = problem_.operations[one.from];
    const int start = schedule.start[one.from];
    if (one.gap) return {start + *one.gap, 0};
    if (one.distance > 0) return {start + source.latency + 1, 0};
    return {start + source.latency, source.delay_ns + (source.latency == 0 ? schedule.start_ns[one.from] : 0)};
  }

  const Problem& problem_;
  std::vector<std::vector<Problem::Dependence>> inputs_;
  std::vector<Problem::Dependence> carried_;
  std::vector<int> order_;
  std::vector<int> late_;
};

}  // namespace

Schedule schedule_sequential(const Problem& problem) {
  return Scheduler(problem).place(0, std::vector<int>(problem.operations.size())).value_or(Schedule{});
}

std::optional<Schedule> schedule_at(const Problem& problem, int ii) { return Scheduler(problem).pipeline(ii); }

Schedule schedule_pipelined(const Problem& problem, int least_ii, const Limits& limits) {
  const std::vector<Demand> all = demands(problem);
  int port_ii = 0;
  int busiest = kNone;
  for (int pool = 0; pool < count_of(all); ++pool) {
    const auto cycles = static_cast<int>(problem.pools[pool].cycles_for(all[pool].reads, all[pool].writes));
    if (cycles > port_ii) std::tie(port_ii, busiest) = std::pair{cycles, pool};
  }
  const Recurrence recurrence = tightest_recurrence(problem);
  const int bound = std::max({least_ii, port_ii, recurrence.ii});

  // Most loops meet the bound or miss it narrowly, so go up in growing steps and then bisect.
  Scheduler scheduler(problem);
  std::optional<Schedule> best;
  std::vector<int> late;
  int failed = bound - 1;
  for (int step = 1; !best || best->ii > failed + 1; step *= best ? 1 : 2) {
    limits.check_time("of scheduling");
    const int ii = best ? (failed + best->ii) / 2 : failed + step;
    if (auto found = scheduler.pipeline(ii)) {
      best = std::move(found);
    } else {
      failed = ii;
      late = scheduler.late();
    }
  }
  if (best->ii == least_ii) return *best;
  if (best->ii > bound ? late.empty() : port_ii >= recurrence.ii) {
    best->limiting_pool = busiest;
  } else {
    best->recurrence = recurrence.ii * 2 > best->ii || late.empty() ? recurrence.operations : late;
  }
  return *best;
}

}  // namespace fsim
