// OpenCL's work-item functions and barriers, as the registers and the barrier of CUDA, which lowering knows.
#pragma once

#include "frontend/opencl_call.h"

namespace fsim {

struct WorkShape {
  bool single_item = false;
  int dims = 1;
};

// Whether the built-in tells work-items apart.
bool asks_for_identity(const BuiltinCall& builtin);

// As the families in opencl_call.h.
llvm::Value* expand_work_item(BuiltinCall& builtin, const WorkShape& shape);

}  // namespace fsim
