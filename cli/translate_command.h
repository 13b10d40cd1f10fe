// `fsim translate`: writes the chosen design as files for Vitis HLS.
#pragma once

#include <string>
#include <vector>

#include "cli/run.h"

namespace fsim {

struct TranslateOptions {
  std::string folder;
  bool systemc = false;
  std::vector<std::string> kernels;  // none: all
};

// Returns what goes to standard output.
std::string translate_design(RunOptions options, const TranslateOptions& asked, Warnings& warnings);

}  // namespace fsim
