// Works out, from the arguments that host code gives a launch, the values and the buffers of the Kernel.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "frontend/executable.h"
#include "frontend/origins.h"

namespace fsim {

struct LaunchArguments {
  std::string_view bytes;
  std::span<const std::int64_t> offsets;                 // of each argument within them
  const std::map<std::string, std::int64_t>& variables;  // addresses, by symbol
};

Binding bind_launch(const Kernel& kernel, const Origins& origins, const LaunchArguments& arguments,
                    DeviceMemory& memory);

// By array, what Array::alias is for this binding. Arrays that are only read may share a buffer unnoticed.
std::vector<ArrayId> find_aliases(const Kernel& kernel, const Binding& binding, const std::vector<bool>& written);

// The parameters that hold a texture's format or one of its modes, with their values.
std::map<int, std::int64_t> texture_modes(const Origins& origins, const Binding& binding);

}  // namespace fsim
