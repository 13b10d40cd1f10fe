// CUDA's runtime, with the overloads that C++ has for typed pointers, variables and kernels.
#pragma once
#pragma GCC system_header
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "fsim_texture_references.h"

#define __FSIM_TYPED   \
  template <class __T> \
  static inline cudaError_t
#define __FSIM_ADDRESS(object) ((const void*)__builtin_addressof(object))

static inline cudaError_t cudaEventCreate(cudaEvent_t* __event, unsigned __flags) {
  return cudaEventCreateWithFlags(__event, __flags);
}
static inline cudaError_t cudaMallocHost(void** __made, size_t __bytes, unsigned) {
  return cudaMallocHost(__made, __bytes);
}

__FSIM_TYPED cudaMalloc(__T** __made, size_t __bytes) { return cudaMalloc((void**)__made, __bytes); }
__FSIM_TYPED cudaMallocAsync(__T** __made, size_t __bytes, __FSIM_STREAM) {
  return cudaMalloc((void**)__made, __bytes);
}
__FSIM_TYPED cudaMallocHost(__T** __made, size_t __bytes, unsigned = 0) {
  return cudaMallocHost((void**)__made, __bytes);
}
__FSIM_TYPED cudaHostAlloc(__T** __made, size_t __bytes, unsigned) { return cudaMallocHost((void**)__made, __bytes); }
__FSIM_TYPED cudaMallocManaged(__T** __made, size_t __bytes, unsigned __flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)__made, __bytes, __flags);
}
__FSIM_TYPED cudaMallocPitch(__T** __made, size_t* __pitch, size_t __bytes, size_t __rows) {
  return cudaMallocPitch((void**)__made, __pitch, __bytes, __rows);
}
__FSIM_TYPED cudaHostGetDevicePointer(__T** __found, void* __host, unsigned __flags) {
  return cudaHostGetDevicePointer((void**)__found, __host, __flags);
}

// A string that names the variable is an array too, and so also arrives as its address.
__FSIM_TYPED cudaMemcpyToSymbol(const __T& __symbol, const void* __from, size_t __bytes, size_t __offset = 0,
                                __FSIM_KIND(HostToDevice)) {
  return cudaMemcpyToSymbol(__FSIM_ADDRESS(__symbol), __from, __bytes, __offset, __kind);
}
__FSIM_TYPED cudaMemcpyFromSymbol(void* __to, const __T& __symbol, size_t __bytes, size_t __offset = 0,
                                  __FSIM_KIND(DeviceToHost)) {
  return cudaMemcpyFromSymbol(__to, __FSIM_ADDRESS(__symbol), __bytes, __offset, __kind);
}
__FSIM_TYPED cudaMemcpyToSymbolAsync(const __T& __symbol, const void* __from, size_t __bytes, size_t __offset = 0,
                                     __FSIM_KIND(HostToDevice), __FSIM_STREAM) {
  return cudaMemcpyToSymbol(__FSIM_ADDRESS(__symbol), __from, __bytes, __offset, __kind);
}
__FSIM_TYPED cudaMemcpyFromSymbolAsync(void* __to, const __T& __symbol, size_t __bytes, size_t __offset = 0,
                                       __FSIM_KIND(DeviceToHost), __FSIM_STREAM) {
  return cudaMemcpyFromSymbol(__to, __FSIM_ADDRESS(__symbol), __bytes, __offset, __kind);
}
__FSIM_TYPED cudaGetSymbolAddress(void** __found, const __T& __symbol) {
  return cudaGetSymbolAddress(__found, __FSIM_ADDRESS(__symbol));
}
__FSIM_TYPED cudaGetSymbolSize(size_t* __bytes, const __T& __symbol) {
  return cudaGetSymbolSize(__bytes, __FSIM_ADDRESS(__symbol));
}

__FSIM_TYPED cudaLaunchKernel(__T* __kernel, dim3 __grid, dim3 __block, void** __arguments, size_t __shared = 0,
                              __FSIM_STREAM) {
  return cudaLaunchKernel((const void*)__kernel, __grid, __block, __arguments, __shared, __stream);
}
__FSIM_TYPED cudaLaunchCooperativeKernel(__T* __kernel, dim3 __grid, dim3 __block, void** __arguments,
                                         size_t __shared = 0, __FSIM_STREAM) {
  return cudaLaunchKernel((const void*)__kernel, __grid, __block, __arguments, __shared, __stream);
}
__FSIM_TYPED cudaSetupArgument(__T __value, size_t __offset) {
  return cudaSetupArgument(&__value, sizeof __value, __offset);
}
__FSIM_TYPED cudaLaunch(__T* __kernel) { return cudaLaunch((const void*)__kernel); }
__FSIM_TYPED cudaFuncSetCacheConfig(__T*, enum cudaFuncCache) { return cudaSuccess; }
__FSIM_TYPED cudaFuncSetSharedMemConfig(__T*, enum cudaSharedMemConfig) { return cudaSuccess; }
__FSIM_TYPED cudaFuncSetAttribute(__T*, enum cudaFuncAttribute, int) { return cudaSuccess; }
__FSIM_TYPED cudaFuncGetAttributes(cudaFuncAttributes* __found, __T* __kernel) {
  return cudaFuncGetAttributes(__found, (const void*)__kernel);
}
__FSIM_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, __T* __kernel, int __threads,
                                                           size_t __shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void*)__kernel, __threads, __shared);
}
__FSIM_TYPED cudaOccupancyMaxPotentialBlockSize(int* __blocks, int* __threads, __T* __kernel, size_t __shared = 0,
                                                int __most = 0) {
  cudaDeviceProp __device;
  cudaGetDeviceProperties(&__device, 0);
  *__threads = __most > 0 && __most < __device.maxThreadsPerBlock ? __most : __device.maxThreadsPerBlock;
  const cudaError_t __error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, __kernel, *__threads, __shared);
  *__blocks *= __device.multiProcessorCount;
  return __error;
}
#endif
