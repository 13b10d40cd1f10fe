// LLVM code for the Kernel's pure operations.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "model/kernel.h"

namespace fsim {

llvm::Type* llvm_type(llvm::IRBuilder<>& builder, Type type);
// The value whose bits are the low ones of a 64-bit integer.
llvm::Value* from_bits(llvm::IRBuilder<>& builder, llvm::Value* bits, Type type);

// Never traps and never makes poison, whatever the operands, so it may run for a thread that is masked off.
llvm::Value* emit_arithmetic(llvm::IRBuilder<>& builder, const Op& op, llvm::ArrayRef<llvm::Value*> operands);

}  // namespace fsim
