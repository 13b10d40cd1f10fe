// Replaces the calls of device code that stand for accesses to memory: printf, and the reads of a texture's state.
#pragma once

#include <llvm/IR/Function.h>

namespace fsim {

// Each call leaves a record in the log that frontend/print_log.h describes. Run it before SROA.
void expand_printf(llvm::Function& kernel);

// A texture's state is known at the launch if its handle is an argument or a texture reference. For any other handle
// the state is read from memory. Run it after SROA.
void expand_indirect_textures(llvm::Function& kernel);

}  // namespace fsim
