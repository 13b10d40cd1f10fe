// The config's `tool`: a profile from configs/tools.yaml, a flow, and the Tcl commands that change them.
#pragma once

#include "cli/entry.h"
#include "model/kernel.h"
#include "model/target.h"

namespace fsim {

// An OpenCL kernel is an NDRange or a single work-item.
enum class Dialect : std::uint8_t { Cuda, Fcuda, Hls, NdRange, SingleWorkItem };

Dialect dialect_of(const Kernel& kernel);

// `flow` is the device's, and is intel for an Intel part.
Tool read_tool(const Entry& asked, const Entry& data, Dialect dialect, const std::string& flow, Warnings& warnings);

}  // namespace fsim
