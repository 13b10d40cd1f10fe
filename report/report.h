// The reports of one run: JSON for scripts, and a screen of text for people.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/program_prediction.h"

namespace fsim {

struct Provenance {
  std::string version;
  std::string config;  // as JSON, with `--set` applied
  std::map<std::string, std::string> sources;
  std::vector<std::string> arguments;  // of a whole program
  bool one_line = false;
};

// Equal inputs give equal bytes.
std::string json_report(const Prediction& prediction, const Target& target, const std::vector<Diagnostic>& diagnostics,
                        const Provenance& provenance);
std::string json_report(const ProgramPrediction& program, const Target& target,
                        const std::vector<Diagnostic>& diagnostics, const Provenance& provenance);

std::string text_report(const Prediction& prediction, const Target& target);
std::string text_report(const ProgramPrediction& program, const Target& target);

}  // namespace fsim
