// What this header has in CUDA is in cuda_runtime.h.
#include "cuda_runtime.h"
