// The search for a split, against trying every one.
#include "study/split.h"

#include <random>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

// Larger designs tend to be faster, as real ones are, so that few can be ruled out at once.
SplitProblem random_problem(unsigned seed, int kernels, int designs) {
  std::mt19937 random(seed);
  const auto up_to = [&](std::int64_t most) { return static_cast<std::int64_t>(random() % most); };
  const auto area = [&](std::int64_t size) {
    return Resources{up_to(6 * size), up_to(4 * size), (500 * size) + up_to(1000 * size), up_to(2000 * size)};
  };
  SplitProblem problem{.capacity = Resources{40, 30, 9000, 18000} * kernels};
  for (int kernel = 0; kernel < kernels; ++kernel) {
    const Cycles work = 1000 + up_to(100000);
    auto& own = problem.hardware.emplace_back();
    for (int size = 1; size <= designs; ++size) own.push_back({(work + up_to(work)) / size, area(size)});
  }
  for (int cores = 1; cores <= 4; ++cores) {
    SplitProblem::Host& host = problem.processors.emplace_back(area(cores));
    for (const auto& own : problem.hardware)
      host.software.push_back(up_to(5) == 0 ? std::nullopt : std::optional(own[0].cycles * (1 + up_to(8)) / cores));
  }
  return problem;
}

// Its time and the largest share of any resource, if it is allowed.
std::optional<std::pair<Cycles, double>> figures_of(const SplitProblem& problem, const Split& split) {
  Resources area = problem.processors[split.processor].area;
  Cycles cycles = 0;
  for (int kernel = 0; kernel < count_of(split.designs); ++kernel) {
    if (const int design = split.designs[kernel]; design != Split::kSoftware) {
      area += problem.hardware[kernel][design].area;
      cycles += problem.hardware[kernel][design].cycles;
    } else if (const auto software = problem.processors[split.processor].software[kernel]) {
      cycles += *software;
    } else {
      return std::nullopt;
    }
  }
  return std::pair{cycles, largest_share(area, problem.capacity)};
}

std::vector<std::pair<Cycles, double>> every_split(const SplitProblem& problem) {
  std::vector<std::pair<Cycles, double>> all;
  for (int number = 0;; ++number) {
    Split split{number};
    for (const auto& designs : problem.hardware) {
      split.designs.push_back((split.processor % (count_of(designs) + 1)) - 1);
      split.processor /= count_of(designs) + 1;
    }
    if (split.processor == count_of(problem.processors)) return all;
    if (const auto figures = figures_of(problem, split)) all.push_back(*figures);
  }
}

}  // namespace

TEST_CASE("the fastest split and the least budget are those of brute force") {
  const SplitProblem problem = random_problem(GENERATE(range(1U, 21U)), 4, 6);
  const auto all = every_split(problem);
  for (const double budget : {0.03125, 0.125, 0.25, 0.375, 0.5, 1.0}) {
    std::optional<Cycles> fastest;
    for (const auto& [cycles, share] : all) {
      if (share <= budget) fastest = std::min(fastest.value_or(cycles), cycles);
    }
    const std::optional<Split> found = fastest_split(problem, budget, {});
    REQUIRE(found.has_value() == fastest.has_value());
    if (!found) continue;
    CHECK(found->cycles == *fastest);
    CHECK(figures_of(problem, *found).value().first == *fastest);
    CHECK(figures_of(problem, *found).value().second <= budget);
  }
  const double smallest = std::ranges::min(all, {}, &std::pair<Cycles, double>::second).second;
  CHECK(least_budget(problem, {}).value() == Approx(smallest + (0.5 / kBudgetSteps)).margin(0.51 / kBudgetSteps));
}

TEST_CASE("with too many kernels for brute force, no change of two of them improves the split") {
  constexpr int kKernels = 20;
  constexpr int kDesigns = 10;
  const SplitProblem problem = random_problem(1, kKernels, kDesigns);
  const Split found = fastest_split(problem, 0.5, {}).value();
  REQUIRE(figures_of(problem, found).value().second <= 0.5);
  constexpr int kChanges = kKernels * (kDesigns + 1);
  int better = 0;
  for (int pair = 0; pair < kChanges * kChanges; ++pair) {
    Split other = found;
    for (const int change : {pair / kChanges, pair % kChanges})
      other.designs[change % kKernels] = (change / kKernels) - 1;
    const auto figures = figures_of(problem, other);
    better += figures && figures->second <= 0.5 && figures->first < found.cycles ? 1 : 0;
  }
  CHECK(better == 0);
}

}  // namespace fsim::test
