// Times each kernel on every processor and at the hardware designs that promise most, and finds splits among those.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "cli/codesign_config.h"
#include "cli/kernel_journal.h"
#include "cli/study_commands.h"
#include "study/progress.h"
#include "study/split.h"

namespace fsim {

// A processor, and a place for every kernel.
struct System {
  struct Placed {
    const CodesignKernel* kernel = nullptr;
    std::optional<Choice> design;  // none in software
    const KernelTiming* timing = nullptr;
    Cycles handshakes = 0;

    [[nodiscard]] Cycles cycles() const { return timing->total.cycles + handshakes; }
  };
  Processor processor;
  std::int64_t scratchpad_kb = 0;
  Resources processor_area;
  std::vector<Placed> kernels;
  double budget = 0;  // that it was chosen for
  bool fits = true;   // if not, nothing does, and it is the smallest

  [[nodiscard]] Cycles cycles() const;
  [[nodiscard]] Resources area() const;
};

struct Findings {
  static constexpr int kTighterBudgets = 8;

  System best;
  std::optional<System> software;
  std::optional<System> hardware;
  std::vector<System> tighter;         // the best at smaller budgets, the largest first
  std::map<Pin, Diagnostic> failures;  // why `software` or `hardware` is missing
  std::int64_t designs_tried = 0;

  [[nodiscard]] std::vector<System::Placed> all_placed() const;
};

class CodesignSearch {
 public:
  struct Setup {
    const PointRunner& runner;
    WholeProgram& program;
    const Target& target;
    const CodesignSettings& settings;
    const std::vector<CodesignKernel>& kernels;
    const StudyOptions& study;
  };

  CodesignSearch(const Setup& setup, KernelJournal& journal);

  // Makes the timings that the journal lacks.
  Findings run();

 private:
  struct Candidate {
    SoftKernel software;
    Cycles handshakes = 0;
    std::vector<const KernelTiming*> on_processor;
    std::map<Choice, const KernelTiming*> designs;

    [[nodiscard]] std::vector<Choice> built() const;
  };
  using Measure = std::function<std::string(std::int64_t)>;

  std::vector<const KernelTiming*> timings(int kernel, const std::vector<PointSettings>& points,
                                           const Measure& measure);
  void time_software(int kernel);
  void try_designs(int kernel, const std::vector<Choice>& choices);
  void search_designs(int kernel);
  bool try_neighbours(const Findings& findings);
  // `all` takes the place of the kernels' own pins, unless it is Free.
  [[nodiscard]] Pin pin_of(int kernel, Pin all) const { return all == Pin::Free ? setup_.kernels[kernel].pin : all; }
  [[nodiscard]] SplitProblem problem(Pin all) const;
  [[nodiscard]] std::optional<double> least_budget(Pin all) const;
  [[nodiscard]] std::optional<System> fastest(double budget, Pin all) const;
  // Why there is no system.
  [[nodiscard]] Diagnostic failure(Pin all) const;
  [[nodiscard]] Findings find_systems() const;

  Setup setup_;
  KernelJournal& journal_;
  std::deque<Candidate> candidates_;       // by kernel
  std::vector<std::int64_t> scratchpads_;  // the sizes that some kernel needs, in KB
  std::optional<Progress> progress_;
};

}  // namespace fsim
