// The keys of the config that mean something else for an OpenCL kernel: `launch`, and the `args` of __local pointers.
#pragma once

#include <optional>
#include <string>

#include "cli/entry.h"
#include "frontend/compile.h"
#include "model/profile.h"
#include "model/target.h"

namespace fsim {

// Tells the compiler what it must know of the launch.
void describe_range(const Entry& config, CompileRequest& request);

struct Range {
  Launch launch;
  std::optional<std::string> assumption;  // for the report, if fsim chose the size of a work-group
};

// Fails on a launch that the kernel's attributes rule out.
Range read_range(const Entry& config, const Kernel& kernel, const Tool& tool, Warnings& warnings);

// Gives each __local pointer the size that its `count` says.
Kernel size_local_arguments(const Entry& config, Kernel kernel);

}  // namespace fsim
