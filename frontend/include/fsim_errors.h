// The runtime's error codes, with CUDA's numbers. Many are here only because programs name them.
#pragma once

#define __FSIM_ERRORS(X)                                                            \
  X(cudaSuccess, 0, "no error")                                                     \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                   \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                  \
  X(cudaErrorInitializationError, 3, "initialization error")                        \
  X(cudaErrorCudartUnloading, 4, "driver shutting down")                            \
  X(cudaErrorProfilerDisabled, 5, "profiler disabled")                              \
  X(cudaErrorProfilerNotInitialized, 6, "profiler not initialized")                 \
  X(cudaErrorProfilerAlreadyStarted, 7, "profiler already started")                 \
  X(cudaErrorProfilerAlreadyStopped, 8, "profiler already stopped")                 \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")             \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                       \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                            \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                        \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                    \
  X(cudaErrorInvalidTexture, 18, "invalid texture reference")                       \
  X(cudaErrorInvalidTextureBinding, 19, "texture is not bound")                     \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")            \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction")                  \
  X(cudaErrorAddressOfConstant, 22, "address of a constant")                        \
  X(cudaErrorTextureFetchFailed, 23, "texture fetch failed")                        \
  X(cudaErrorTextureNotBound, 24, "texture is not bound")                           \
  X(cudaErrorSynchronizationError, 25, "synchronization error")                     \
  X(cudaErrorInvalidFilterSetting, 26, "invalid filter setting")                    \
  X(cudaErrorInvalidNormSetting, 27, "invalid normalization setting")               \
  X(cudaErrorMixedDeviceExecution, 28, "mixed device execution")                    \
  X(cudaErrorNotYetImplemented, 31, "not implemented")                              \
  X(cudaErrorMemoryValueTooLarge, 32, "memory value too large")                     \
  X(cudaErrorInsufficientDriver, 35, "insufficient driver")                         \
  X(cudaErrorInvalidSurface, 37, "invalid surface")                                 \
  X(cudaErrorDuplicateVariableName, 43, "duplicate variable name")                  \
  X(cudaErrorDuplicateTextureName, 44, "duplicate texture name")                    \
  X(cudaErrorDuplicateSurfaceName, 45, "duplicate surface name")                    \
  X(cudaErrorDevicesUnavailable, 46, "devices unavailable")                         \
  X(cudaErrorIncompatibleDriverContext, 49, "incompatible driver context")          \
  X(cudaErrorMissingConfiguration, 52, "launch is not configured")                  \
  X(cudaErrorPriorLaunchFailure, 53, "an earlier launch failed")                    \
  X(cudaErrorLaunchMaxDepthExceeded, 65, "launch max depth exceeded")               \
  X(cudaErrorLaunchFileScopedTex, 66, "launch file scoped tex")                     \
  X(cudaErrorLaunchFileScopedSurf, 67, "launch file scoped surf")                   \
  X(cudaErrorSyncDepthExceeded, 68, "sync depth exceeded")                          \
  X(cudaErrorLaunchPendingCountExceeded, 69, "launch pending count exceeded")       \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                  \
  X(cudaErrorNoDevice, 100, "no device")                                            \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                          \
  X(cudaErrorStartupFailure, 127, "startup failure")                                \
  X(cudaErrorInvalidKernelImage, 200, "invalid kernel image")                       \
  X(cudaErrorMapBufferObjectFailed, 205, "mapping a buffer failed")                 \
  X(cudaErrorUnmapBufferObjectFailed, 206, "unmapping a buffer failed")             \
  X(cudaErrorNoKernelImageForDevice, 209, "no kernel image")                        \
  X(cudaErrorECCUncorrectable, 214, "ecc uncorrectable")                            \
  X(cudaErrorUnsupportedLimit, 215, "unsupported limit")                            \
  X(cudaErrorDeviceAlreadyInUse, 216, "device already in use")                      \
  X(cudaErrorPeerAccessUnsupported, 217, "peer access unsupported")                 \
  X(cudaErrorInvalidPtx, 218, "invalid ptx")                                        \
  X(cudaErrorInvalidGraphicsContext, 219, "invalid graphics context")               \
  X(cudaErrorNvlinkUncorrectable, 220, "nvlink uncorrectable")                      \
  X(cudaErrorJitCompilerNotFound, 221, "jit compiler not found")                    \
  X(cudaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found")     \
  X(cudaErrorSharedObjectInitFailed, 303, "shared object init failed")              \
  X(cudaErrorOperatingSystem, 304, "operating system")                              \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                 \
  X(cudaErrorNotReady, 600, "device not ready")                                     \
  X(cudaErrorIllegalAddress, 700, "illegal memory access")                          \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")  \
  X(cudaErrorLaunchTimeout, 702, "launch timed out")                                \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")       \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")               \
  X(cudaErrorSetOnActiveProcess, 708, "the device is already active")               \
  X(cudaErrorAssert, 710, "device-side assert triggered")                           \
  X(cudaErrorTooManyPeers, 711, "too many peers")                                   \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "host memory is already registered") \
  X(cudaErrorHostMemoryNotRegistered, 713, "host memory is not registered")         \
  X(cudaErrorHardwareStackError, 714, "hardware stack error")                       \
  X(cudaErrorIllegalInstruction, 715, "illegal instruction")                        \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                          \
  X(cudaErrorInvalidAddressSpace, 717, "invalid address space")                     \
  X(cudaErrorInvalidPc, 718, "invalid pc")                                          \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                      \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "cooperative launch too large")        \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                          \
  X(cudaErrorNotSupported, 801, "operation not supported")                          \
  X(cudaErrorUnknown, 999, "unknown error")                                         \
  X(cudaErrorApiFailureBase, 10000, "API failure")
