// `fsim view` and `fsim export`. Whatever needs Qt is left to fsim-view, which takes over the process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim {

struct ExportOptions {
  std::string trace;
  std::string to;
  std::optional<Cycles> from;
  std::optional<Cycles> until;
  std::vector<std::string> tracks;  // patterns
};

[[noreturn]] void view(const std::vector<std::string>& paths);

// For a picture it does not return.
void export_trace(const ExportOptions& options);

}  // namespace fsim
