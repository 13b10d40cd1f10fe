#include "cli/predict_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/program_config.h"
#include "cli/program_design.h"
#include "cli/target_config.h"
#include "model/build.h"
#include "report/report.h"
#include "sim/simulate.h"

namespace fsim {
namespace {

std::optional<std::string> note_on_aliases(const Kernel& kernel) {
  std::set<std::string> names;
  for (const Array& array : kernel.arrays) {
    if (array.role == Array::Role::Heap)
      return fmt::format("'{}' follows pointers that it reads from memory, through the port of 'indirect'.",
                         kernel.name);
    if (array.alias != kNone) names.insert({array.name, kernel.arrays[array.alias].name});
  }
  if (names.empty()) return std::nullopt;
  return fmt::format(
      "In '{}', {} point into the same buffer. Their bursts keep their order, but their single accesses need not.",
      kernel.name, fmt::join(names, " and "));
}

Prediction predict_variant(const KernelVariant& variant, ProgramDesign& designs, const Target& target,
                           const Limits& limits, bool exact, Warnings& warnings) {
  const Kernel& kernel = variant.kernel;
  const Profile& largest = std::ranges::max_element(variant.groups, {}, [](const LaunchGroup& group) {
                             return std::pair{volume(group.profile.launch.grid), group.launches};
                           })->profile;
  Warnings own;
  const Hardware hardware = build(kernel, largest, designs.of(kernel), target, limits, own);
  designs.note_built(hardware);
  LaunchSum sum(hardware);
  for (const auto& [profile, launches] : variant.groups) {
    Workload workload(kernel, hardware, profile, target, limits, own);
    sum.add(workload.totals(), simulate(hardware, profile, workload, target, limits, exact), launches);
  }
  for (const Diagnostic& warning : own.all())
    warnings.add(warning.id, warning.where, fmt::format("in '{}', {}", kernel.name, warning.text));

  const auto sampled =
      std::ranges::find_if(variant.groups, [](const LaunchGroup& group) { return group.profile.sampled; });
  Prediction prediction = summarise(kernel, sampled == variant.groups.end() ? largest : sampled->profile, target,
                                    hardware, sum.totals, sum.simulated);
  prediction.launches = sum.launches;
  if (variant.sampled) {
    prediction.exact = false;
    prediction.assumptions.emplace_back(
        "All launches ran, but of those that did about the same only a sample was timed.");
  }
  if (auto note = note_on_aliases(kernel)) prediction.assumptions.push_back(std::move(*note));
  return prediction;
}

void check_report_file(const RunOptions& options, const ProgramOutline& outline) {
  if (options.json.empty() || options.json == "-") return;
  std::vector<std::string> taken = options.program_arguments;
  taken.push_back(options.config);
  for (const auto& [source, hash] : outline.source_hashes) taken.push_back(source);
  if (std::ranges::none_of(taken,
                           [&](const std::string& file) { return !file.empty() && same_file(options.json, file); }))
    return;
  throw Error(ExitCode::BadConfig, "cannot-write", {},
              fmt::format("writing '{}' would overwrite another file of this run", options.json));
}

}  // namespace

std::optional<Reports> predict_program(const RunOptions& options, const Entry& config, const CompileRequest& sources,
                                       Limits limits, Warnings& warnings) {
  const std::filesystem::path configs = data_folder() / "configs";
  limits.kernel = {sources.source};
  ProgramOutline outline;
  std::optional<ProgramDesign> designs;
  Target target;
  std::optional<HostLink> link;
  const auto read_settings = [&](const ProgramOutline& found) {
    outline = found;
    check_report_file(options, outline);
    designs.emplace(config, outline.kernel_names, warnings);
    target = read_target(config, outline.has_fcuda_tasks ? Dialect::Fcuda : Dialect::Cuda, configs, warnings);
    link = read_link(config, target, configs);
    for (const char* key : {"kernel", "seed"}) {
      if (const Entry* unused = config.find(key))
        warnings.add("setting-unused", unused->where,
                     fmt::format("'{}' is for one kernel with launch and args; the whole program runs", key));
    }
  };
  const std::optional<ProgramProfile> profile = run_program(
      {sources, options.program_arguments, read_gpu(config), options.execution}, limits, warnings, read_settings);
  if (!profile) return std::nullopt;

  std::vector<Prediction> variants;
  for (const KernelVariant& variant : profile->variants) {
    limits.kernel = variant.kernel.locate(variant.kernel.position);
    variants.push_back(predict_variant(variant, *designs, target, limits, options.execution.exact, warnings));
  }
  designs->check_all_used(warnings);
  const ProgramPrediction program = summarise_program(*profile, variants, target, link);
  const Provenance provenance{FSIM_VERSION, to_json_text(config), outline.source_hashes, options.program_arguments};
  return Reports{text_report(program, target), json_report(program, target, warnings.all(), provenance), program.total,
                 target};
}

}  // namespace fsim
