// Of CUDA's driver interface, only the names that programs of the runtime use.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 11080

typedef enum cudaError_enum { CUDA_SUCCESS = 0 } CUresult;
