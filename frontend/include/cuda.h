// Of CUDA's driver interface, only the names that programs of the runtime use.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "cuda_runtime_api.h"

#define CUDA_VERSION 11080

typedef enum cudaError_enum { CUDA_SUCCESS = 0 } CUresult;

static __inline__ CUresult cuMemGetInfo(size_t* __unused, size_t* __total) {
  return (CUresult)cudaMemGetInfo(__unused, __total);
}
