// The part of execute.h that runs a Kernel with one thread.
#include "frontend/emit_scalar.h"
#include "frontend/execute.h"
#include "frontend/jit.h"
#include "frontend/watchdog.h"

namespace fsim {

Profile execute_hls(const Kernel& kernel, Arguments& arguments, const Recording& recording, const Limits& limits,
                    Warnings& warnings) {
  // Far quicker than -O2; induction variables and short loops are what lets bounds checks go.
  constexpr const char* kPasses =
      "function(mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),simplifycfg,"
      "loop(indvars,loop-unroll-full),early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))";
  const Slice slice = recording.timing_only ? slice_for_timing(kernel) : whole_slice(kernel);
  HlsRuntime runtime(kernel, arguments, recording, limits, warnings);
  const CompiledCode code(kScalarFunction, kPasses,
                          [&](llvm::Module& module) { emit_scalar(module, kernel, slice, runtime); });
  {
    const std::jthread watchdog = start_watchdog(limits, runtime.stop);
    code.run(nullptr);
  }
  return runtime.finish();
}

}  // namespace fsim
