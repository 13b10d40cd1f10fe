// What a CUDA compiler provides without being asked. fsim includes this before every CUDA source.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 11
#define __CUDACC_VER_MINOR__ 8
#define __FSIM__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...)
#define __FSIM_INLINE static inline __device__
// On a function that is only declared: a call of it is refused, as "fsim cannot model <text>".
#define __FSIM_UNSUPPORTED(text) __attribute__((annotate("fsim-unsupported:" text)))

#include <__clang_cuda_builtin_vars.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cuda_runtime.h"

#define __FSIM_INDEX_CONVERSIONS(builtin)                                    \
  __device__ inline builtin::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline builtin::operator uint3() const { return uint3{x, y, z}; }
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_threadIdx_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_blockIdx_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_blockDim_t)
__FSIM_INDEX_CONVERSIONS(__cuda_builtin_gridDim_t)

extern "C" {
// Each call gets a shared array of its own, with a word for so many threads. Both arguments must be constants.
__device__ void* __fsim_scratch(int __word_bytes, int __threads_per_word);
// Names the lanes of the warp that must all reach the next fence.
__device__ void __fsim_meet(unsigned __lanes);
// It returns, so that an assertion does not make the rest of the kernel a branch.
__device__ void __fsim_fail(const char* __assertion);

__device__ int printf(const char*, ...);
__FSIM_INLINE void __assert_fail(const char* __text, const char*, unsigned, const char*) { __fsim_fail(__text); }
__FSIM_INLINE void __trap() { __fsim_fail(0); }
__FSIM_INLINE void __brkpt() { __fsim_fail(0); }

__device__ __FSIM_UNSUPPORTED("a kernel that reads the clock") clock_t clock();
__device__ __FSIM_UNSUPPORTED("a kernel that reads the clock") long long clock64();
__device__ __FSIM_UNSUPPORTED("memory that a kernel allocates") void* malloc(size_t);
__device__ __FSIM_UNSUPPORTED("memory that a kernel frees") void free(void*);

// FCUDA pragmas turn into calls of these.
__device__ __attribute__((noduplicate)) void __fsim_begin(int pragma);
__device__ __attribute__((noduplicate)) void __fsim_end(int pragma);
__device__ void __fsim_size(long elements);
__device__ void __fsim_stream(int pragma, const void* local, long chunk, long total);
}

#include "fsim_intrinsics.h"
#include "fsim_maths.h"
// These build on those above.
#include "fsim_atomics.h"
#include "fsim_texture_fetches.h"
#include "fsim_warp.h"
