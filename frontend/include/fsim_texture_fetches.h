// Reading textures on the device. An FPGA has no texture unit, so this code is the hardware: loads from global memory,
// with the addressing and the filter around them. Branches on a texture's format and modes cost nothing.
#pragma once

extern "C" __device__ __attribute__((const)) const char* __fsim_texture_data(cudaTextureObject_t);
extern "C" __device__ __attribute__((const)) int __fsim_texture_word(cudaTextureObject_t, int);

// The texels along one axis that a fetch needs.
struct __fsim_axis {
  int low, high;  // -1 beyond a border
  float weight;   // of `high`
};

struct __fsim_sampler {
  cudaTextureObject_t handle;

  __device__ int word(int __index) const { return __fsim_texture_word(handle, __index); }
  __device__ bool filters() const { return word(__fsim_texture_filter) == cudaFilterModeLinear; }

  template <class __Channel>
  __device__ __Channel channel(long __row, int __x, int __index) const {
    if (__index >= word(__fsim_texture_channels)) return 0;
    const int __bytes = word(__fsim_texture_channel_bytes);
    const char* __at =
        __fsim_texture_data(handle) + __row + ((long)__x * word(__fsim_texture_channels) + __index) * __bytes;
    if (word(__fsim_texture_format) == cudaChannelFormatKindFloat && __bytes == 2) return (float)*(const _Float16*)__at;
    if (__bytes == 4 && sizeof(__Channel) == 4) return *(const __Channel*)__at;
    const bool __has_sign = word(__fsim_texture_format) == cudaChannelFormatKindSigned;
    int __whole;
    if (__bytes == 4) {
      __whole = *(const int*)__at;
    } else if (__bytes == 2) {
      const short __raw = *(const short*)__at;
      __whole = __has_sign ? __raw : (unsigned short)__raw;
    } else {
      const signed char __raw = *__at;
      __whole = __has_sign ? __raw : (unsigned char)__raw;
    }
    if (__is_integral(__Channel)) return __whole;
    if (word(__fsim_texture_read_mode) == cudaReadModeElementType) return __builtin_bit_cast(float, __whole);
    const float __share = __whole / (float)((1 << (8 * __bytes - __has_sign)) - 1);
    return __has_sign ? __builtin_fmaxf(__share, -1) : __share;
  }

  __device__ int edge(int __dim) const {
    const int __mode = word(__fsim_texture_addressing + __dim);
    return word(__fsim_texture_normalized) || __mode == cudaAddressModeBorder ? __mode : cudaAddressModeClamp;
  }

  __device__ int within(int __dim, int __index) const {
    const int __last = word(__fsim_texture_extent + __dim) - 1;
    if (edge(__dim) == cudaAddressModeBorder) return (unsigned)__index > __last ? -1 : __index;
    if (edge(__dim) == cudaAddressModeWrap) return __index < 0 ? __last : __index > __last ? 0 : __index;
    return __index < 0 ? 0 : __index > __last ? __last : __index;
  }

  // A weight has eight bits of fraction, as on a GPU.
  __device__ __fsim_axis axis(int __dim, float __at) const {
    if (edge(__dim) == cudaAddressModeWrap) __at -= __builtin_floorf(__at);
    if (edge(__dim) == cudaAddressModeMirror) __at = __builtin_fabsf(__at - 2 * __builtin_rintf(0.5f * __at));
    if (word(__fsim_texture_normalized)) __at *= word(__fsim_texture_extent + __dim);
    if (!filters()) return {within(__dim, (int)__builtin_floorf(__at)), 0, 0};
    const float __low = __builtin_floorf(__at - 0.5f);
    return {within(__dim, (int)__low), within(__dim, (int)__low + 1),
            __builtin_rintf((__at - 0.5f - __low) * 256) * 0x1p-8f};
  }

  __device__ __fsim_axis layer(int __dim, int __index) const {
    const int __last = word(__fsim_texture_extent + __dim) - 1;
    return {__index < 0 ? 0 : __index > __last ? __last : __index, 0, 0};
  }

  template <class __Channel>
  __device__ __Channel texel(int __x, int __y, int __z, int __index) const {
    const bool __bordered =
        edge(0) == cudaAddressModeBorder | edge(1) == cudaAddressModeBorder | edge(2) == cudaAddressModeBorder;
    if (__bordered & (__x | __y | __z) < 0) return 0;
    return channel<__Channel>(((long)__z * word(__fsim_texture_extent + 1) + __y) * word(__fsim_texture_pitch), __x,
                              __index);
  }

  // Interpolates along the first `__dims` axes.
  template <class __Channel, int __dims>
  __device__ __Channel sample(__fsim_axis __x, __fsim_axis __y, __fsim_axis __z, int __index) const {
    if (__dims == 0) return texel<__Channel>(__x.low, __y.low, __z.low, __index);
    const int __fewer = __dims > 0 ? __dims - 1 : 0;
    const __Channel __low = sample<__Channel, __fewer>(__x, __y, __z, __index);
    if (__is_integral(__Channel) || !filters()) return __low;
    __fsim_axis& __along = __dims == 1 ? __x : __dims == 2 ? __y : __z;
    __along.low = __along.high;
    return (1 - __along.weight) * __low + __along.weight * sample<__Channel, __fewer>(__x, __y, __z, __index);
  }

  template <class __T, class __Read>
  static __device__ __T gather(__Read __read) {
    __T __made;
    auto* __parts = (typename __fsim_texel<__T>::channel*)&__made;
    __parts[0] = __read(0);
    if (__fsim_texel<__T>::channels > 1) __parts[1] = __read(1);
    if (__fsim_texel<__T>::channels > 2) __parts[2] = __read(2), __parts[3] = __read(3);
    return __made;
  }

  template <class __T, int __dims>
  __device__ __T fetch(__fsim_axis __x, __fsim_axis __y = {}, __fsim_axis __z = {}) const {
    return gather<__T>(
        [&](int __index) { return sample<typename __fsim_texel<__T>::channel, __dims>(__x, __y, __z, __index); });
  }
};

template <class __T>
__FSIM_INLINE __T tex1Dfetch(cudaTextureObject_t __texture, int __x) {
  const __fsim_sampler __sampler{__texture};
  if ((unsigned)__x >= __sampler.word(__fsim_texture_extent)) return __T();
  return __sampler.gather<__T>(
      [&](int __index) { return __sampler.channel<typename __fsim_texel<__T>::channel>(0, __x, __index); });
}

#define __FSIM_FETCH(name, dims, parameters, ...)                                 \
  template <class __T>                                                            \
  __FSIM_INLINE __T name(cudaTextureObject_t __texture, __FSIM_LIST parameters) { \
    const __fsim_sampler __s{__texture};                                          \
    return __s.fetch<__T, dims>(__VA_ARGS__);                                     \
  }
#define __FSIM_LIST(...) __VA_ARGS__
__FSIM_FETCH(tex1D, 1, (float __x), __s.axis(0, __x))
__FSIM_FETCH(tex2D, 2, (float __x, float __y), __s.axis(0, __x), __s.axis(1, __y))
__FSIM_FETCH(tex3D, 3, (float __x, float __y, float __z), __s.axis(0, __x), __s.axis(1, __y), __s.axis(2, __z))
__FSIM_FETCH(tex1DLayered, 1, (float __x, int __z), __s.axis(0, __x), {}, __s.layer(2, __z))
__FSIM_FETCH(tex2DLayered, 2, (float __x, float __y, int __z), __s.axis(0, __x), __s.axis(1, __y), __s.layer(2, __z))

// The forms that take a texture reference, and the form that stores its result.
#define __FSIM_OTHER_FORMS(name)                                                                                   \
  template <class __T, int __dims, class... __At>                                                                  \
  __FSIM_INLINE __T name(texture<__T, __dims, cudaReadModeElementType> __texture, __At... __at) {                  \
    return name<__T>(*(cudaTextureObject_t*)&__texture, __at...);                                                  \
  }                                                                                                                \
  template <class __T, int __dims, class... __At>                                                                  \
  __FSIM_INLINE typename __fsim_texel<__T>::real name(texture<__T, __dims, cudaReadModeNormalizedFloat> __texture, \
                                                      __At... __at) {                                              \
    return name<typename __fsim_texel<__T>::real>(*(cudaTextureObject_t*)&__texture, __at...);                     \
  }                                                                                                                \
  template <class __T, class... __At>                                                                              \
  __FSIM_INLINE void name(__T* __result, cudaTextureObject_t __texture, __At... __at) {                            \
    *__result = name<__T>(__texture, __at...);                                                                     \
  }
__FSIM_OTHER_FORMS(tex1Dfetch)
__FSIM_OTHER_FORMS(tex1D)
__FSIM_OTHER_FORMS(tex2D)
__FSIM_OTHER_FORMS(tex3D)
__FSIM_OTHER_FORMS(tex1DLayered)
__FSIM_OTHER_FORMS(tex2DLayered)
