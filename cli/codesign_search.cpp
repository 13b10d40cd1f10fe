#include "cli/codesign_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "cli/config.h"
#include "study/workers.h"

namespace fsim {
namespace {

std::int64_t scratchpad_kb_for(std::int64_t bytes) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(ceil_div(bytes, 1024))));
}

Location place_of(const CodesignKernel& kernel) {
  const Kernel& first = kernel.variants.front()->kernel;
  return first.locate(first.position);
}

// One step along an axis. Lanes gain little without banks, so those also move together, and against the cores.
std::set<Choice> neighbours(const Grid& grid, const Choice& centre) {
  const auto step = [&](std::initializer_list<std::pair<const char*, int>> moves) {
    Choice made(grid.size());
    for (int axis = 0; axis < count_of(grid); ++axis) {
      for (const auto& [ending, by] : moves) made[axis] += grid[axis].key.ends_with(ending) ? by : 0;
    }
    return made;
  };
  std::vector<Choice> steps{step({{".unroll", 1}, {".partition", 1}}),
                            step({{".unroll", 1}, {".partition", 1}, {".cores", -1}})};
  for (int axis = 0; axis < count_of(grid); ++axis) steps.emplace_back(grid.size())[axis] = 1;
  std::set<Choice> found;
  for (const Choice& one : steps) {
    for (const int sign : {-1, 1}) {
      Choice choice = centre;
      for (int axis = 0; axis < count_of(grid); ++axis)
        choice[axis] = std::clamp(choice[axis] + (sign * one[axis]), 0, count_of(grid[axis].values) - 1);
      found.insert(std::move(choice));
    }
  }
  return found;
}

}  // namespace

Cycles System::cycles() const {
  Cycles sum = 0;
  for (const Placed& placed : kernels) sum += placed.cycles();
  return sum;
}

Resources System::area() const {
  Resources sum = processor_area;
  for (const Placed& placed : kernels) sum += placed.timing->area();
  return sum;
}

std::vector<System::Placed> Findings::all_placed() const {
  std::vector<System::Placed> all;
  const auto add = [&](const System& system) { all.insert(all.end(), system.kernels.begin(), system.kernels.end()); };
  add(best);
  if (software) add(*software);
  if (hardware) add(*hardware);
  std::ranges::for_each(tighter, add);
  return all;
}

std::vector<Choice> CodesignSearch::Candidate::built() const {
  std::vector<Choice> choices;
  for (const auto& [choice, timing] : designs) {
    if (!timing->error) choices.push_back(choice);
  }
  return choices;
}

CodesignSearch::CodesignSearch(const Setup& setup, KernelJournal& journal) : setup_(setup), journal_(journal) {
  const SoftCore& core = setup.settings.core;
  std::set<std::int64_t> sizes{scratchpad_kb_for(core.stack_bytes)};
  for (const CodesignKernel& kernel : setup.kernels) {
    Limits limits = read_limits(setup.runner.config());
    limits.kernel = place_of(kernel);
    Candidate& candidate = candidates_.emplace_back(SoftKernel(kernel.variants, core, setup.target, limits));
    sizes.insert(scratchpad_kb_for(candidate.software.scratchpad_bytes()));
    for (const KernelVariant* variant : kernel.variants) {
      for (const LaunchGroup& group : variant->groups)
        candidate.handshakes += group.launches * handshake_cycles(variant->kernel, core);
    }
  }
  scratchpads_.assign(sizes.begin(), sizes.end());
}

std::vector<const KernelTiming*> CodesignSearch::timings(int kernel, const std::vector<PointSettings>& points,
                                                         const Measure& measure) {
  const std::string& name = setup_.kernels[kernel].name;
  std::vector<std::int64_t> missing;
  for (int point = 0; point < count_of(points); ++point) {
    if (journal_.find(name, points[point]) == nullptr) {
      missing.push_back(point);
    } else {
      progress_->advance();
    }
  }
  const auto work = [&](std::int64_t job) {
    try {
      return measure(missing[job]);
    } catch (const Error& error) {
      return failure_line(name, points[missing[job]], error);
    }
  };
  const auto take = [&](std::int64_t job, const std::optional<std::string>& line) {
    if (!line) {
      throw Error(ExitCode::Internal, "internal", place_of(setup_.kernels[kernel]),
                  fmt::format("the process that timed '{}' with {} was killed or crashed", name,
                              as_options(points[missing[job]])));
    }
    journal_.add(*line);
    progress_->advance();
  };
  run_jobs(std::ssize(missing), setup_.study.workers > 0 ? setup_.study.workers : available_cores(), work, take);
  std::vector<const KernelTiming*> found(points.size());
  std::ranges::transform(points, found.begin(), [&](const PointSettings& point) { return journal_.find(name, point); });
  return found;
}

void CodesignSearch::time_software(int kernel) {
  const std::vector<Processor>& processors = setup_.settings.processors;
  std::vector<PointSettings> points(processors.size());
  std::ranges::transform(processors, points.begin(), [](const Processor& one) { return settings_of(one); });
  candidates_[kernel].on_processor = timings(kernel, points, [&](std::int64_t point) {
    Limits limits = read_limits(setup_.runner.config());
    limits.kernel = place_of(setup_.kernels[kernel]);
    auto [prediction, cache] =
        candidates_[kernel].software.predict(processors[point], limits, setup_.runner.options().execution.exact);
    return timing_line(setup_.kernels[kernel].name, points[point], {prediction, {prediction}}, &cache, setup_.target,
                       {});
  });
}

void CodesignSearch::try_designs(int kernel, const std::vector<Choice>& choices) {
  const CodesignKernel& described = setup_.kernels[kernel];
  std::vector<PointSettings> points(choices.size());
  std::ranges::transform(choices, points.begin(), [&](const Choice& one) { return settings_of(described.grid, one); });
  const std::vector<const KernelTiming*> found = timings(kernel, points, [&](std::int64_t point) {
    const Entry config = setup_.runner.config_with(points[point]);
    Warnings warnings;
    const ProgramPrediction prediction =
        setup_.program.evaluate_part(described.variants, config, read_limits(config), warnings);
    return timing_line(described.name, points[point], prediction, nullptr, setup_.target, warnings);
  });
  for (int point = 0; point < count_of(choices); ++point) candidates_[kernel].designs[choices[point]] = found[point];
}

void CodesignSearch::search_designs(int kernel) {
  search_grid(setup_.kernels[kernel].grid, setup_.kernels[kernel].evaluations, [&](const std::vector<Choice>& choices) {
    try_designs(kernel, choices);
    std::vector<std::optional<Outcome>> outcomes(choices.size());
    for (int index = 0; index < count_of(choices); ++index) {
      const KernelTiming& timing = *candidates_[kernel].designs.at(choices[index]);
      if (timing.error) continue;
      outcomes[index] = {static_cast<double>(timing.total.cycles) * setup_.target.clock_ns / 1e9,
                         largest_share(timing.area(), *setup_.target.part.capacity) /
                             std::max(setup_.target.budget, 1 / kBudgetSteps)};
    }
    return outcomes;
  });
}

// A kernel's own search does not know how much room the others leave it. Returns whether there were any to try.
bool CodesignSearch::try_neighbours(const Findings& findings) {
  std::vector<std::set<Choice>> untried(candidates_.size());
  for (const System::Placed& placed : findings.all_placed()) {
    if (placed.design)
      untried[placed.kernel - setup_.kernels.data()].merge(neighbours(placed.kernel->grid, *placed.design));
  }
  std::int64_t count = 0;
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
    std::erase_if(untried[kernel], [&](const Choice& choice) { return candidates_[kernel].designs.contains(choice); });
    count += std::ssize(untried[kernel]);
  }
  progress_.emplace(0, count, !setup_.study.quiet);
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel)
    try_designs(kernel, {untried[kernel].begin(), untried[kernel].end()});
  return count > 0;
}

Findings CodesignSearch::run() {
  constexpr int kMostRounds = 16;
  std::int64_t planned = 0;
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel)
    planned += std::ssize(setup_.settings.processors) + setup_.kernels[kernel].evaluations;
  progress_.emplace(0, planned, !setup_.study.quiet);
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
    time_software(kernel);
    search_designs(kernel);
  }
  Findings findings = find_systems();
  for (int round = 0; round < kMostRounds && try_neighbours(findings); ++round) findings = find_systems();
  progress_.reset();
  return findings;
}

// Each processor comes with each size of scratchpad, and runs the kernels that fit in it.
SplitProblem CodesignSearch::problem(Pin all) const {
  SplitProblem made{.capacity = *setup_.target.part.capacity};
  const CodesignSettings& settings = setup_.settings;
  for (int processor = 0; processor < count_of(settings.processors); ++processor) {
    for (const std::int64_t scratchpad_kb : scratchpads_) {
      SplitProblem::Host& host = made.processors.emplace_back(
          processor_area(settings.processors[processor], scratchpad_kb, settings.core, setup_.target.part.family));
      for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
        const KernelTiming& timing = *candidates_[kernel].on_processor[processor];
        const bool may = pin_of(kernel, all) != Pin::Hardware && !timing.error &&
                         candidates_[kernel].software.scratchpad_bytes() <= scratchpad_kb << 10;
        host.software.push_back(may ? std::optional(timing.total.cycles) : std::nullopt);
      }
    }
  }
  made.hardware.resize(candidates_.size());
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
    const Candidate& candidate = candidates_[kernel];
    if (pin_of(kernel, all) == Pin::Software) continue;
    for (const Choice& choice : candidate.built()) {
      const KernelTiming& timing = *candidate.designs.at(choice);
      made.hardware[kernel].push_back({timing.total.cycles + candidate.handshakes, timing.area()});
    }
  }
  return made;
}

std::optional<double> CodesignSearch::least_budget(Pin all) const {
  return fsim::least_budget(problem(all), read_limits(setup_.runner.config()));
}

std::optional<System> CodesignSearch::fastest(double budget, Pin all) const {
  const SplitProblem posed = problem(all);
  const Limits limits = read_limits(setup_.runner.config());
  std::optional<Split> split = fastest_split(posed, budget, limits);
  const bool fits = split.has_value();
  if (const std::optional<double> least = fits ? std::nullopt : least_budget(all))
    split = fastest_split(posed, *least, limits);
  if (!split) return std::nullopt;
  const auto [processor, scratchpad] = std::div(split->processor, count_of(scratchpads_));
  System system{setup_.settings.processors[processor],
                scratchpads_[scratchpad],
                posed.processors[split->processor].area,
                {},
                budget,
                fits};
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
    const Candidate& candidate = candidates_[kernel];
    if (split->designs[kernel] == Split::kSoftware) {
      system.kernels.push_back({&setup_.kernels[kernel], std::nullopt, candidate.on_processor[processor]});
    } else {
      const Choice choice = candidate.built()[split->designs[kernel]];
      system.kernels.push_back({&setup_.kernels[kernel], choice, candidate.designs.at(choice), candidate.handshakes});
    }
  }
  return system;
}

// The tighter budgets fall by equal factors, to the least that holds a system.
Findings CodesignSearch::find_systems() const {
  const double budget = setup_.target.budget;
  const std::optional<System> best = fastest(budget, Pin::Free);
  if (!best) throw Error(ExitCode::BadConfig, {failure(Pin::Free)});
  Findings findings{*best, fastest(budget, Pin::Software), fastest(budget, Pin::Hardware)};
  if (!findings.software) findings.failures[Pin::Software] = failure(Pin::Software);
  if (!findings.hardware) findings.failures[Pin::Hardware] = failure(Pin::Hardware);
  const double least = *least_budget(Pin::Free);
  for (int step = Findings::kTighterBudgets - 1; step >= 0; --step) {
    const double share = least * std::pow(budget / least, static_cast<double>(step) / Findings::kTighterBudgets);
    const double tighter = std::round(share * kBudgetSteps) / kBudgetSteps;
    findings.tighter.push_back(least < budget ? *fastest(std::min(tighter, budget), Pin::Free) : *best);
  }
  for (const Candidate& candidate : candidates_) findings.designs_tried += std::ssize(candidate.designs);
  return findings;
}

Diagnostic CodesignSearch::failure(Pin all) const {
  for (int kernel = 0; kernel < count_of(candidates_); ++kernel) {
    const Candidate& candidate = candidates_[kernel];
    if (pin_of(kernel, all) != Pin::Hardware || !candidate.built().empty()) continue;
    Diagnostic first = *candidate.designs.begin()->second->error;
    first.text =
        fmt::format("no design of '{}' can be built; of the first: {}", setup_.kernels[kernel].name, first.text);
    return first;
  }
  return {"bad-value", Severity::Error, setup_.runner.config()["device"].where,
          "the chip has none of a resource that the design needs"};
}

}  // namespace fsim
