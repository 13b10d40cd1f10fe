// CUDA's runtime, in C, with the calls that CUDA has since removed. What is only declared here is in frontend/host/.
//
// Every call is finished when it returns, so the forms that take a stream are the plain ones.
#pragma once
#pragma GCC system_header
#define __CUDA_RUNTIME_API_H__

#include "texture_types.h"

#ifdef __cplusplus
#define __FSIM_OR(value) = value
extern "C" {
#else
#define __FSIM_OR(value)
#endif
#define __FSIM_API static __inline__ cudaError_t
#define __FSIM_STREAM cudaStream_t __stream __FSIM_OR(0)
#define __FSIM_KIND(otherwise) enum cudaMemcpyKind __kind __FSIM_OR(cudaMemcpy##otherwise)

// Errors and the device.
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char* cudaGetErrorString(cudaError_t);
const char* cudaGetErrorName(cudaError_t);
cudaError_t cudaSetDevice(int);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp*, int);
cudaError_t cudaDeviceGetAttribute(int*, enum cudaDeviceAttr, int);
cudaError_t cudaDeviceSetLimit(enum cudaLimit, size_t);
cudaError_t cudaDeviceGetLimit(size_t*, enum cudaLimit);
__FSIM_API cudaThreadExit(void) { return cudaDeviceReset(); }
__FSIM_API cudaGetDeviceCount(int* __count) { return *__count = 1, cudaSuccess; }
__FSIM_API cudaGetDevice(int* __device) { return *__device = 0, cudaSuccess; }
__FSIM_API cudaChooseDevice(int* __device, const struct cudaDeviceProp* __wanted) { return cudaGetDevice(__device); }
__FSIM_API cudaDeviceCanAccessPeer(int* __can, int __device, int __peer) { return *__can = 0, cudaSuccess; }
__FSIM_API cudaRuntimeGetVersion(int* __version) { return *__version = CUDART_VERSION, cudaSuccess; }
__FSIM_API cudaDriverGetVersion(int* __version) { return cudaRuntimeGetVersion(__version); }
__FSIM_API cudaThreadSetLimit(enum cudaLimit __limit, size_t __value) { return cudaDeviceSetLimit(__limit, __value); }
__FSIM_API cudaThreadGetLimit(size_t* __value, enum cudaLimit __limit) { return cudaDeviceGetLimit(__value, __limit); }

// Waits, which have nothing to wait for, and hints about a GPU's caches and scheduling.
#define __FSIM_NOTHING_TO_DO(name, ...) \
  __FSIM_API name(__VA_ARGS__) { return cudaSuccess; }
__FSIM_NOTHING_TO_DO(cudaDeviceSynchronize, void)
__FSIM_NOTHING_TO_DO(cudaThreadSynchronize, void)
__FSIM_NOTHING_TO_DO(cudaProfilerStart, void)
__FSIM_NOTHING_TO_DO(cudaProfilerStop, void)
__FSIM_NOTHING_TO_DO(cudaSetDeviceFlags, unsigned __flags)
__FSIM_NOTHING_TO_DO(cudaDeviceSetCacheConfig, enum cudaFuncCache __cache)
__FSIM_NOTHING_TO_DO(cudaThreadSetCacheConfig, enum cudaFuncCache __cache)
__FSIM_NOTHING_TO_DO(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig __banks)
__FSIM_NOTHING_TO_DO(cudaFuncSetCacheConfig, const void* __kernel, enum cudaFuncCache __cache)
__FSIM_NOTHING_TO_DO(cudaFuncSetSharedMemConfig, const void* __kernel, enum cudaSharedMemConfig __banks)
__FSIM_NOTHING_TO_DO(cudaFuncSetAttribute, const void* __kernel, enum cudaFuncAttribute __attribute_id, int __value)
__FSIM_NOTHING_TO_DO(cudaMemPrefetchAsync, const void* __start, size_t __bytes, int __device, __FSIM_STREAM)
__FSIM_NOTHING_TO_DO(cudaMemAdvise, const void* __start, size_t __bytes, enum cudaMemoryAdvise __advice, int __device)
__FSIM_NOTHING_TO_DO(cudaStreamAttachMemAsync, cudaStream_t __stream, void* __start, size_t __bytes __FSIM_OR(0),
                     unsigned __flags __FSIM_OR(0))
__FSIM_NOTHING_TO_DO(cudaStreamSynchronize, cudaStream_t __stream)
__FSIM_NOTHING_TO_DO(cudaStreamQuery, cudaStream_t __stream)
__FSIM_NOTHING_TO_DO(cudaStreamDestroy, cudaStream_t __stream)
__FSIM_NOTHING_TO_DO(cudaStreamWaitEvent, cudaStream_t __stream, cudaEvent_t __event, unsigned __flags __FSIM_OR(0))
__FSIM_NOTHING_TO_DO(cudaEventSynchronize, cudaEvent_t __event)
__FSIM_NOTHING_TO_DO(cudaEventQuery, cudaEvent_t __event)

// Streams and events.
cudaError_t cudaStreamCreate(cudaStream_t*);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
cudaError_t cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t __FSIM_OR(0));
cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);
__FSIM_API cudaEventCreate(cudaEvent_t* __event) { return cudaEventCreateWithFlags(__event, 0); }
__FSIM_API cudaStreamCreateWithFlags(cudaStream_t* __stream, unsigned __flags) { return cudaStreamCreate(__stream); }
__FSIM_API cudaStreamCreateWithPriority(cudaStream_t* __stream, unsigned __flags, int __priority) {
  return cudaStreamCreate(__stream);
}
__FSIM_API cudaDeviceGetStreamPriorityRange(int* __least, int* __most) {
  if (__least) *__least = 0;
  if (__most) *__most = -1;
  return cudaSuccess;
}
__FSIM_API cudaLaunchHostFunc(cudaStream_t __stream, cudaHostFn_t __call, void* __data) {
  return __call(__data), cudaSuccess;
}
__FSIM_API cudaStreamAddCallback(cudaStream_t __stream, cudaStreamCallback_t __call, void* __data, unsigned __flags) {
  return __call(__stream, cudaSuccess, __data), cudaSuccess;
}

// Launches.
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t __FSIM_OR(0), cudaStream_t __FSIM_OR(0));
cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*);
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t __FSIM_OR(0), cudaStream_t __FSIM_OR(0));
cudaError_t cudaSetupArgument(const void*, size_t, size_t);
cudaError_t cudaLaunch(const void*);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes*, const void*);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int, size_t);
__FSIM_API cudaConfigureCall(dim3 __grid, dim3 __block, size_t __shared __FSIM_OR(0), __FSIM_STREAM) {
  return (cudaError_t)__cudaPushCallConfiguration(__grid, __block, __shared, __stream);
}
__FSIM_API cudaLaunchCooperativeKernel(const void* __kernel, dim3 __grid, dim3 __block, void** __arguments,
                                       size_t __shared __FSIM_OR(0), __FSIM_STREAM) {
  return cudaLaunchKernel(__kernel, __grid, __block, __arguments, __shared, __stream);
}

// Memory.
cudaError_t cudaMalloc(void**, size_t);
cudaError_t cudaMallocHost(void**, size_t);
cudaError_t cudaMallocManaged(void**, size_t, unsigned __FSIM_OR(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void**, size_t*, size_t, size_t);
cudaError_t cudaFree(void*);
cudaError_t cudaFreeHost(void*);
cudaError_t cudaMemGetInfo(size_t*, size_t*);
cudaError_t cudaHostRegister(void*, size_t, unsigned);
cudaError_t cudaHostUnregister(void*);
cudaError_t cudaHostGetDevicePointer(void**, void*, unsigned);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes*, const void*);
cudaError_t cudaGetSymbolAddress(void**, const void*);
cudaError_t cudaGetSymbolSize(size_t*, const void*);
cudaError_t cudaMemcpy2D(void*, size_t, const void*, size_t, size_t, size_t, enum cudaMemcpyKind);
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms*);
cudaError_t cudaMemset2D(void*, size_t, int, size_t, size_t);
cudaError_t cudaMemset3D(struct cudaPitchedPtr, int, struct cudaExtent);
cudaError_t cudaMemcpyToSymbol(const void*, const void*, size_t, size_t __FSIM_OR(0), __FSIM_KIND(HostToDevice));
cudaError_t cudaMemcpyFromSymbol(void*, const void*, size_t, size_t __FSIM_OR(0), __FSIM_KIND(DeviceToHost));

#define __FSIM_MAKER_OF(type, ...)      \
  {                                     \
    struct type __made = {__VA_ARGS__}; \
    return __made;                      \
  }
static __inline__ struct cudaExtent make_cudaExtent(size_t __width, size_t __height, size_t __depth)
    __FSIM_MAKER_OF(cudaExtent, __width, __height, __depth);
static __inline__ struct cudaPos make_cudaPos(size_t __x, size_t __y, size_t __z)
    __FSIM_MAKER_OF(cudaPos, __x, __y, __z);
static __inline__ struct cudaPitchedPtr make_cudaPitchedPtr(void* __start, size_t __pitch, size_t __x, size_t __y)
    __FSIM_MAKER_OF(cudaPitchedPtr, __start, __pitch, __x, __y);
static __inline__ struct cudaChannelFormatDesc cudaCreateChannelDesc(int __x, int __y, int __z, int __w,
                                                                     enum cudaChannelFormatKind __kind)
    __FSIM_MAKER_OF(cudaChannelFormatDesc, __x, __y, __z, __w, __kind);

__FSIM_API cudaHostAlloc(void** __made, size_t __bytes, unsigned __flags) { return cudaMallocHost(__made, __bytes); }
__FSIM_API cudaMallocAsync(void** __made, size_t __bytes, __FSIM_STREAM) { return cudaMalloc(__made, __bytes); }
__FSIM_API cudaFreeAsync(void* __start, __FSIM_STREAM) { return cudaFree(__start); }
__FSIM_API cudaMalloc3D(struct cudaPitchedPtr* __made, struct cudaExtent __extent) {
  *__made = make_cudaPitchedPtr(0, 0, __extent.width, __extent.height);
  return cudaMallocPitch(&__made->ptr, &__made->pitch, __extent.width, __extent.height * __extent.depth);
}
__FSIM_API cudaMemcpy(void* __to, const void* __from, size_t __bytes, enum cudaMemcpyKind __kind) {
  return cudaMemcpy2D(__to, __bytes, __from, __bytes, __bytes, 1, __kind);
}
__FSIM_API cudaMemset(void* __to, int __value, size_t __bytes) {
  return cudaMemset2D(__to, __bytes, __value, __bytes, 1);
}
__FSIM_API cudaMemcpyPeer(void* __to, int __to_device, const void* __from, int __from_device, size_t __bytes) {
  return cudaMemcpy(__to, __from, __bytes, cudaMemcpyDeviceToDevice);
}
__FSIM_API cudaMemcpyAsync(void* __to, const void* __from, size_t __bytes, enum cudaMemcpyKind __kind, __FSIM_STREAM) {
  return cudaMemcpy(__to, __from, __bytes, __kind);
}
__FSIM_API cudaMemcpy2DAsync(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch, size_t __bytes,
                             size_t __rows, enum cudaMemcpyKind __kind, __FSIM_STREAM) {
  return cudaMemcpy2D(__to, __to_pitch, __from, __from_pitch, __bytes, __rows, __kind);
}
__FSIM_API cudaMemcpy3DAsync(const struct cudaMemcpy3DParms* __copy, __FSIM_STREAM) { return cudaMemcpy3D(__copy); }
__FSIM_API cudaMemsetAsync(void* __to, int __value, size_t __bytes, __FSIM_STREAM) {
  return cudaMemset(__to, __value, __bytes);
}
__FSIM_API cudaMemset2DAsync(void* __to, size_t __pitch, int __value, size_t __bytes, size_t __rows, __FSIM_STREAM) {
  return cudaMemset2D(__to, __pitch, __value, __bytes, __rows);
}
__FSIM_API cudaMemcpyToSymbolAsync(const void* __symbol, const void* __from, size_t __bytes,
                                   size_t __offset __FSIM_OR(0), __FSIM_KIND(HostToDevice), __FSIM_STREAM) {
  return cudaMemcpyToSymbol(__symbol, __from, __bytes, __offset, __kind);
}
__FSIM_API cudaMemcpyFromSymbolAsync(void* __to, const void* __symbol, size_t __bytes, size_t __offset __FSIM_OR(0),
                                     __FSIM_KIND(DeviceToHost), __FSIM_STREAM) {
  return cudaMemcpyFromSymbol(__to, __symbol, __bytes, __offset, __kind);
}

// Arrays and textures.
cudaError_t cudaMalloc3DArray(cudaArray_t*, const struct cudaChannelFormatDesc*, struct cudaExtent,
                              unsigned __FSIM_OR(0));
cudaError_t cudaFreeArray(cudaArray_t);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc*, cudaArray_const_t);
cudaError_t cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void*, size_t, enum cudaMemcpyKind);
cudaError_t cudaMemcpyFromArray(void*, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind);
cudaError_t cudaMemcpy2DToArray(cudaArray_t, size_t, size_t, const void*, size_t, size_t, size_t, enum cudaMemcpyKind);
cudaError_t cudaMemcpy2DFromArray(void*, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
                                  enum cudaMemcpyKind);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const struct cudaResourceDesc*, const struct cudaTextureDesc*,
                                    const struct cudaResourceViewDesc*);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaBindTexture(size_t*, const struct textureReference*, const void*, const struct cudaChannelFormatDesc*,
                            size_t __FSIM_OR(0xffffffffu));
cudaError_t cudaBindTexture2D(size_t*, const struct textureReference*, const void*, const struct cudaChannelFormatDesc*,
                              size_t, size_t, size_t);
cudaError_t cudaBindTextureToArray(const struct textureReference*, cudaArray_const_t,
                                   const struct cudaChannelFormatDesc*);
cudaError_t cudaUnbindTexture(const struct textureReference*);
cudaError_t cudaGetTextureReference(const struct textureReference**, const void*);
__FSIM_API cudaMallocArray(cudaArray_t* __made, const struct cudaChannelFormatDesc* __format, size_t __width,
                           size_t __height __FSIM_OR(0), unsigned __flags __FSIM_OR(0)) {
  return cudaMalloc3DArray(__made, __format, make_cudaExtent(__width, __height, 0), __flags);
}
__FSIM_API cudaMemcpyToArrayAsync(cudaArray_t __to, size_t __x, size_t __y, const void* __from, size_t __bytes,
                                  enum cudaMemcpyKind __kind, __FSIM_STREAM) {
  return cudaMemcpyToArray(__to, __x, __y, __from, __bytes, __kind);
}
__FSIM_API cudaMemcpy2DToArrayAsync(cudaArray_t __to, size_t __x, size_t __y, const void* __from, size_t __pitch,
                                    size_t __bytes, size_t __rows, enum cudaMemcpyKind __kind, __FSIM_STREAM) {
  return cudaMemcpy2DToArray(__to, __x, __y, __from, __pitch, __bytes, __rows, __kind);
}

#ifdef __cplusplus
}
#endif
