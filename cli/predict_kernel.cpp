#include "cli/predict_kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments.h"
#include "cli/config.h"
#include "cli/files.h"
#include "cli/opencl_config.h"
#include "cli/outputs.h"
#include "model/build.h"
#include "model/hls/build.h"
#include "model/hls/interfaces.h"
#include "model/hls/memories.h"
#include "model/rewrite.h"
#include "model/settings.h"
#include "sim/simulate.h"
#include "sim/simulate_hls.h"

namespace fsim {
namespace {

// No file that the run writes may be one that it reads, or writes already.
void check_outputs(const RunOptions& options, const Compiled& compiled, const Data& data) {
  std::vector<std::filesystem::path> taken = data.inputs;
  if (!options.config.empty()) taken.emplace_back(options.config);
  for (const auto& [source, hash] : compiled.source_hashes) taken.emplace_back(source);
  const auto claim = [&](const std::filesystem::path& file, const Location& where) {
    if (std::ranges::any_of(taken, [&](const auto& other) { return same_file(file, other); })) {
      throw Error(ExitCode::BadConfig, "cannot-write", where,
                  fmt::format("writing '{}' would overwrite another file of this run", file.string()));
    }
    taken.push_back(file);
  };
  for (const Output& output : data.outputs) {
    if (output.save) claim(output.save->file(), output.save->where);
  }
  if (!options.json.empty() && options.json != "-") claim(options.json, {});
}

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

template <typename Execute>
Profile execute_with_data(const Job& job, const Kernel& kernel, const Execute& execute) {
  Data data = read_arguments(job.config, kernel, job.limits, job.warnings);
  check_outputs(job.options, job.compiled, data);
  Profile profile = execute(data.arguments);
  save_and_check(data, kernel);
  return profile;
}

Prediction predict_cuda(const Job& job, const Kernel& general, const Launch& launch) {
  const Kernel kernel = specialise(general, launch.block);
  check_shared_bytes(job.config, kernel, launch, job.warnings);
  check_fcuda_launch(kernel, launch);
  const Profile profile = execute_with_data(job, kernel, [&](Arguments& arguments) {
    return execute(kernel, launch, arguments, job.limits, job.options.execution, job.warnings);
  });
  const Hardware hardware = build(kernel, profile, job.design, job.target, job.limits, job.warnings);
  Workload workload(kernel, hardware, profile, job.target, job.limits, job.warnings);
  const Simulated simulated =
      simulate(hardware, profile, workload, job.target, job.limits, job.options.execution.exact);
  return summarise(kernel, profile, job.target, hardware, workload.totals(), simulated);
}

// A synthesis report gives a latency even for a design that hangs, so counting like one only warns of that.
void look_for_deadlock(const Job& job, const Kernel& kernel, const Hardware& hardware, const Profile& profile) {
  try {
    simulate_hls(kernel, hardware,
                 walk_program(kernel, hardware, profile, CountMode::Executed, MemoryMode::Ideal, job.limits),
                 job.target, job.limits);
  } catch (const Error& error) {
    if (error.first().id != "deadlock") throw;
    job.warnings.add("deadlock", error.first().where, error.first().text);
  }
}

Prediction predict_hls(const Job& job, const Kernel& kernel) {
  const Target& target = job.target;
  if (const Entry* launch = job.config.find("launch"); launch != nullptr && !kernel.opencl)
    job.warnings.add("setting-unused", launch->where, "launch has no effect on HLS C++");
  const bool checks_streams = target.count == CountMode::Report && has_own_streams(kernel, target.tool.habits);
  Recording recording{target.count == CountMode::Executed || checks_streams, off_chip_arrays(kernel, target.tool),
                      streamed_arrays(kernel, target.tool.habits)};
  if (target.memory == MemoryMode::Ideal) recording.addresses.assign(kernel.arrays.size(), false);
  const Profile profile = execute_with_data(job, kernel, [&](Arguments& arguments) {
    return execute_hls(kernel, arguments, recording, job.limits, job.warnings);
  });
  const Hardware hardware = build_hls(kernel, profile, job.design, target, job.limits, job.warnings);
  if (checks_streams) look_for_deadlock(job, kernel, hardware, profile);
  const Walked walked = walk_program(kernel, hardware, profile, target.count, target.memory, job.limits);
  Prediction prediction = summarise(kernel, profile, target, hardware, walked.totals,
                                    simulate_hls(kernel, hardware, walked, target, job.limits));
  std::ranges::copy(walked.assumptions, std::back_inserter(prediction.assumptions));
  return prediction;
}

Prediction predict_opencl(const Job& job) {
  const Kernel kernel = size_local_arguments(job.config, job.compiled.kernel);
  const Range range = read_range(job.config, kernel, job.target.tool, job.warnings);
  if (kernel.is_hls() && job.options.execution.check_races)
    job.warnings.add("setting-unused", {}, "--check-races has no effect on a single work-item");
  Prediction prediction = kernel.is_hls() ? predict_hls(job, kernel) : predict_cuda(job, kernel, range.launch);
  if (range.assumption) prediction.assumptions.push_back(*range.assumption);
  return prediction;
}

}  // namespace

Prediction predict_kernel(const Job& job) {
  const Kernel& kernel = job.compiled.kernel;
  if (kernel.opencl) return predict_opencl(job);
  return kernel.is_hls() ? predict_hls(job, kernel) : predict_cuda(job, kernel, read_launch(job.config));
}

}  // namespace fsim
