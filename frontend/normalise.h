// Brings a kernel's LLVM IR into the form that lowering expects.
#pragma once

#include <llvm/IR/Function.h>

#include "model/kernel.h"

namespace fsim {

// Inlines every call, puts variables into SSA form and simplifies branches. Nothing here unrolls, vectorises or moves
// an access out of a loop, since the hardware depends on those.
//
// With FCUDA's GRID, a variable that one task writes and other code reads first becomes the array `<name>_block`.
void normalise(llvm::Function& kernel, const Fcuda& fcuda);

}  // namespace fsim
