// The types and constants of CUDA's runtime, in C. fsim's own implementation of the runtime includes this too.
#pragma once
#pragma GCC system_header
#define __DRIVER_TYPES_H__

#include <stddef.h>

#include "fsim_errors.h"
#include "vector_types.h"

// Headers that host and device code share use these in plain C and C++ too.
#ifndef __CUDACC__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#define CUDART_VERSION 11080
#define CUDARTAPI
#define CUDART_CB

#define __FSIM_ERROR_CODE(name, code, text) name = code,
typedef enum cudaError { __FSIM_ERRORS(__FSIM_ERROR_CODE) } cudaError_t;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)
#define cudaOccupancyDefault 0

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};
enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

// Each is a member of cudaDeviceProp, with its type, its attribute, CUDA's number for that, and its value unless the
// config's `gpu` sets it. The values are about those of a V100.
#define __FSIM_PROPERTIES(X)                                                         \
  X(int, maxThreadsPerBlock, MaxThreadsPerBlock, 1, 1024)                            \
  X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock, 8, 49152)                    \
  X(size_t, totalConstMem, TotalConstantMemory, 9, 65536)                            \
  X(size_t, memPitch, MaxPitch, 11, 2147483647)                                      \
  X(int, regsPerBlock, MaxRegistersPerBlock, 12, 65536)                              \
  X(int, clockRate, ClockRate, 13, 1530000)                                          \
  X(size_t, textureAlignment, TextureAlignment, 14, 512)                             \
  X(int, deviceOverlap, GpuOverlap, 15, 1)                                           \
  X(int, multiProcessorCount, MultiProcessorCount, 16, 80)                           \
  X(int, kernelExecTimeoutEnabled, KernelExecTimeout, 17, 0)                         \
  X(int, integrated, Integrated, 18, 0)                                              \
  X(int, canMapHostMemory, CanMapHostMemory, 19, 1)                                  \
  X(int, computeMode, ComputeMode, 20, 0)                                            \
  X(int, maxTexture1D, MaxTexture1DWidth, 21, 131072)                                \
  X(size_t, surfaceAlignment, SurfaceAlignment, 30, 512)                             \
  X(int, concurrentKernels, ConcurrentKernels, 31, 1)                                \
  X(int, ECCEnabled, EccEnabled, 32, 0)                                              \
  X(int, pciBusID, PciBusId, 33, 0)                                                  \
  X(int, pciDeviceID, PciDeviceId, 34, 0)                                            \
  X(int, tccDriver, TccDriver, 35, 0)                                                \
  X(int, memoryClockRate, MemoryClockRate, 36, 877000)                               \
  X(int, memoryBusWidth, GlobalMemoryBusWidth, 37, 4096)                             \
  X(int, l2CacheSize, L2CacheSize, 38, 6291456)                                      \
  X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39, 2048)         \
  X(int, asyncEngineCount, AsyncEngineCount, 40, 2)                                  \
  X(int, unifiedAddressing, UnifiedAddressing, 41, 1)                                \
  X(int, pciDomainID, PciDomainId, 50, 0)                                            \
  X(size_t, texturePitchAlignment, TexturePitchAlignment, 51, 32)                    \
  X(int, maxTexture1DLinear, MaxTexture1DLinearWidth, 69, 268435456)                 \
  X(int, major, ComputeCapabilityMajor, 75, 7)                                       \
  X(int, minor, ComputeCapabilityMinor, 76, 0)                                       \
  X(int, streamPrioritiesSupported, StreamPrioritiesSupported, 78, 1)                \
  X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81, 98304) \
  X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82, 65536)            \
  X(int, managedMemory, ManagedMemory, 83, 1)                                        \
  X(int, isMultiGpuBoard, IsMultiGpuBoard, 84, 0)                                    \
  X(int, pageableMemoryAccess, PageableMemoryAccess, 88, 0)                          \
  X(int, concurrentManagedAccess, ConcurrentManagedAccess, 89, 1)                    \
  X(int, computePreemptionSupported, ComputePreemptionSupported, 90, 0)              \
  X(int, cooperativeLaunch, CooperativeLaunch, 95, 0)                                \
  X(int, cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch, 96, 0)          \
  X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97, 98304)         \
  X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106, 32)            \
  X(int, memoryPoolsSupported, MemoryPoolsSupported, 115, 1)

#define __FSIM_ATTRIBUTE(type, member, attribute, code, value) cudaDevAttr##attribute = code,
enum cudaDeviceAttr {
  cudaDevAttrMaxBlockDimX = 2,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
  cudaDevAttrWarpSize = 10,
  __FSIM_PROPERTIES(__FSIM_ATTRIBUTE)
};

#define __FSIM_MEMBER(type, member, attribute, code, value) type member;
typedef struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem;
  int warpSize;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int maxTexture2D[2];
  int maxTexture3D[3];
  int maxTexture1DLayered[2];
  int maxTexture2DLayered[3];
  __FSIM_PROPERTIES(__FSIM_MEMBER)
} cudaDeviceProp;

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
      preferredShmemCarveout;
};

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;

struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
};
