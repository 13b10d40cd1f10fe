#include "cli/predict_kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments.h"
#include "cli/config.h"
#include "cli/opencl_config.h"
#include "cli/outputs.h"
#include "model/build.h"
#include "model/hls/build.h"
#include "model/hls/interfaces.h"
#include "model/hls/memories.h"
#include "model/launch_record.h"
#include "model/rewrite.h"
#include "model/settings.h"
#include "sim/simulate_hls.h"
#include "sim/simulation_cache.h"
#include "sim/trace/tracer.h"

namespace fsim {
namespace {

void check_shared_bytes(const Entry& config, const Kernel& kernel, const Launch& launch, Warnings& warnings) {
  const auto dynamic = std::ranges::find_if(
      kernel.arrays, [](const Array& array) { return array.space == Space::Shared && array.dims.empty(); });
  if (dynamic == kernel.arrays.end() && launch.shared_bytes > 0) {
    warnings.add("setting-unused", config["launch"]["shared_bytes"].where,
                 "shared_bytes has no effect: the kernel has no extern __shared__ array");
  } else if (dynamic != kernel.arrays.end() && launch.shared_bytes == 0) {
    throw Error(ExitCode::BadConfig, "missing-key", config["launch"].where,
                fmt::format("launch needs shared_bytes, the size of the extern __shared__ array '{}'", dynamic->name));
  }
}

// What is needed only until the kernel has been executed.
struct Job {
  const RunOptions& options;
  const Entry& config;
  const Target& target;
  const Limits& limits;
  Warnings& warnings;
};

class KernelSubject : public Subject {
 public:
  KernelSubject(const RunOptions& options, const Entry& config, Compiled compiled, Limits limits, Warnings& warnings)
      : compiled_(std::move(compiled)), kernel_(compiled_.kernel), exact_(options.execution.exact) {
    dialect = dialect_of(kernel_);
    source_hashes = compiled_.source_hashes;
    limits.kernel = kernel_.locate(kernel_.position);
    const Job job{options, config, target_for(config, warnings), limits, warnings};
    // A mistake in the design should not wait for a long execution.
    Warnings given_later;
    read_design(config, kernel_.name, compiled_.kernel_names, given_later);
    if (kernel_.opencl) {
      execute_opencl(job);
    } else if (kernel_.is_hls()) {
      execute_sequential(job);
    } else {
      execute_threads(job, read_launch(config));
    }
    if (options.execution.timing_only)
      assumptions_.emplace_back("Only what the timing depends on was executed; results were not computed.");
  }

  [[nodiscard]] std::vector<Launched> kernels() const override { return {{&kernel_, profile_.launch}}; }

  Evaluated evaluate(const Entry& config, Limits limits, Warnings& warnings) override {
    limits.kernel = kernel_.locate(kernel_.position);
    const Target& target = target_for(config, warnings);
    const Design design = read_design(config, kernel_.name, compiled_.kernel_names, warnings);
    warn_of_hidden_keys(config, {kernel_.name}, warnings);
    Prediction prediction = kernel_.is_hls() ? predict_hls(design, target, limits, warnings)
                                             : predict_threads(design, target, limits, warnings);
    std::ranges::copy(assumptions_, std::back_inserter(prediction.assumptions));
    return {std::move(prediction), std::nullopt, &target};
  }

 private:
  template <typename Execute>
  void execute_with_data(const Job& job, const Execute& execute) {
    Data data = read_arguments(job.config, kernel_, job.limits, job.warnings, job.options.execution.timing_only);
    if (!job.options.edited_sources.empty()) {
      for (Output& output : data.outputs) output.save.reset();
    }
    check_outputs(job.options, job.config, source_hashes, data);
    data_files = data.inputs;
    const std::vector<Bytes> before = job.options.records == nullptr ? std::vector<Bytes>{} : data.arguments.buffers;
    profile_ = execute(data.arguments);
    save_and_check(data, kernel_);
    if (job.options.records == nullptr) return;
    LaunchRecord& record = job.options.records->emplace_back(kernel_, profile_, data.arguments.scalars);
    for (ArrayId array = 0; array < count_of(before); ++array)
      record.buffers.push_back({before[array], std::move(data.arguments.buffers[array])});
  }

  void execute_threads(const Job& job, const Launch& launch) {
    kernel_ = specialise(kernel_, launch.block);
    check_shared_bytes(job.config, kernel_, launch, job.warnings);
    check_fcuda_launch(kernel_, launch);
    execute_with_data(job, [&](Arguments& arguments) {
      return execute(kernel_, launch, arguments, job.limits, job.options.execution, job.warnings);
    });
  }

  [[nodiscard]] bool checks_streams(const Target& target) const {
    return target.count == CountMode::Report && has_own_streams(kernel_, target.tool.habits);
  }

  void execute_sequential(const Job& job) {
    const Target& target = job.target;
    if (const Entry* launch = job.config.find("launch"); launch != nullptr && !kernel_.opencl)
      job.warnings.add("setting-unused", launch->where, "launch has no effect on HLS C++");
    Recording recording{target.count == CountMode::Executed || checks_streams(target),
                        off_chip_arrays(kernel_, target.tool), streamed_arrays(kernel_, target.tool.habits),
                        job.options.execution.timing_only};
    if (target.memory == MemoryMode::Ideal) recording.addresses.assign(kernel_.arrays.size(), false);
    execute_with_data(job, [&](Arguments& arguments) {
      return execute_hls(kernel_, arguments, recording, job.limits, job.warnings);
    });
  }

  void execute_opencl(const Job& job) {
    kernel_ = size_local_arguments(job.config, kernel_);
    const Range range = read_range(job.config, kernel_, job.target.tool, job.warnings);
    if (range.assumption) assumptions_.push_back(*range.assumption);
    if (!kernel_.is_hls()) {
      execute_threads(job, range.launch);
      return;
    }
    if (job.options.execution.check_races)
      job.warnings.add("setting-unused", {}, "--check-races has no effect on a single work-item");
    execute_sequential(job);
  }

  Prediction predict_threads(const Design& design, const Target& target, const Limits& limits, Warnings& warnings) {
    const Hardware hardware = build(kernel_, profile_, design, target, limits, warnings);
    Workload workload(kernel_, hardware, profile_, target, limits, warnings, tracer != nullptr);
    if (tracer != nullptr) tracer->begin_kernel(kernel_, hardware, target);
    const Simulated simulated = tracer != nullptr ? tracer->simulate(profile_, workload, limits, exact_)
                                                  : simulations_.simulate(hardware, workload, target, limits, exact_);
    Prediction prediction = summarise(kernel_, profile_, target, hardware, workload.totals(), simulated);
    if (tracer != nullptr) tracer->end_kernel(workload.totals(), simulated, prediction, limits);
    return prediction;
  }

  // A synthesis report gives a latency even for a design that hangs, so counting like one only warns of that.
  void look_for_deadlock(const Hardware& hardware, const Target& target, const Limits& limits,
                         Warnings& warnings) const {
    try {
      simulate_hls(kernel_, hardware,
                   walk_program(kernel_, hardware, profile_, CountMode::Executed, MemoryMode::Ideal, limits), target,
                   limits);
    } catch (const Error& error) {
      if (error.first().id != "deadlock") throw;
      warnings.add("deadlock", error.first().where, error.first().text);
    }
  }

  Prediction predict_hls(const Design& design, const Target& target, const Limits& limits, Warnings& warnings) const {
    const Hardware hardware = build_hls(kernel_, profile_, design, target, limits, warnings);
    if (checks_streams(target)) look_for_deadlock(hardware, target, limits, warnings);
    const Walked walked = walk_program(kernel_, hardware, profile_, target.count, target.memory, limits,
                                       tracer != nullptr ? tracer->passage_log() : nullptr);
    if (tracer != nullptr) tracer->begin_kernel(kernel_, hardware, target);
    const Simulated simulated = tracer != nullptr ? tracer->simulate_hls(walked, limits)
                                                  : simulate_hls(kernel_, hardware, walked, target, limits);
    Prediction prediction = summarise(kernel_, profile_, target, hardware, walked.totals, simulated);
    if (tracer != nullptr) tracer->end_kernel(walked.totals, simulated, prediction, limits);
    std::ranges::copy(walked.assumptions, std::back_inserter(prediction.assumptions));
    return prediction;
  }

  Compiled compiled_;
  Kernel kernel_;  // as it is executed
  bool exact_;
  Profile profile_;
  SimulationCache simulations_{profile_};
  std::vector<std::string> assumptions_;
};

}  // namespace

std::unique_ptr<Subject> prepare_kernel(const RunOptions& options, const Entry& config, const CompileRequest& request,
                                        const Limits& limits, Warnings& warnings) {
  return std::make_unique<KernelSubject>(options, config, compile(request, warnings), limits, warnings);
}

}  // namespace fsim
