#include "cli/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/opencl_config.h"
#include "cli/subject.h"
#include "cli/trace_file.h"
#include "model/text.h"
#include "report/report.h"
#include "sim/trace/tracer.h"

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

}  // namespace

bool is_set_over(const std::string& define, const Entry& config) {
  return config["define"][define.substr(0, define.find('='))].is_override();
}

CompileRequest compile_request(const RunOptions& options, const Entry& config) {
  check_sources(options.sources);
  CompileRequest request{
      options.sources.front(), options.include_dirs, {}, options.standard, data_folder() / "include"};
  request.language = language_of(options.sources);
  request.more_sources.assign(options.sources.begin() + 1, options.sources.end());
  for (const Entry& folder : config["include"].as_list()) request.include_dirs.push_back(folder.file().string());
  if (request.language == Language::Hls && !lower_case(config["tool"]["name"].text).starts_with("vivado"))
    request.defines.emplace_back("__VITIS_HLS__");
  for (const Entry& define : config["define"].members()) request.defines.push_back(define.key + "=" + define.word());
  std::ranges::copy_if(options.defines, std::back_inserter(request.defines),
                       [&](const std::string& define) { return !is_set_over(define, config); });
  const Entry* kernel = config.find("kernel");
  if (kernel != nullptr) request.kernel = kernel->word();
  request.kernel_setting =
      kernel != nullptr ? kernel->where : Location{config.where.file.empty() ? request.source : config.where.file};
  if (request.language == Language::OpenCl) describe_range(config, request);
  if (const Entry* nesting = config["limits"].find("nesting")) request.most_nesting = nesting->small_integer(32, 4096);
  request.edited_sources = options.edited_sources;
  return request;
}

Reports run(const RunOptions& options, Warnings& warnings) {
  const Entry config = load_config(options.config, options.overrides);
  if (const Entry* sweep = config.find("sweep"))
    warnings.add("setting-unused", sweep->where, "fsim run evaluates one design point; fsim sweep reads 'sweep'");
  const Limits limits = read_limits(config);
  const std::int64_t most_events = read_trace_limit(config);
  if (!options.trace.empty()) check_trace_file(options);
  const std::unique_ptr<Subject> subject = prepare(options, config, limits, warnings);
  std::optional<Tracer> tracer;
  if (!options.trace.empty()) subject->tracer = &tracer.emplace(most_events, limits, subject->is_program);
  const Evaluated found = subject->evaluate(config, limits, warnings);
  Reports reports{
      found.program ? text_report(*found.program, *found.target) : text_report(found.prediction, *found.target),
      json_of(found, *subject, options, config, warnings), found.prediction, *found.target};
  if (tracer) save_trace(tracer->finish(), options, *subject, reports);
  return reports;
}

}  // namespace fsim
