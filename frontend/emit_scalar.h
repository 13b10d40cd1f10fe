// LLVM code for a Kernel that has one thread.
#pragma once

#include <llvm/IR/Module.h>

#include "frontend/hls_runtime.h"
#include "model/slice.h"

namespace fsim {

constexpr const char* kScalarFunction = "fsim_top";

// The code has the runtime's addresses, sizes and arguments built in.
void emit_scalar(llvm::Module& module, const Kernel& kernel, const Slice& slice, HlsRuntime& runtime);

}  // namespace fsim
