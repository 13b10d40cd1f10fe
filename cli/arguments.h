// The config's `args`: the data that a kernel starts with, and what becomes of its results.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/entry.h"
#include "frontend/execute.h"

namespace fsim {

struct Output {
  ArrayId array = kNone;
  std::optional<Entry> save;
  std::optional<Entry> expect;
  std::vector<Number> expected;
  double tolerance = 1e-5;
};

struct Data {
  Arguments arguments;
  std::vector<Output> outputs;
  std::vector<std::filesystem::path> inputs;  // the files that were read
};

// For a timing-only run, it fills only the buffers that the timing depends on, and gives no outputs.
Data read_arguments(const Entry& config, const Kernel& kernel, const Limits& limits, Warnings& warnings,
                    bool timing_only = false);

}  // namespace fsim
