// `fsim init`: a commented config for the sources.
#pragma once

#include <string>

#include "cli/run.h"

namespace fsim {

std::string initial_config(RunOptions options, Warnings& warnings);

}  // namespace fsim
