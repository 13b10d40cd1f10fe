// What `fsim codesign` writes and prints of the systems that it has found.
#pragma once

#include <string>
#include <vector>

#include "cli/codesign_search.h"

namespace fsim {

// Those of every point.
std::vector<std::string> system_keys(const std::vector<CodesignKernel>& kernels);
// With these over its config, fsim codesign finds this system.
PointSettings settings_of(const System& system, const PointRunner& runner);
std::vector<std::string> assumptions_of(const std::vector<System::Placed>& kernels);

// A line of points.jsonl. `warnings` are those of the run.
std::string system_line(std::int64_t index, const System& system, const CodesignSearch::Setup& setup,
                        Warnings warnings);
std::string no_system_line(std::int64_t index, Pin all, const Diagnostic& why, const CodesignSearch::Setup& setup);

std::string codesign_text(const Findings& findings, const CodesignSearch::Setup& setup);

}  // namespace fsim
