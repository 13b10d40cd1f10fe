// bfloat16, the top half of a float: __nv_bfloat16, __nv_bfloat162 and their functions, for host and device. Also for
// plain C++ files. The hardware is a float unit whose result is rounded.
#pragma once
#define __CUDA_BF16_H__

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#include "fsim_short_floats.h"

struct __nv_bfloat16_raw {
  unsigned short x;
};

struct __nv_bfloat16 {
  unsigned short __x;

  static constexpr unsigned short __infinity = 0x7f80;
  __FSIM_SHORT_MEMBERS(__nv_bfloat16);
  __FSIM_BOTH_SIDES float __number() const { return __fsim_from_bits<float>((unsigned)__x << 16); }

  template <__fsim_rounding _Mode>
  static __FSIM_BOTH_SIDES __nv_bfloat16 __rounded(float __value) {
    const unsigned __word = __fsim_bits(__value);
    const bool __outwards = _Mode == (__fsim_sign(__value) ? __fsim_rd : __fsim_ru);
    const unsigned __carry = _Mode == __fsim_rn ? 0x7fff + (__word >> 16 & 1) : __outwards ? 0xffff : 0;
    return __from_bits(__fsim_is_nan(__value) ? 0x7fff : (__word + __carry) >> 16);
  }
  template <__fsim_rounding _Mode, class _Tp>
  static __FSIM_BOTH_SIDES __nv_bfloat16 __rounded(_Tp __value) {
    return __rounded<_Mode>(__fsim_to_real<__fsim_odd, float>(__value));
  }
};

// The product is exact as a float, unless it overflows or is too small to matter.
__FSIM_ANYWHERE __nv_bfloat16 __hfma(__nv_bfloat16 __a, __nv_bfloat16 __b, __nv_bfloat16 __c) {
  const float __error = __fsim_sum_error(__a.__number() * __b.__number(), __c.__number());
  return __fsim_redirect<__fsim_odd>(__builtin_fmaf(__a, __b, __c), __fsim_is_finite(__error) ? __error : 0);
}

#ifdef __CUDA__
// Threads take turns, so with the read inside the loop each succeeds in its first trip.
__FSIM_DEVICE __nv_bfloat16 __fsim_atomic_add(__nv_bfloat16* __at, __nv_bfloat16 __a) {
  __nv_bfloat16 __old;
  do {
    __old.__x = __atomic_fetch_or(&__at->__x, 0, __ATOMIC_RELAXED);
  } while (atomicCAS(&__at->__x, __old.__x, __nv_bfloat16(__old.__number() + __a.__number()).__x) != __old.__x);
  return __old;
}
#endif

__FSIM_SHORT_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162);

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
