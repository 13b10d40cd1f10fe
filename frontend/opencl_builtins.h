// Writes out the calls of OpenCL's built-ins, so that only what lowering knows from CUDA is left.
#pragma once

#include "frontend/opencl_work_items.h"
#include "frontend/symbols.h"

namespace fsim {

// The kernel, and the functions with a body that it calls, however indirectly.
std::vector<llvm::Function*> reached_from(llvm::Function& kernel);

bool tells_work_items_apart(llvm::Function& kernel);

// Returns the uses of what fsim cannot model, which it takes out so that lowering can look for more.
std::vector<Diagnostic> expand_builtins(llvm::Function& kernel, const WorkShape& shape, Warnings& warnings);

}  // namespace fsim
