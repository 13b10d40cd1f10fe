#include "sim/soft_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "model/text.h"

namespace fsim {
namespace {

constexpr std::int64_t kLeastWindow = 1 << 15;  // accesses
constexpr std::int64_t kWindows = 4;
constexpr std::int64_t kMostRuns = 64;  // of launches that are far shorter than a window

struct Platform {
  const Processor& processor;
  const SoftCore& core;
  const Target& target;
  const Limits& limits;
};

// What an access meets with, as the mean of some runs.
struct Rates {
  CacheCounts sum;  // for one access of each run
  double flush = 0;
  double runs = 0;

  // A launch warms up once, however long it is.
  void add(const SoftRun& run, std::int64_t launch_accesses) {
    const auto accesses = static_cast<double>(launch_accesses);
    sum.add(run.all, 1 / accesses);
    if (run.warm.accesses > 0) sum.add(run.warm, (accesses - run.all.accesses) / run.warm.accesses / accesses);
    flush += static_cast<double>(run.flush) / accesses;
    ++runs;
  }
};

// 1/2, 1/4, 3/4, 1/8...: however many are taken, they are spread evenly.
double spread(std::uint64_t number) {
  double place = 0;
  for (double step = 0.5; number != 0; number /= 2, step /= 2) place += number % 2 == 1 ? step : 0;
  return place;
}

std::int64_t block_with_access(const SoftLaunch& launch, std::int64_t access) {
  std::int64_t block = 0;
  for (Series::Cursor records(launch.profile().record_of); !records.done(); ++block) {
    access -= launch.of_record(records.next()).accesses;
    if (access < 0) break;
  }
  return block;
}

// Simulates all the launches if that is quick. Otherwise it takes places that are spread evenly over their accesses,
// and simulates the launch there, or a window of it. The rest of the blocks are dealt to the cores by arithmetic.
class Sample {
 public:
  Sample(std::deque<SoftLaunch>& launches, const std::vector<std::int64_t>& repeats, const Platform& platform,
         bool exact)
      : launches_(launches),
        platform_(platform),
        window_(std::max(kLeastWindow, 4 * platform.processor.cache_bytes() / SoftCore::kWordBytes)),
        own_(launches.size()) {
    std::int64_t effort = 0;
    double accesses = 0;
    for (int index = 0; index < count_of(launches); ++index) {
      effort += effort_of(accesses_of(index));
      accesses += static_cast<double>(accesses_of(index)) * static_cast<double>(repeats[index]);
      ends_.push_back(accesses);
    }
    if (exact || effort <= kWindows * window_) {
      for (int index = 0; index < count_of(launches); ++index) simulate(index, {});
    } else if (accesses > 0) {
      std::uint64_t number = 0;
      for (std::int64_t spent = 0; spent < kWindows * window_;) spent += effort_of(take(spread(++number) * accesses));
    }
  }

  [[nodiscard]] bool is_partial() const {
    for (int index = 0; index < count_of(launches_); ++index) {
      if (accesses_of(index) > 0 && !runs_.contains({index, kNone})) return true;
    }
    return false;
  }

  [[nodiscard]] SoftRun of_launch(int index) const {
    if (const auto whole = runs_.find({index, kNone}); whole != runs_.end()) return whole->second;
    const SoftLaunch& launch = launches_[index];
    const Rates& rates = own_[index].runs > 0 ? own_[index] : common_;
    const double runs = std::max(rates.runs, 1.0);
    const auto accesses = static_cast<double>(accesses_of(index));
    const double each =
        static_cast<double>(platform_.core.hit_cycles) + ((rates.sum.bank_wait + rates.sum.memory_wait) / runs);
    std::priority_queue free(std::greater(), std::vector<double>(platform_.processor.cores));
    double end = 0;
    for (Series::Cursor records(launch.profile().record_of); !records.done();) {
      const SoftWork& work = launch.of_record(records.next());
      const double done = free.top() + static_cast<double>(platform_.core.cycles.block + work.cycles) +
                          (each * static_cast<double>(work.accesses));
      free.pop();
      free.push(done);
      end = std::max(end, done);
    }
    SoftRun run{std::llround(end), std::llround(rates.flush / runs * accesses)};
    run.all.add(rates.sum, accesses / runs);
    return run;
  }

 private:
  [[nodiscard]] std::int64_t accesses_of(int index) const { return launches_[index].total().accesses; }
  [[nodiscard]] std::int64_t effort_of(std::int64_t accesses) const {
    return std::max(accesses, kWindows * window_ / kMostRuns);
  }

  // Returns the accesses that it had to simulate.
  std::int64_t simulate(int index, const SoftWindow& window) {
    const auto [entry, fresh] = runs_.try_emplace({index, window.warm_up == 0 ? kNone : window.first_block});
    SoftRun& run = entry->second;
    if (fresh) {
      const auto& [processor, core, target, limits] = platform_;
      run = run_on_cores(launches_[index], window, processor, core, target, limits);
    }
    if (accesses_of(index) > 0) {
      own_[index].add(run, accesses_of(index));
      common_.add(run, accesses_of(index));
    }
    return fresh ? std::llround(run.all.accesses) : 0;
  }

  std::int64_t take(double place) {
    const auto index = static_cast<int>(std::ranges::upper_bound(ends_, place) - ends_.begin());
    const SoftLaunch& launch = launches_[index];
    if (accesses_of(index) <= 2 * window_) return simulate(index, {});
    const double start = index == 0 ? 0 : ends_[index - 1];
    const double within = (place - start) / (ends_[index] - start);
    const std::int64_t block =
        block_with_access(launch, std::llround(within * static_cast<double>(accesses_of(index) - window_)));
    // Every core must have a block, or they would contend less than they do.
    const std::int64_t last = std::max<std::int64_t>(launch.blocks() - platform_.processor.cores, 0);
    return simulate(index, {std::min(block, last), window_, window_ / 3});
  }

  std::deque<SoftLaunch>& launches_;
  const Platform& platform_;
  std::int64_t window_;
  std::vector<double> ends_;                              // by launch: the accesses up to its end, with repeats
  std::map<std::pair<int, std::int64_t>, SoftRun> runs_;  // by launch and first block, which is kNone for all
  std::vector<Rates> own_;                                // by launch
  Rates common_;
};

Prediction::Bottleneck bottleneck_of(const CyclesByCause& causes, const Processor& processor) {
  const std::array<std::tuple<double, const char*, std::string>, 4> all{
      {{causes.compute, "compute", "the cores execute instructions"},
       {causes.banks, "banks", "the cores wait for the cache's " + counted(processor.banks, "bank")},
       {causes.waiting, "memory-latency", "the cores wait for cache misses"},
       {causes.idle, "imbalance", "cores have no block to run"}}};
  const auto& [cycles, kind, text] =
      *std::ranges::max_element(all, {}, [](const auto& cause) { return std::get<0>(cause); });
  return {kind, fmt::format("{} ({:.0f}% of the time)", text, 100 * cycles / std::max(causes.all(), 1.0))};
}

}  // namespace

SoftKernel::SoftKernel(const std::vector<const KernelVariant*>& variants, const SoftCore& core, const Target& target,
                       const Limits& limits)
    : core_(core), target_(target), variants_(variants) {
  for (const KernelVariant* variant : variants) {
    codes_.push_back(compile_for_core(variant->kernel, variant->groups.front().profile, core, target, limits));
    for (const LaunchGroup& group : variant->groups) {
      launches_.emplace_back(codes_.back(), group.profile, limits);
      repeats_.push_back(group.launches);
    }
  }
}

std::int64_t SoftKernel::scratchpad_bytes() const {
  return std::ranges::max_element(codes_, {}, &SoftCode::scratchpad_bytes)->scratchpad_bytes;
}

SoftPrediction SoftKernel::predict(const Processor& processor, const Limits& limits, bool exact) {
  const Platform platform{processor, core_, target_, limits};
  const Sample sample(launches_, repeats_, platform, exact);
  SoftPrediction found{{.kernel = variants_.front()->kernel.name, .launches = 0, .cores = processor.cores}};
  Prediction& prediction = found.prediction;
  CyclesByCause& causes = prediction.causes;
  const auto cores = static_cast<double>(processor.cores);
  bool all_timed = std::ranges::none_of(variants_, &KernelVariant::sampled);
  for (int index = 0; index < count_of(launches_); ++index) {
    const SoftLaunch& launch = launches_[index];
    const SoftRun run = sample.of_launch(index);
    const auto repeats = static_cast<double>(repeats_[index]);
    const Cycles busy =
        launch.total().cycles + (launch.total().accesses * core_.hit_cycles) + (launch.blocks() * core_.cycles.block);
    prediction.launches += repeats_[index];
    prediction.cycles += (core_.cycles.launch + run.cycles + run.flush) * repeats_[index];
    causes.compute += (static_cast<double>(core_.cycles.launch) + (static_cast<double>(busy) / cores)) * repeats;
    causes.waiting += static_cast<double>(run.flush) * repeats;
    found.cache.add(run.all, repeats);
    all_timed = all_timed && !launch.profile().sampled;
  }
  causes.banks = found.cache.bank_wait / cores;
  causes.waiting += found.cache.memory_wait / cores;
  causes.idle = std::max(static_cast<double>(prediction.cycles) - causes.all(), 0.0);

  prediction.seconds = static_cast<double>(prediction.cycles) * target_.clock_ns / 1e9;
  prediction.exact = all_timed && !sample.is_partial();
  prediction.conflicts = {std::llround(found.cache.conflicts), std::llround(found.cache.bank_wait)};
  prediction.bottleneck = bottleneck_of(causes, processor);
  const std::int64_t misses = std::llround(found.cache.misses);
  const std::int64_t write_backs = std::llround(found.cache.write_backs);
  const auto bits = static_cast<int>(std::min(core_.port_bits, 8 * core_.line_bytes));
  const double beats = static_cast<double>((misses + write_backs) * 8 * core_.line_bytes) / bits;
  prediction.ports = {{"cache",
                       {},
                       bits,
                       misses * core_.line_bytes,
                       write_backs * core_.line_bytes,
                       misses + write_backs,
                       std::min(beats / static_cast<double>(prediction.cycles * processor.banks), 1.0)}};
  if (!all_timed) {
    prediction.assumptions.push_back(fmt::format(
        "All of '{}' ran, but only a sample of its launches or blocks was recorded; --exact records them all.",
        prediction.kernel));
  }
  if (sample.is_partial()) {
    prediction.assumptions.push_back(
        fmt::format("In software, the cache and memory waits of '{}' are scaled from a sample of its accesses; --exact "
                    "simulates them all.",
                    prediction.kernel));
  }
  return found;
}

}  // namespace fsim
