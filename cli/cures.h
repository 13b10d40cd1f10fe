// The changes that should cure a bottleneck.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/point_runner.h"

namespace fsim {

struct Cure {
  std::string what;
  PointSettings settings;
  std::map<std::string, std::string> edited_sources;  // whole texts, by file
};

// `prediction` is of that kernel alone.
std::vector<Cure> cures_for(const Subject& subject, const Kernel& kernel, const Prediction& prediction,
                            const Entry& config);

}  // namespace fsim
