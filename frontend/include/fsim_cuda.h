// What a CUDA compiler provides to device code without being asked. fsim includes this before every CUDA source.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#define __FSIM__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __FSIM_INLINE static inline __device__

#include <__clang_cuda_builtin_vars.h>
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

#include "fsim_vector_types.h"

#define __FSIM_INDEX_CONVERSIONS(builtin)                                    \
  __device__ inline builtin::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline builtin::operator uint3() const { return uint3{x, y, z}; }
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_threadIdx_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_blockIdx_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_blockDim_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_gridDim_t)

#include "fsim_intrinsics.h"
#include "fsim_maths.h"

// The bodies of host functions are skipped, so only their signatures need the runtime's names.
typedef enum cudaError { cudaSuccess = 0 } cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
struct cudaDeviceProp;

// FCUDA pragmas turn into calls of these.
extern "C" {
__device__ __attribute__((noduplicate)) void __fsim_begin(int pragma);
__device__ __attribute__((noduplicate)) void __fsim_end(int pragma);
__device__ void __fsim_size(long elements);
__device__ void __fsim_stream(int pragma, const void* local, long chunk, long total);
}
