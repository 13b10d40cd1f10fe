// LLVM code for what a block must report of an operation on linear values; model/linearity.h gives the reason.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "model/kernel.h"

namespace fsim {

struct Testimony {
  llvm::Value* wraps = nullptr;     // if it can: whether the result is not that of whole numbers
  llvm::Value* decision = nullptr;  // if it makes one: a number, each value of which holds on a convex set of blocks
};

Testimony emit_testimony(llvm::IRBuilder<>& builder, Opcode code, llvm::ArrayRef<llvm::Value*> operands,
                         llvm::Value* result);

}  // namespace fsim
