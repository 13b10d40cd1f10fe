// FCUDA's kernels include this for CUDA's types and intrinsics, which are in fsim_cuda.h.
#pragma once

#define __FCUDA__ 1
