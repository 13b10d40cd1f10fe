#include "study/split.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace fsim {
namespace {

constexpr Cycles kNever = std::numeric_limits<Cycles>::max() / 2;

struct Option {
  Cycles cycles = 0;
  Resources area;
  int design = Split::kSoftware;
};
using Options = std::vector<Option>;  // of one kernel, the fastest first

bool within(const Resources& area, const Resources& room) {
  return std::ranges::all_of(kResourceKinds,
                             [&](const ResourceKind& kind) { return area.*kind.count <= room.*kind.count; });
}

Resources less(Resources room, const Resources& area) { return room += area * -1; }

// The designs that no other beats or equals in time and in every resource.
Options front_of(const std::vector<SplitProblem::Design>& designs, const Resources& capacity) {
  Options all;
  for (const auto& [cycles, area] : designs) all.push_back({cycles, area, count_of(all)});
  std::ranges::stable_sort(all, {}, [&](const Option& one) {
    return std::tuple{one.cycles, largest_share(one.area, capacity), one.area.lut, one.area.ff};
  });
  Options front;
  for (const Option& one : all) {
    if (std::ranges::none_of(front, [&](const Option& faster) { return within(faster.area, one.area); }))
      front.push_back(one);
  }
  return front;
}

// The least time that the kernels from one on can take, if only one resource counted and areas were rounded down.
class Bound {
 public:
  Bound(const std::vector<Options>& kernels, const ResourceKind& kind, const Resources& room)
      : count_(kind.count), cell_((room.*count_ / kCells) + 1), least_(kernels.size() + 1) {
    const std::int64_t cells = (room.*count_ / cell_) + 1;
    least_.back().assign(cells, 0);
    for (int kernel = count_of(kernels) - 1; kernel >= 0; --kernel) {
      least_[kernel].assign(cells, kNever);
      for (const Option& option : kernels[kernel]) {
        const std::int64_t taken = option.area.*count_ / cell_;
        for (std::int64_t left = taken; left < cells; ++left)
          least_[kernel][left] = std::min(least_[kernel][left], option.cycles + least_[kernel + 1][left - taken]);
      }
    }
  }

  [[nodiscard]] Cycles from(int kernel, const Resources& room) const { return least_[kernel][room.*count_ / cell_]; }

 private:
  static constexpr std::int64_t kCells = 512;

  std::int64_t Resources::* count_;
  std::int64_t cell_;
  std::vector<std::vector<Cycles>> least_;  // by kernel, then by the cells that are left
};

class Solver {
 public:
  explicit Solver(const Limits& limits) : limits_(limits) {}

  // `kernels` has only options that fit `room`, and at least one for each.
  void try_processor(int processor, std::vector<Options> kernels, const Resources& room) {
    const auto fastest = [](Cycles sum, const Options& options) { return sum + options.front().cycles; };
    if (std::accumulate(kernels.begin(), kernels.end(), Cycles{0}, fastest) >= to_beat()) return;
    // Those whose choice matters most go first.
    order_.resize(kernels.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](int kernel) {
      return kernels[kernel].back().cycles - kernels[kernel].front().cycles;
    });
    kernels_.clear();
    for (const int kernel : order_) kernels_.push_back(std::move(kernels[kernel]));
    bounds_.clear();
    for (const ResourceKind& kind : kResourceKinds) bounds_.emplace_back(kernels_, kind, room);
    split_ = {processor, std::vector<int>(kernels_.size())};
    choose(0, 0, room);
  }

  [[nodiscard]] const std::optional<Split>& best() const { return best_; }

 private:
  [[nodiscard]] Cycles to_beat() const { return best_ ? best_->cycles : kNever; }

  [[nodiscard]] Cycles at_least(int place, const Resources& room) const {
    Cycles least = 0;
    for (const Bound& bound : bounds_) least = std::max(least, bound.from(place, room));
    return least;
  }

  // The most promising option goes first, so that a good split is soon there to cut off the others.
  void choose(int place, Cycles cycles, const Resources& room) {
    if (place == count_of(kernels_)) {
      split_.cycles = cycles;
      best_ = split_;
      return;
    }
    if (++visits_ % 4096 == 0) limits_.check_time("of searching for the split");
    std::vector<std::pair<Cycles, const Option*>> open;
    for (const Option& option : kernels_[place]) {
      if (!within(option.area, room)) continue;
      const Cycles least = cycles + option.cycles + at_least(place + 1, less(room, option.area));
      if (least < to_beat()) open.emplace_back(least, &option);
    }
    std::ranges::sort(open);
    for (const auto& [least, option] : open) {
      if (least >= to_beat()) return;
      split_.designs[order_[place]] = option->design;
      choose(place + 1, cycles + option->cycles, less(room, option->area));
    }
  }

  const Limits& limits_;
  std::vector<int> order_;
  std::vector<Options> kernels_;  // in that order
  std::vector<Bound> bounds_;
  Split split_;
  std::optional<Split> best_;
  std::int64_t visits_ = 0;
};

// Software takes no room, so it beats every design that is no faster.
Options options_on(const Options& front, std::optional<Cycles> software, const Resources& room) {
  Options options;
  for (const Option& option : front) {
    if (option.cycles < software.value_or(kNever) && within(option.area, room)) options.push_back(option);
  }
  if (software) options.push_back({*software});
  return options;
}

}  // namespace

double largest_share(const Resources& area, const Resources& capacity) {
  double share = 0;
  for (const ResourceKind& kind : kResourceKinds) {
    share = std::max(share, static_cast<double>(area.*kind.count) /
                                static_cast<double>(std::max<std::int64_t>(capacity.*kind.count, 1)));
  }
  return share;
}

std::optional<Split> fastest_split(const SplitProblem& problem, double budget, const Limits& limits) {
  Resources allowed;
  for (const ResourceKind& kind : kResourceKinds)
    allowed.*kind.count = static_cast<std::int64_t>(budget * static_cast<double>(problem.capacity.*kind.count));
  std::vector<Options> fronts;
  fronts.reserve(problem.hardware.size());
  for (const auto& designs : problem.hardware) fronts.push_back(front_of(designs, problem.capacity));
  std::vector<int> processors(problem.processors.size());
  std::iota(processors.begin(), processors.end(), 0);
  std::ranges::stable_sort(processors, {}, [&](int processor) {
    const Resources& area = problem.processors[processor].area;
    return std::tuple{largest_share(area, problem.capacity), area.bram18k, area.lut};
  });

  Solver solver(limits);
  for (const int processor : processors) {
    const auto& [area, software] = problem.processors[processor];
    if (!within(area, allowed)) continue;
    const Resources room = less(allowed, area);
    std::vector<Options> kernels(fronts.size());
    for (int kernel = 0; kernel < count_of(fronts); ++kernel)
      kernels[kernel] = options_on(fronts[kernel], software[kernel], room);
    if (std::ranges::none_of(kernels, &Options::empty)) solver.try_processor(processor, std::move(kernels), room);
  }
  return solver.best();
}

std::optional<double> least_budget(SplitProblem problem, const Limits& limits) {
  // With no times, the first split that fits ends a search.
  for (auto& designs : problem.hardware) {
    for (SplitProblem::Design& design : designs) design.cycles = 0;
  }
  for (SplitProblem::Host& processor : problem.processors) {
    for (std::optional<Cycles>& cycles : processor.software) cycles = cycles ? std::optional<Cycles>(0) : std::nullopt;
  }
  const auto has_split = [&](std::int64_t steps) {
    return fastest_split(problem, static_cast<double>(steps) / kBudgetSteps, limits).has_value();
  };
  std::int64_t too_few = 0;
  std::int64_t enough = std::int64_t{1} << 30;
  if (!has_split(enough)) return std::nullopt;
  while (too_few + 1 < enough) {
    const std::int64_t middle = std::midpoint(too_few, enough);
    (has_split(middle) ? enough : too_few) = middle;
  }
  return static_cast<double>(enough) / kBudgetSteps;
}

}  // namespace fsim
