// Predicts a whole program, whose host code gives the launches and the data.
#pragma once

#include "cli/subject.h"

namespace fsim {

// Null if the sources have no main().
std::unique_ptr<Subject> prepare_program(const RunOptions& options, const Entry& config, const CompileRequest& sources,
                                         Limits limits, Warnings& warnings);

}  // namespace fsim
