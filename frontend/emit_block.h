// LLVM code that runs one thread block in lockstep.
//
// Loops and ifs are run once for the whole block, under a mask of the threads that take part, and the straight code
// between them is a loop over those threads. A barrier is then only the end of such a loop.
#pragma once

#include <llvm/IR/Module.h>

#include "frontend/executable.h"

namespace fsim {

constexpr const char* kBlockFunction = "run_block";

// Adds `void run_block(Frame*)` to the module, and returns the number of mask depths that it needs. The code refers to
// `kernel` and `execution`, which must outlive it.
int emit_block(llvm::Module& module, const Kernel& kernel, const Dim3& block, const Execution& execution,
               const Shortcuts& shortcuts);

}  // namespace fsim
