// Channel formats by type, and the texture references that CUDA has since removed.
#pragma once
#pragma GCC system_header

#include "cuda_runtime_api.h"

// What a texel is made of. `real` is what it becomes under cudaReadModeNormalizedFloat.
template <class __T>
struct __fsim_texel {
  typedef __T channel;
  typedef float real;
  static const int channels = 1;
};
#define __FSIM_TEXEL(name, count)             \
  template <>                                 \
  struct __fsim_texel<name##count> {          \
    typedef decltype(name##count::x) channel; \
    typedef float##count real;                \
    static const int channels = count;        \
  };
#define __FSIM_TEXELS(name, T) __FSIM_TEXEL(name, 1) __FSIM_TEXEL(name, 2) __FSIM_TEXEL(name, 4)
__FSIM_EACH_VECTOR(__FSIM_TEXELS);

template <class __T>
static inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __fsim_texel<__T>::channel __channel;
  const int __bits = 8 * sizeof(__channel);
  const int __count = __fsim_texel<__T>::channels;
  return {__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0, __count > 2 ? __bits : 0,
          !__is_integral(__channel) ? cudaChannelFormatKindFloat
          : __is_signed(__channel)  ? cudaChannelFormatKindSigned
                                    : cudaChannelFormatKindUnsigned};
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

// On the device, Clang makes one of these a 64-bit handle.
template <class __T, int __dims = cudaTextureType1D, enum cudaTextureReadMode __mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __edge = cudaAddressModeClamp,
          cudaChannelFormatDesc __format = cudaCreateChannelDesc<__T>())
      : textureReference{__normalized, __filter, {__edge, __edge, __edge}, __format, __mode} {}
};

static inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __texture, const void* __start,
                                          const cudaChannelFormatDesc& __format, size_t __bytes = 0xffffffffu) {
  return cudaBindTexture(__offset, &__texture, __start, &__format, __bytes);
}
static inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __texture, const void* __start,
                                          size_t __bytes = 0xffffffffu) {
  return cudaBindTexture(__offset, &__texture, __start, &__texture.channelDesc, __bytes);
}
static inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __start,
                                            const cudaChannelFormatDesc& __format, size_t __width, size_t __height,
                                            size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __start, &__format, __width, __height, __pitch);
}
static inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __start,
                                            size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __start, &__texture.channelDesc, __width, __height, __pitch);
}
static inline cudaError_t cudaBindTextureToArray(const textureReference& __texture, cudaArray_const_t __array,
                                                 const cudaChannelFormatDesc& __format) {
  return cudaBindTextureToArray(&__texture, __array, &__format);
}
static inline cudaError_t cudaBindTextureToArray(const textureReference& __texture, cudaArray_const_t __array) {
  return cudaBindTextureToArray(&__texture, __array, nullptr);
}
static inline cudaError_t cudaUnbindTexture(const textureReference& __texture) { return cudaUnbindTexture(&__texture); }
