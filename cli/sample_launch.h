// Finds a launch and arguments with which a kernel runs, for a config that works as it is printed.
#pragma once

#include <string>
#include <vector>

#include "cli/run.h"
#include "model/kernel.h"

namespace fsim {

struct SampleLaunch {
  struct Argument {
    std::string name;
    std::string value;  // in YAML
    std::string type;
  };
  std::string launch;  // in YAML; empty if the kernel takes none
  std::vector<Argument> arguments;
  std::string fault;  // of the first guess, if no guess runs
};

// Tries a few guesses, and takes the first that runs, with no warning if it can.
SampleLaunch find_sample_launch(const Kernel& kernel, const RunOptions& options);

}  // namespace fsim
