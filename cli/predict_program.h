// Predicts a whole program, whose host code gives the launches and the data.
#pragma once

#include <optional>

#include "cli/entry.h"
#include "cli/run.h"
#include "frontend/compile.h"

namespace fsim {

// None if the sources have no main().
std::optional<Reports> predict_program(const RunOptions& options, const Entry& config, const CompileRequest& sources,
                                       Limits limits, Warnings& warnings);

}  // namespace fsim
