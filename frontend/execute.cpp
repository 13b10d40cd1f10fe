#include "frontend/execute.h"

#include <limits>

#include "frontend/executable.h"
#include "frontend/watchdog.h"

namespace fsim {

Profile execute(const Kernel& kernel, const Launch& launch, Arguments& arguments, const Limits& limits,
                const ExecutionOptions& options, Warnings& warnings) {
  Binding binding{arguments.scalars};
  for (ArrayId array = 0; array < count_of(arguments.buffers); ++array) {
    const bool unfilled = arguments.unfilled_bytes.contains(array);
    binding.buffers.push_back({unfilled ? nullptr : arguments.buffers[array].data(), arguments.bytes(array)});
  }
  Execution execution{options, limits};
  const std::jthread watchdog = start_watchdog(limits, execution.stop);
  const double profile_bytes =
      options.exact ? std::numeric_limits<double>::infinity() : static_cast<double>(limits.profile_mb << 20);
  Executable executable(kernel, launch.block, execution,
                        options.timing_only ? timing_shortcuts(kernel, launch.grid) : no_shortcuts(kernel));
  return executable.run(launch, std::move(binding), profile_bytes, warnings).profile;
}

}  // namespace fsim
