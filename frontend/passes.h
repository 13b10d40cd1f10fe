// Runs LLVM passes by name.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace fsim {

// `pipeline` is in the syntax of `opt -passes`; `machine` may be null. Debian's LLVM has no assertions, so the module
// is verified first: a fault of fsim's then gives a message instead of a crash.
void run_passes(llvm::Module& module, const char* pipeline, llvm::TargetMachine* machine);

}  // namespace fsim
