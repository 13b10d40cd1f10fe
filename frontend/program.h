// Runs a whole CUDA program: its host code in a process of its own, and the kernels that it launches in this one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/compile.h"
#include "frontend/execute.h"
#include "model/launch_record.h"
#include "model/program_profile.h"

namespace fsim {

// What the program is told of its GPU, by the names of cudaDeviceProp. Anything else keeps its default.
struct Gpu {
  std::string name = "fsim";
  std::map<std::string, std::int64_t> properties;
};
std::vector<std::string> gpu_property_names();

struct ProgramRequest {
  CompileRequest sources;
  std::vector<std::string> arguments;
  Gpu gpu;
  ExecutionOptions execution;
  std::vector<LaunchRecord>* records = nullptr;  // receives the largest launch of each variant
};

// What is known once the sources are compiled.
struct ProgramOutline {
  std::vector<std::string> kernel_names;  // with and without template arguments
  std::map<std::string, std::string> source_hashes;
  bool has_fcuda_tasks = false;
};

// None if the sources have no main(). `before_start` may throw, and so spare a run that would be in vain.
std::optional<ProgramProfile> run_program(const ProgramRequest& request, const Limits& limits, Warnings& warnings,
                                          const std::function<void(const ProgramOutline&)>& before_start);
// Without running it. Of a template, it has one instance. None if the sources have no main().
std::optional<std::vector<Kernel>> kernels_of_program(const CompileRequest& sources, const Limits& limits,
                                                      Warnings& warnings);

}  // namespace fsim
