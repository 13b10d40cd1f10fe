// The Prediction: the figures of one run, as the reports print them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/causes.h"
#include "model/hardware.h"
#include "model/profile.h"
#include "model/simulated.h"
#include "model/target.h"
#include "model/totals.h"

namespace fsim {

struct Prediction {
  struct Conflicts {
    std::int64_t accesses = 0;
    Cycles stall_cycles = 0;
  };
  struct TaskRow {
    std::string name;
    TaskKind kind = TaskKind::Compute;
    std::int64_t calls = 0;
    Cycles busy_cycles = 0;
    Cycles stall_cycles = 0;
    double dsp_busy = 0;
  };
  struct LoopRow {
    std::string label;
    Location where;
    std::string task;
    bool pipelined = false;
    double trip = 0;
    int ii = 0;
    double depth = 0;
    double cycles = 0;
    Cycles total_cycles = 0;
    Limit limit;
    bool innermost = true;
  };
  struct ArrayRow {
    struct Line {
      Location where;
      Conflicts conflicts;
    };
    std::string name;
    std::int64_t banks = 1;
    std::string layout;
    bool doubled = false;
    std::int64_t bram18k = 0;  // of all cores
    Conflicts conflicts;
    std::vector<Line> lines;
  };
  struct PortRow {
    std::string name;
    std::vector<std::string> buffers;
    int bits = 0;
    std::int64_t read_bytes = 0;
    std::int64_t written_bytes = 0;
    std::int64_t bursts = 0;
    double busy = 0;
  };
  struct Bottleneck {
    std::string kind;
    std::string text;
  };

  std::string kernel;
  std::int64_t launches = 1;
  Cycles cycles = 0;
  double seconds = 0;
  bool exact = true;
  int cores = 1;
  bool has_threads = true;
  int lanes = 1;
  Resources resources;
  Resources unreported;
  std::optional<bool> fits;
  Conflicts conflicts;
  Bottleneck bottleneck;
  CyclesByCause causes;
  std::vector<TaskRow> tasks;
  std::vector<LoopRow> loops;
  std::vector<ArrayRow> arrays;
  std::vector<PortRow> ports;
  std::vector<std::string> assumptions;
};

// Unknown for a chip with no entry.
std::optional<bool> fits(Resources resources, const Resources& unreported, const Target& target);

Prediction summarise(const Kernel& kernel, const Profile& profile, const Target& target, const Hardware& hardware,
                     const Totals& totals, const Simulated& simulated);

}  // namespace fsim
