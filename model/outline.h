// Where each part of the Hardware stands in the Kernel: what is needed to print a design as code.
#pragma once

#include <span>
#include <vector>

#include "model/hardware.h"
#include "model/settings.h"
#include "model/staging.h"
#include "model/target.h"

namespace fsim {

// It points into its own kernel, so a copy is of no use.
struct Outline {
  struct Stage {
    std::span<const Node> nodes;
    bool flattened = false;     // `nodes` is one loop, which forms a pipeline with the thread loop inside it
    std::vector<Burst> bursts;  // of its last transfers; those before them are FCUDA's copies
  };
  Settings settings;
  std::vector<Stage> stages;         // as in the Hardware
  std::vector<int> pipelined_loops;  // of those inside a thread loop
};

// As build() in model/build.h, and fills an empty outline.
Hardware build(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
               const Limits& limits, Warnings& warnings, Outline& outline);

}  // namespace fsim
