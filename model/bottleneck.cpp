#include "model/bottleneck.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/text.h"

namespace fsim {
namespace {

constexpr double kSaturated = 0.8;
constexpr double kBalanced = 0.7;
// An II of 2 loses about as many cycles as it uses, and should be blamed on its cause.
constexpr double kNearly = 0.8;

double core_time(const Simulated& simulated) {
  return std::reduce(simulated.core_cycles.begin(), simulated.core_cycles.end(), 0.0);
}

double working_share(const Hardware& hardware, const Simulated& simulated) {
  return core_time(simulated) / (static_cast<double>(simulated.cycles) * hardware.cores * hardware.slots);
}

// A process that waits for another is not the cause.
double own_stall(const Simulated& simulated, TaskId task) {
  return simulated.activity.task_stall[task] - (simulated.task_blocked.empty() ? 0 : simulated.task_blocked[task]);
}

// A process of HLS code may do any work beside its transfers.
bool moves_data(const Hardware& hardware, const Body& body) {
  if (hardware.tasks[body.task].kind == TaskKind::Compute) return false;
  if (!hardware.is_hls()) return true;
  if (body.limit.kind == Limit::Kind::Recurrence || body.limit.kind == Limit::Kind::Requested) return false;
  return std::ranges::any_of(body.operations, [&](OperationId id) {
    const MemoryId memory = hardware.operations[id].memory;
    return memory != kNone && hardware.memories[memory].kind == Memory::Kind::Global;
  });
}

// With ping-pong the other tasks hide behind the slowest, unless dependences keep them from overlapping.
std::vector<bool> tasks_that_count(const Hardware& hardware, const Totals& totals, const Simulated& simulated) {
  const auto time = [&](TaskId task) {
    return static_cast<double>(totals.tasks[task].cycles) + own_stall(simulated, task);
  };
  std::vector<bool> counts(hardware.tasks.size(), true);
  if (hardware.overlapped.empty()) return counts;
  const TaskId slowest = *std::ranges::max_element(hardware.overlapped, {}, time);
  if (time(slowest) < kNearly * core_time(simulated)) return counts;
  for (const TaskId task : hardware.overlapped) counts[task] = task == slowest;
  return counts;
}

// Summed over cores.
CyclesByCause add_up(const Hardware& hardware, const Totals& totals, const Simulated& simulated) {
  std::vector<CyclesByCause> by_task(hardware.tasks.size());
  for (BodyId index = 0; index < count_of(hardware.bodies); ++index) {
    const Body& body = hardware.bodies[index];
    const Totals::OfBody& total = totals.bodies[index];
    CyclesByCause& causes = by_task[body.task];
    const auto unhindered = static_cast<double>(total.cycles - total.lost);
    const double beyond_one = unhindered - static_cast<double>(total.runs);
    causes.banks += static_cast<double>(total.lost);
    if (moves_data(hardware, body)) {
      causes.moving += unhindered;
    } else if (body.limit.kind == Limit::Kind::Recurrence || body.limit.kind == Limit::Kind::Bus) {
      (body.limit.kind == Limit::Kind::Bus ? causes.moving : causes.recurrence) += beyond_one;
    }
  }
  std::vector<double> collided(hardware.tasks.size());
  for (const auto& [id, conflicts] : totals.collisions)
    collided[hardware.bodies[hardware.operations[id].body].task] += conflicts.stall_cycles;

  const std::vector<bool> counts = tasks_that_count(hardware, totals, simulated);
  CyclesByCause sum;
  for (TaskId task = 0; task < count_of(by_task); ++task) {
    if (!counts[task]) continue;
    CyclesByCause& causes = by_task[task];
    const double rest = std::max(static_cast<double>(totals.tasks[task].cycles) - causes.all(), 0.0);
    (hardware.tasks[task].kind == TaskKind::Compute || hardware.is_hls() ? causes.compute : causes.waiting) += rest;
    sum = {sum.compute + causes.compute, sum.recurrence + causes.recurrence, sum.banks + causes.banks + collided[task],
           sum.moving + causes.moving,
           sum.waiting + causes.waiting + std::max(own_stall(simulated, task) - collided[task], 0.0)};
  }
  return sum;
}

// The innermost loop that takes the most time.
template <typename Wanted>
const Prediction::LoopRow* hottest_loop(const Prediction& prediction, const Wanted& wanted) {
  const Prediction::LoopRow* hottest = nullptr;
  for (const Prediction::LoopRow& loop : prediction.loops) {
    if (loop.innermost && wanted(loop) && (hottest == nullptr || loop.total_cycles > hottest->total_cycles))
      hottest = &loop;
  }
  return hottest;
}

std::string name_of(const Prediction::LoopRow& loop) {
  if (loop.label == "threads") return fmt::format("the thread loop at line {}", loop.where.line);
  return loop.label.find(':') == std::string::npos ? fmt::format("loop {} (line {})", loop.label, loop.where.line)
                                                   : fmt::format("the loop at line {}", loop.where.line);
}

std::string explain_compute(const Prediction& prediction, const Habits& habits) {
  const auto* loop = hottest_loop(prediction, [](const Prediction::LoopRow& /*loop*/) { return true; });
  if (loop == nullptr) return "scalar control code";
  if (!loop->pipelined)
    return fmt::format("{} is not pipelined, and takes {:.0f} cycles a trip", name_of(*loop), loop->depth);
  const bool hides_depth = (habits.overlaps_blocks || habits.overlaps_outer_loops) && loop->cycles + 1 < loop->depth;
  if (loop->trip * loop->ii < loop->depth && !hides_depth)
    return fmt::format("{} is too short to fill its {:.0f} stages", name_of(*loop), loop->depth);
  if (!prediction.has_threads) return fmt::format("{} runs at II {}", name_of(*loop), loop->ii);
  return fmt::format("{} runs at II {} on {}", name_of(*loop), loop->ii, counted(prediction.lanes, "lane"));
}

std::string explain_limit(const Prediction& prediction, Limit::Kind kind, const char* otherwise) {
  const auto* loop = hottest_loop(prediction, [&](const Prediction::LoopRow& row) { return row.limit.kind == kind; });
  return loop == nullptr ? otherwise : fmt::format("{} has II {}: {}", name_of(*loop), loop->ii, loop->limit.text);
}

std::string explain_banks(const Prediction& prediction) {
  const auto stalls = [](const auto& row) { return row.conflicts.stall_cycles; };
  const Prediction::ArrayRow& array = *std::ranges::max_element(prediction.arrays, {}, stalls);
  const int line = array.lines.empty() ? 0 : std::ranges::max_element(array.lines, {}, stalls)->where.line;
  return fmt::format("accesses to {} at line {} wait for the ports of its {}", array.name, line,
                     counted(array.banks, "bank"));
}

const char* explain_transfers(const Hardware& hardware, const Totals& totals) {
  if (hardware.is_hls()) return "the loops that use off-chip memory move too little in each trip";
  Cycles for_lanes = 0;
  Cycles in_all = 0;
  for (const Transfer& transfer : hardware.transfers) {
    for_lanes += totals.bodies[transfer.body].runs * hardware.bodies[transfer.body].ii;
    in_all += totals.bodies[transfer.body].cycles;
  }
  return static_cast<double>(for_lanes) < kNearly * static_cast<double>(in_all)
             ? "transfers move one beat a cycle, and the ports are narrower than the lanes"
             : "transfers move no more than one element a cycle for each lane";
}

std::optional<std::string> saturated_memory(const Prediction& prediction, const Target& target,
                                            const Simulated& simulated) {
  const auto share = [&](const std::valarray<double>& busy) {
    return busy.size() == 0 ? 0 : busy.max() / static_cast<double>(simulated.cycles);
  };
  const double link = share(simulated.activity.link_busy);
  const double channel = share(simulated.activity.channel_busy);
  if (target.board && link >= kSaturated)
    return fmt::format("a {}-bit memory port of the board is {:.0f}% busy", target.board->port_bits, 100 * link);
  if (channel >= kSaturated) {
    double bytes = 0;
    for (const Prediction::PortRow& port : prediction.ports)
      bytes += static_cast<double>(port.read_bytes + port.written_bytes);
    return fmt::format("a DRAM channel is {:.0f}% busy, and the kernel gets {:.1f} GB/s in all",
                       100 * std::min(channel, 1.0), bytes / prediction.seconds / 1e9);
  }
  for (const Prediction::PortRow& port : prediction.ports) {
    if (port.busy >= kSaturated)
      return fmt::format("port {} ({}) is {:.0f}% busy", port.name, fmt::join(port.buffers, ", "), 100 * port.busy);
  }
  return std::nullopt;
}

}  // namespace

CyclesByCause cycles_by_cause(const Hardware& hardware, const Totals& totals, const Simulated& simulated) {
  if (simulated.cycles == 0) return {};
  const auto cycles = static_cast<double>(simulated.cycles);
  const double at_work = cycles * std::min(working_share(hardware, simulated), 1.0);
  CyclesByCause causes = add_up(hardware, totals, simulated);
  if (causes.all() <= 0) causes = {.compute = 1};
  // Tasks that overlap in part take more cycles between them than pass, so each cause gets its share of those that do.
  const double scale = at_work / causes.all();
  for (const Cause& cause : kCauses) causes.*cause.cycles = std::max(causes.*cause.cycles * scale, 0.0);
  causes.idle = cycles - at_work;
  return causes;
}

Prediction::Bottleneck find_bottleneck(const Prediction& prediction, const Target& target, const Hardware& hardware,
                                       const Totals& totals, const Simulated& simulated) {
  const CyclesByCause causes = add_up(hardware, totals, simulated);
  const double off_chip = causes.moving + causes.waiting;
  const double on_chip = std::max({causes.compute, causes.recurrence, causes.banks});
  const auto with_share = [&](const std::string& text, double cycles) {
    return fmt::format("{} ({:.0f}% of the time)", text, 100 * cycles / std::max(causes.all(), 1.0));
  };
  // Load-store units work beside the computation, so memory that is saturated sets the pace however little it stalls.
  const bool paces = target.tool.gathered_requests > 0 && causes.waiting > 0;
  if (const auto saturated = saturated_memory(prediction, target, simulated);
      saturated && (paces || off_chip >= on_chip)) {
    return {"memory-bandwidth", *saturated};
  }
  if (const double working = working_share(hardware, simulated); working < kBalanced) {
    return {"imbalance", fmt::format("the blocks keep the cores at work for only {:.0f}% of the time", 100 * working)};
  }

  if (causes.banks > 0 && causes.banks >= kNearly * std::max({on_chip, causes.moving, causes.waiting})) {
    return {"banks", with_share(explain_banks(prediction), causes.banks)};
  }
  if (causes.waiting > std::max(on_chip, causes.moving)) {
    return {"memory-latency",
            with_share("requests wait for off-chip memory: too few, or too short, are in flight", causes.waiting)};
  }
  if (causes.moving > on_chip) {
    return {
        "memory-bandwidth",
        with_share(explain_limit(prediction, Limit::Kind::Bus, explain_transfers(hardware, totals)), causes.moving)};
  }
  if (causes.recurrence > 0 && causes.recurrence >= kNearly * causes.compute) {
    return {"recurrence",
            with_share(explain_limit(prediction, Limit::Kind::Recurrence, "a recurrence"), causes.recurrence)};
  }
  return {"compute", with_share(explain_compute(prediction, target.tool.habits), causes.compute)};
}

}  // namespace fsim
