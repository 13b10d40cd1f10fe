// `fsim run`: wires the stages together for one design point.
#pragma once

#include <string>
#include <vector>

#include "cli/entry.h"
#include "frontend/compile.h"
#include "frontend/execute.h"
#include "model/diagnostic.h"
#include "model/prediction.h"

namespace fsim {

struct LaunchRecord;

struct RunOptions {
  std::vector<std::string> sources;
  std::string config;
  std::vector<std::string> overrides;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::string standard = "c++17";
  std::string json;  // where the caller will write the JSON report
  ExecutionOptions execution;
  std::vector<std::string> program_arguments;
  std::map<std::string, std::string> edited_sources;  // texts that stand in for files; such a run saves nothing
  bool one_kernel = false;                            // even if the sources are a whole program
  std::string trace;                                  // where run() writes the trace
  std::vector<LaunchRecord>* records = nullptr;       // receives the largest launch of each kernel
};

struct Reports {
  std::string text;
  std::string json;
  Prediction prediction;
  Target target;
};

// Whether --set or a study's point has given another value to the macro of this -D option.
bool is_set_over(const std::string& define, const Entry& config);
CompileRequest compile_request(const RunOptions& options, const Entry& config);

Reports run(const RunOptions& options, Warnings& warnings);

}  // namespace fsim
