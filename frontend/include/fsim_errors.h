// The runtime's error codes, with CUDA's numbers. Many are here only because programs name them.
#pragma once

#define __FSIM_ERRORS(X)                                                            \
  X(cudaSuccess, 0, "no error")                                                     \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                   \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                  \
  X(cudaErrorInitializationError, 3, "initialization error")                        \
  X(cudaErrorCudartUnloading, 4, "driver shutting down")                            \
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
  X(cudaErrorDevicesUnavailable, 46, "devices unavailable")                         \
  X(cudaErrorMissingConfiguration, 52, "launch is not configured")                  \
  X(cudaErrorPriorLaunchFailure, 53, "an earlier launch failed")                    \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                  \
  X(cudaErrorNoDevice, 100, "no device")                                            \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                          \
  X(cudaErrorStartupFailure, 127, "startup failure")                                \
  X(cudaErrorMapBufferObjectFailed, 205, "mapping a buffer failed")                 \
  X(cudaErrorUnmapBufferObjectFailed, 206, "unmapping a buffer failed")             \
  X(cudaErrorNoKernelImageForDevice, 209, "no kernel image")                        \
  X(cudaErrorUnsupportedLimit, 215, "unsupported limit")                            \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                 \
  X(cudaErrorNotReady, 600, "device not ready")                                     \
  X(cudaErrorIllegalAddress, 700, "illegal memory access")                          \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")  \
  X(cudaErrorLaunchTimeout, 702, "launch timed out")                                \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")       \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")               \
  X(cudaErrorSetOnActiveProcess, 708, "the device is already active")               \
  X(cudaErrorAssert, 710, "device-side assert triggered")                           \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "host memory is already registered") \
  X(cudaErrorHostMemoryNotRegistered, 713, "host memory is not registered")         \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                      \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                          \
  X(cudaErrorNotSupported, 801, "operation not supported")                          \
  X(cudaErrorUnknown, 999, "unknown error")                                         \
  X(cudaErrorApiFailureBase, 10000, "API failure")
