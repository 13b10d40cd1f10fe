// IEEE half precision: __half, __half2 and their functions, for host and device. Also for plain C++ files.
#pragma once
#define __CUDA_FP16_H__

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#include "fsim_short_floats.h"

struct __half_raw {
  unsigned short x;
};

struct __half {
  _Float16 __x;

  static constexpr unsigned short __infinity = 0x7c00;
  __FSIM_SHORT_MEMBERS(__half);
  __FSIM_BOTH_SIDES _Float16 __number() const { return __x; }

  template <__fsim_rounding _Mode, class _Tp>
  static __FSIM_BOTH_SIDES __half __rounded(_Tp __value) {
    __half __result;
    // An integer that float cannot hold exactly is far beyond the largest half.
    if constexpr (__is_integral(_Tp) && _Mode != __fsim_rn)
      __result.__x = __fsim_to_real<_Mode, _Float16>((float)__value);
    else if constexpr (_Mode != __fsim_rn)
      __result.__x = __fsim_to_real<_Mode, _Float16>(__value);
    else
      __result.__x = (_Float16)__value;
    return __result;
  }
};

__FSIM_ANYWHERE __half __hfma(__half __a, __half __b, __half __c) {
#ifdef __CUDA_ARCH__
  return __half::__rounded<__fsim_rn>((_Float16)__builtin_fmaf16(__a.__x, __b.__x, __c.__x));
#else
  // The host would go through float, and round twice.
  return (double)__a.__x * (double)__b.__x + (double)__c.__x;
#endif
}

#ifdef __CUDA__
__FSIM_DEVICE __half __fsim_atomic_add(__half* __at, __half __a) {
  return __half::__rounded<__fsim_rn>(__atomic_fetch_add(&__at->__x, __a.__x, __ATOMIC_RELAXED));
}
#endif

__FSIM_SHORT_FLOAT(__half, __half2, half, half2);

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
