// The functions of <math.h> that are no operators, such as ldexp and lround, for HLS C and C++.
#pragma once

#include "frontend/parse.h"

namespace fsim {

// Defines those that the module calls and does not define, with the code that CUDA kernels get.
void link_built_maths(std::unique_ptr<llvm::Module>& module, const CompileRequest& request, Warnings& warnings);

}  // namespace fsim
