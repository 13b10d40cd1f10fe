#include "cli/predict_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/outputs.h"
#include "cli/program_config.h"
#include "cli/program_design.h"
#include "cli/target_config.h"
#include "model/build.h"
#include "model/profile_hash.h"
#include "sim/simulation_cache.h"
#include "sim/trace/tracer.h"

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

const Profile& largest_launch(const KernelVariant& variant) {
  return std::ranges::max_element(
             variant.groups, {},
             [](const LaunchGroup& group) { return std::pair{volume(group.profile.launch.grid), group.launches}; })
      ->profile;
}

using Simulations = std::map<const Profile*, SimulationCache>;

Prediction predict_variant(const KernelVariant& variant, ProgramDesign& designs, const Target& target,
                           const Limits& limits, bool exact, Simulations& simulations, Tracer* tracer,
                           Warnings& warnings) {
  const Kernel& kernel = variant.kernel;
  const Profile& largest = largest_launch(variant);
  Warnings own;
  const Hardware hardware = build(kernel, largest, designs.of(kernel), target, limits, own);
  designs.note_built(hardware);
  LaunchSum sum(hardware);
  if (tracer != nullptr) tracer->begin_kernel(kernel, hardware, target);
  for (const auto& [profile, launches] : variant.groups) {
    Workload workload(kernel, hardware, profile, target, limits, own, tracer != nullptr);
    SimulationCache& cache = simulations.try_emplace(&profile, profile).first->second;
    sum.add(workload.totals(),
            tracer != nullptr ? tracer->simulate(profile, workload, limits, exact)
                              : cache.simulate(hardware, workload, target, limits, exact),
            launches);
  }
  for (const Diagnostic& warning : own.all())
    warnings.add(warning.id, warning.where, fmt::format("in '{}', {}", kernel.name, warning.text));

  const auto sampled =
      std::ranges::find_if(variant.groups, [](const LaunchGroup& group) { return group.profile.sampled; });
  Prediction prediction = summarise(kernel, sampled == variant.groups.end() ? largest : sampled->profile, target,
                                    hardware, sum.totals, sum.simulated);
  prediction.launches = sum.launches;
  if (tracer != nullptr) tracer->end_kernel(sum.totals, sum.simulated, prediction, limits);
  if (variant.sampled) {
    prediction.exact = false;
    prediction.assumptions.emplace_back(
        "All launches ran, but of those that did about the same only a sample was timed.");
  }
  if (auto note = note_on_aliases(kernel)) prediction.assumptions.push_back(std::move(*note));
  return prediction;
}

class ProgramSubject : public WholeProgram {
 public:
  // Returns whether the sources have a main().
  bool execute(const RunOptions& options, const Entry& config, const CompileRequest& sources, const Limits& limits,
               Warnings& warnings) {
    is_program = true;
    exact_ = options.execution.exact;
    // A mistake in the config should not wait for a long run.
    const auto check_settings = [&](const ProgramOutline& outline) {
      if (options.execution.timing_only) {
        throw Error(ExitCode::BadConfig, "command-line", {sources.source},
                    "--timing-only cannot run a whole program, whose host code reads the kernels' results; give one "
                    "kernel its launch and args in the config");
      }
      check_outputs(options, config, outline.source_hashes, {});
      source_hashes = outline.source_hashes;
      kernel_names_ = outline.kernel_names;
      dialect = outline.has_fcuda_tasks ? Dialect::Fcuda : Dialect::Cuda;
      Warnings given_later;
      const ProgramDesign designs(config, kernel_names_, given_later);
      read_link(config, target_for(config, warnings), data_folder() / "configs");
      for (const char* key : {"kernel", "seed"}) {
        if (const Entry* unused = config.find(key))
          warnings.add("setting-unused", unused->where,
                       fmt::format("'{}' is for one kernel with launch and args; the whole program runs", key));
      }
    };
    const ProgramRequest request{sources, options.program_arguments, read_gpu(config), options.execution,
                                 options.records};
    profile_ = run_program(request, limits, warnings, check_settings);
    if (profile_) execution_hash = hash_of(*profile_);
    return profile_.has_value();
  }

  [[nodiscard]] std::vector<Launched> kernels() const override {
    std::vector<Launched> all;
    all.reserve(profile_->variants.size());
    for (const KernelVariant& variant : profile_->variants)
      all.push_back({&variant.kernel, largest_launch(variant).launch});
    return all;
  }

  Evaluated evaluate(const Entry& config, Limits limits, Warnings& warnings) override {
    const Target& target = target_for(config, warnings);
    ProgramDesign designs(config, kernel_names_, warnings);
    std::vector<Prediction> variants;
    for (const KernelVariant& variant : profile_->variants) {
      limits.kernel = variant.kernel.locate(variant.kernel.position);
      variants.push_back(predict_variant(variant, designs, target, limits, exact_, simulations_, tracer, warnings));
    }
    designs.check_all_used(warnings);
    const std::optional<HostLink> link = read_link(config, target, data_folder() / "configs");
    const ProgramPrediction program = summarise_program(*profile_, variants, target, link);
    if (tracer != nullptr) tracer->end_program(*profile_, target, link);
    return {program.total, program, &target};
  }

  [[nodiscard]] const ProgramProfile& profile() const override { return *profile_; }

  ProgramPrediction evaluate_part(const std::vector<const KernelVariant*>& part, const Entry& config, Limits limits,
                                  Warnings& warnings) override {
    const Target& target = target_for(config, warnings);
    ProgramDesign designs(config, kernel_names_, warnings);
    ProgramProfile symbols;
    std::vector<Prediction> variants;
    for (const KernelVariant* variant : part) {
      limits.kernel = variant->kernel.locate(variant->kernel.position);
      variants.push_back(predict_variant(*variant, designs, target, limits, exact_, simulations_, tracer, warnings));
      symbols.variants.push_back({variant->symbol});
    }
    return summarise_program(symbols, variants, target, std::nullopt);
  }

 private:
  bool exact_ = false;
  std::vector<std::string> kernel_names_;
  std::optional<ProgramProfile> profile_;
  Simulations simulations_;
};

}  // namespace

std::unique_ptr<WholeProgram> prepare_program(const RunOptions& options, const Entry& config,
                                              const CompileRequest& sources, Limits limits, Warnings& warnings) {
  limits.kernel = {sources.source};
  auto subject = std::make_unique<ProgramSubject>();
  if (!subject->execute(options, config, sources, limits, warnings)) return nullptr;
  return subject;
}

}  // namespace fsim
