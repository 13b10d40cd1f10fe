#include "frontend/execute.h"

#include <limits>

#include "frontend/executable.h"
#include "frontend/watchdog.h"

namespace fsim {

Profile execute(const Kernel& kernel, const Launch& launch, Arguments& arguments, const Limits& limits,
                const ExecutionOptions& options, Warnings& warnings) {
  Binding binding{arguments.scalars};
  for (Bytes& buffer : arguments.buffers) binding.buffers.push_back({buffer.data(), std::ssize(buffer)});
  Execution execution{options, limits};
  const std::jthread watchdog = start_watchdog(limits, execution.stop);
  const double profile_bytes =
      options.exact ? std::numeric_limits<double>::infinity() : static_cast<double>(limits.profile_mb << 20);
  return Executable(kernel, launch.block, execution).run(launch, std::move(binding), profile_bytes, warnings).profile;
}

}  // namespace fsim
