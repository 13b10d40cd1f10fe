// Chooses a processor, and for each kernel software or one of its hardware designs, so that the program takes the least
// time within the chip's resources. Kernels run one after another, so times add up as areas do.
#pragma once

#include <optional>
#include <vector>

#include "model/limits.h"
#include "model/target.h"

namespace fsim {

struct SplitProblem {
  struct Design {
    Cycles cycles = 0;
    Resources area;
  };
  struct Host {
    Resources area;
    std::vector<std::optional<Cycles>> software;  // by kernel; none if it cannot run there
  };
  std::vector<Host> processors;
  std::vector<std::vector<Design>> hardware;  // by kernel
  Resources capacity;
};

struct Split {
  static constexpr int kSoftware = -1;
  int processor = 0;
  std::vector<int> designs;  // by kernel: an index into its hardware, or kSoftware
  Cycles cycles = 0;
};

// Budgets that are found here are multiples of one over this.
constexpr double kBudgetSteps = 1e4;

// The exact optimum, by branch and bound; of equally fast ones, that with the smallest processor. `budget` is a share
// of each resource.
std::optional<Split> fastest_split(const SplitProblem& problem, double budget, const Limits& limits);
// The least at which there is a split, which may be over 1.
std::optional<double> least_budget(SplitProblem problem, const Limits& limits);

// The largest share of any resource.
double largest_share(const Resources& area, const Resources& capacity);

}  // namespace fsim
