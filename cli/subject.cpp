#include "cli/subject.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/files.h"
#include "cli/predict_kernel.h"
#include "cli/predict_program.h"
#include "cli/warnings.h"
#include "model/text.h"
#include "report/report.h"

namespace fsim {
namespace {

// `keys` are separated by spaces.
std::string text_of(const Entry& config, const char* keys) {
  std::string text;
  for (const std::string& key : split(keys, ' ')) text += to_json_text(config[key]) + "\n";
  return text;
}

void report_program_settings(const RunOptions& options, const Entry& config, Language language, Warnings& warnings) {
  if (!options.program_arguments.empty()) {
    throw Error(ExitCode::BadConfig, "command-line", {},
                "the arguments after -- are for a whole CUDA program: sources with a main(), and no launch or args in "
                "the config");
  }
  for (const char* key : {"gpu", "link"}) {
    if (const Entry* unused = config.find(key))
      warnings.add("setting-unused", unused->where,
                   fmt::format("'{}' is for a whole program, but one kernel runs", key));
  }
  if (options.execution.check_races && language == Language::Hls)
    warnings.add("setting-unused", {}, "--check-races has no effect on HLS C++, which has no threads");
}

}  // namespace

const Target& Subject::target_for(const Entry& config, Warnings& warnings) {
  const std::string key = text_of(config, "device clock_ns clock_mhz tool memory count budget");
  auto known = targets_.find(key);
  if (known == targets_.end()) {
    Warnings own;
    Target target = read_target(config, dialect, data_folder() / "configs", own);
    known = targets_.try_emplace(key, std::move(target), std::move(own)).first;
  }
  add_all(warnings, known->second.second.all());
  return known->second.first;
}

std::unique_ptr<Subject> prepare(const RunOptions& options, const Entry& config, const Limits& limits,
                                 Warnings& warnings) {
  if (const Entry* unused = config.find("codesign"))
    warnings.add("setting-unused", unused->where, "only fsim codesign reads 'codesign'");
  for (const std::string& define : options.defines) {
    if (is_set_over(define, config))
      warnings.add("setting-unused", {},
                   fmt::format("-D{} has no effect, since --set or 'sweep' defines it too", define));
  }
  const CompileRequest request = compile_request(options, config);
  const bool one_kernel = options.one_kernel || config.find("launch") != nullptr || config.find("args") != nullptr;
  if (request.language == Language::Cuda && !one_kernel) {
    if (auto program = prepare_program(options, config, request, limits, warnings)) return program;
  }
  report_program_settings(options, config, request.language, warnings);
  return prepare_kernel(options, config, request, limits, warnings);
}

// What is recorded of HLS C++, and how an OpenCL range is cut up, depend on the tool.
std::string execution_key(const RunOptions& options, const Entry& config) {
  return text_of(config, "kernel include define launch args seed gpu limits") +
         (std::ranges::any_of(options.sources, is_cuda_source) ? "" : text_of(config, "device tool memory count"));
}

std::string json_of(const Evaluated& evaluated, const Subject& subject, const RunOptions& options, const Entry& config,
                    const Warnings& warnings, bool one_line) {
  const Provenance provenance{FSIM_VERSION, to_json_text(config), subject.source_hashes, options.program_arguments,
                              one_line};
  return evaluated.program ? json_report(*evaluated.program, *evaluated.target, warnings.all(), provenance)
                           : json_report(evaluated.prediction, *evaluated.target, warnings.all(), provenance);
}

}  // namespace fsim
