// Gives a kernel the meaning that its FCUDA pragmas have.
#pragma once

#include <vector>

#include "frontend/fcuda_pragma.h"
#include "frontend/lower_instructions.h"

namespace fsim {

// Reads GRID and COREINFO, which normalisation needs.
void read_fcuda_launch(const std::vector<FcudaPragma>& pragmas, Symbols& symbols, Kernel& kernel);

// After lowering: wraps regions in Tasks, replaces the statements of a TRANSFER by burst copies, adds the stream, and
// merges ports.
void apply_fcuda_tasks(const std::vector<FcudaPragma>& pragmas, const std::vector<Marker>& markers, Symbols& symbols,
                       Kernel& kernel, Warnings& warnings);

}  // namespace fsim
