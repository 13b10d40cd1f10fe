// The part of compiling HLS C++ that a single-work-item OpenCL kernel shares.
#pragma once

#include "frontend/symbols.h"

namespace fsim {

// Fills in the code, the calls and the directives of `kernel`, whose signature has been read.
void lower_hls(llvm::Function& top, SourceFacts& facts, Symbols& symbols, Kernel& kernel, Warnings& warnings);

}  // namespace fsim
