// Predicts one kernel, whose launch and data the config gives.
#pragma once

#include "cli/entry.h"
#include "cli/run.h"
#include "frontend/compile.h"
#include "model/limits.h"

namespace fsim {

struct Job {
  const RunOptions& options;
  const Entry& config;
  const Compiled& compiled;
  const Target& target;
  const Design& design;
  const Limits& limits;
  Warnings& warnings;
};

Prediction predict_kernel(const Job& job);

}  // namespace fsim
