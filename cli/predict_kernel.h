// Predicts one kernel, whose launch and data the config gives.
#pragma once

#include "cli/subject.h"

namespace fsim {

std::unique_ptr<Subject> prepare_kernel(const RunOptions& options, const Entry& config, const CompileRequest& request,
                                        const Limits& limits, Warnings& warnings);

}  // namespace fsim
