// Gives a Kernel what the attributes and pragmas of its OpenCL source ask for.
#pragma once

#include <set>
#include <string>

#include "frontend/symbols.h"

namespace fsim {

// Whether an attribute says that the kernel of this name is a single work-item.
bool is_declared_single(const std::vector<OpenClControl>& controls, const std::string& kernel);

// `functions` are those that the kernel is made of. Fails on an impossible value; warns of what has no effect.
void apply_opencl_controls(const std::vector<OpenClControl>& controls, const std::set<std::string>& functions,
                           Symbols& symbols, Kernel& kernel, Warnings& warnings);

}  // namespace fsim
