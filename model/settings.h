// The design as it applies to one kernel: the config's keys over the pragmas over the defaults, with names resolved.
#pragma once

#include <vector>

#include "model/design.h"
#include "model/kernel.h"
#include "model/limits.h"
#include "model/profile.h"

namespace fsim {

struct Settings {
  int cores = 1;
  int lanes = 1;
  std::vector<int> task_lanes;  // by FCUDA task
  LoopOrder order = LoopOrder::Threads;
  bool ping_pong = false;
  bool has_transfers = true;        // or else load-store units, which stand in the pipelines
  Kernel kernel;                    // with its loops unrolled
  std::vector<LoopSettings> loops;  // by loop of that kernel
};

// `name` is a label, or `file.cu:42`.
bool is_named(const Kernel& kernel, const Loop& loop, const std::string& name);
// The config's settings, by loop. Fails on a name that is no loop's.
std::vector<LoopSettings> match_loops(const Kernel& kernel, const Design& design);

// Fails on a launch that FCUDA's hardware for this kernel could not run.
void check_fcuda_launch(const Kernel& kernel, const Launch& launch);

// Fails on a name that the kernel does not have and on a design that cannot be built; warns of what has no effect.
Settings resolve_settings(const Kernel& kernel, const Launch& launch, const Design& design, const Limits& limits,
                          Warnings& warnings);

}  // namespace fsim
