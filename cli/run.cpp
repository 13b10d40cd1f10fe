#include "cli/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/opencl_config.h"
#include "cli/predict_kernel.h"
#include "cli/predict_program.h"
#include "cli/target_config.h"
#include "model/text.h"
#include "report/report.h"

namespace fsim {
namespace {

Language language_of(const std::vector<std::string>& sources) {
  const auto ends_in = [](const std::string& source, const char* endings) {
    const std::vector<std::string> all = split(endings, ' ');
    return std::ranges::find(all, lower_case(std::filesystem::path(source).extension().string())) != all.end();
  };
  for (const std::string& source : sources) {
    if (ends_in(source, ".cpp .cc .cxx .c++ .c")) continue;
    if (ends_in(source, ".cl")) {
      if (sources.size() == 1) return Language::OpenCl;
      throw Error(ExitCode::BadConfig, "command-line", {source},
                  "fsim takes an OpenCL source alone, without host code");
    }
    if (!ends_in(source, ".cu .cuh")) {
      throw Error(ExitCode::BadConfig, "command-line", {source},
                  "fsim reads CUDA (.cu), OpenCL C (.cl) and Vitis HLS (.cpp, .cc or .c) sources");
    }
  }
  return std::ranges::any_of(sources, is_cuda_source) ? Language::Cuda : Language::Hls;
}

void check_sources(const std::vector<std::string>& sources) {
  for (auto source = sources.begin(); source != sources.end(); ++source) {
    if (std::any_of(sources.begin(), source, [&](const std::string& other) { return same_file(*source, other); }))
      throw Error(ExitCode::BadConfig, "command-line", {*source}, "this source is given twice");
  }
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

CompileRequest compile_request(const RunOptions& options, const Entry& config) {
  check_sources(options.sources);
  CompileRequest request{
      options.sources.front(), options.include_dirs, {}, options.standard, data_folder() / "include"};
  request.language = language_of(options.sources);
  request.more_sources.assign(options.sources.begin() + 1, options.sources.end());
  for (const Entry& folder : config["include"].as_list()) request.include_dirs.push_back(folder.file().string());
  for (const Entry& define : config["define"].members()) request.defines.push_back(define.key + "=" + define.word());
  std::ranges::copy(options.defines, std::back_inserter(request.defines));
  const Entry* kernel = config.find("kernel");
  if (kernel != nullptr) request.kernel = kernel->word();
  request.kernel_setting =
      kernel != nullptr ? kernel->where : Location{config.where.file.empty() ? request.source : config.where.file};
  if (request.language == Language::OpenCl) describe_range(config, request);
  return request;
}

Reports run(const RunOptions& options, Warnings& warnings) {
  const Entry config = load_config(options.config, options.overrides, warnings);
  Limits limits = read_limits(config);
  const CompileRequest request = compile_request(options, config);
  const bool one_kernel = options.one_kernel || config.find("launch") != nullptr || config.find("args") != nullptr;
  if (request.language == Language::Cuda && !one_kernel) {
    if (std::optional<Reports> reports = predict_program(options, config, request, limits, warnings)) return *reports;
  }
  report_program_settings(options, config, request.language, warnings);
  const Compiled compiled = compile(request, warnings);
  const Kernel& kernel = compiled.kernel;
  limits.kernel = kernel.locate(kernel.position);
  const Target target = read_target(config, dialect_of(kernel), data_folder() / "configs", warnings);
  const Design design = read_design(config, kernel.name, compiled.kernel_names, warnings);
  const Prediction prediction = predict_kernel({options, config, compiled, target, design, limits, warnings});
  return {text_report(prediction, target),
          json_report(prediction, target, warnings.all(), {FSIM_VERSION, to_json_text(config), compiled.source_hashes}),
          prediction, target};
}

}  // namespace fsim
