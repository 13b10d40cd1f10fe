// What the maths, the conversions and the 16-bit types share: the fields of a float, and directed rounding.
#pragma once

#include "fsim_qualifiers.h"

template <class _Real>
struct __fsim_format;
template <>
struct __fsim_format<_Float16> {
  typedef unsigned short __word;
};
template <>
struct __fsim_format<float> {
  typedef unsigned __word;
  static constexpr int __fraction_bits = 23, __bias = 127;
};
template <>
struct __fsim_format<double> {
  typedef unsigned long long __word;
  static constexpr int __fraction_bits = 52, __bias = 1023;
};
template <class _Real>
using __fsim_word = typename __fsim_format<_Real>::__word;

#define __FSIM_ON_REALS  \
  template <class _Real> \
  static inline __FSIM_BOTH_SIDES

__FSIM_ON_REALS constexpr __fsim_word<_Real> __fsim_bits(_Real __x) {
  return __builtin_bit_cast(__fsim_word<_Real>, __x);
}
__FSIM_ON_REALS constexpr _Real __fsim_from_bits(__fsim_word<_Real> __bits) {
  return __builtin_bit_cast(_Real, __bits);
}
__FSIM_ON_REALS constexpr bool __fsim_sign(_Real __x) { return __fsim_bits(__x) >> (8 * sizeof(_Real) - 1); }
// The bits without the sign, which order as the magnitudes do.
__FSIM_ON_REALS constexpr __fsim_word<_Real> __fsim_magnitude(_Real __x) {
  return __fsim_bits(__x) & (__fsim_word<_Real>(-1) >> 1);
}
__FSIM_ON_REALS constexpr bool __fsim_is_finite(_Real __x) {
  return __fsim_magnitude(__x) < __fsim_bits((_Real)__builtin_inff());
}
__FSIM_ON_REALS constexpr bool __fsim_is_infinite(_Real __x) {
  return __fsim_magnitude(__x) == __fsim_bits((_Real)__builtin_inff());
}
__FSIM_ON_REALS constexpr bool __fsim_is_nan(_Real __x) {
  return __fsim_magnitude(__x) > __fsim_bits((_Real)__builtin_inff());
}

// To nearest, towards zero, up and down, as in the names of CUDA's intrinsics. Rounding to odd keeps a second rounding,
// to a narrower type, from going wrong.
enum __fsim_rounding { __fsim_rn, __fsim_rz, __fsim_ru, __fsim_rd, __fsim_odd };

#define __FSIM_EACH_DIRECTION(apply, ...) apply(rz, __VA_ARGS__) apply(ru, __VA_ARGS__) apply(rd, __VA_ARGS__)
#define __FSIM_EACH_ROUNDING(apply, ...) apply(rn, __VA_ARGS__) __FSIM_EACH_DIRECTION(apply, __VA_ARGS__)

// Corrects a result that was rounded to nearest. Of the error, exact less rounded, only the sign counts; NaN is none.
template <__fsim_rounding _Mode, class _Real, class _Error>
static inline __FSIM_BOTH_SIDES _Real __fsim_redirect(_Real __nearest, _Error __error) {
  if (_Mode == __fsim_rn) return __nearest;
  const bool __negative = __fsim_sign(__nearest), __above = __error > 0, __below = __error < 0;
  const bool __too_small = __negative ? __below : __above, __too_large = __negative ? __above : __below;
  const __fsim_word<_Real> __bits = __fsim_bits(__nearest);
  if (_Mode == __fsim_odd) return __fsim_from_bits<_Real>((__bits - __too_large) | (__above | __below));
  const bool __outwards = _Mode == (__negative ? __fsim_rd : __fsim_ru);
  return __fsim_from_bits<_Real>(__outwards ? __bits + __too_small : __bits - __too_large);
}

// The exact error of x + y.
__FSIM_ON_REALS _Real __fsim_sum_error(_Real __x, _Real __y) {
  const bool __ordered = __fsim_magnitude(__x) >= __fsim_magnitude(__y);
  return (__ordered ? __y : __x) - ((__x + __y) - (__ordered ? __x : __y));
}

// Converts a wider float or an integer.
template <__fsim_rounding _Mode, class _Real, class _From>
static inline __FSIM_BOTH_SIDES _Real __fsim_to_real(_From __x) {
  const _Real __nearest = (_Real)__x;
  if (_Mode == __fsim_rn) return __nearest;
  if constexpr (__is_integral(_From)) {
    // The largest integers round to a power of two that their type cannot hold.
    constexpr _Real __limit = (_Real)(1ull << (8 * sizeof(_From) - 1)) * (__is_signed(_From) ? 1 : 2);
    if (__nearest >= __limit) return __fsim_redirect<_Mode>(__nearest, -1);
  }
  const _From __back = (_From)__nearest;
  return __fsim_redirect<_Mode>(__nearest, (__x > __back) - (__x < __back));
}

template <__fsim_rounding _Mode>
static inline __FSIM_BOTH_SIDES float __fsim_whole(float __x) {
  return _Mode == __fsim_rn   ? __builtin_rintf(__x)
         : _Mode == __fsim_ru ? __builtin_ceilf(__x)
         : _Mode == __fsim_rd ? __builtin_floorf(__x)
                              : __x;
}
template <__fsim_rounding _Mode>
static inline __FSIM_BOTH_SIDES double __fsim_whole(double __x) {
  return _Mode == __fsim_rn   ? __builtin_rint(__x)
         : _Mode == __fsim_ru ? __builtin_ceil(__x)
         : _Mode == __fsim_rd ? __builtin_floor(__x)
                              : __x;
}

// Saturates as a GPU does. NaN becomes 0, or the top bit alone if either type has 64 bits.
template <__fsim_rounding _Mode, class _Integer, class _Real>
static inline __FSIM_BOTH_SIDES _Integer __fsim_to_integer(_Real __x) {
  constexpr _Integer __top = (_Integer)(1ull << (8 * sizeof(_Integer) - 1));
  constexpr _Integer __least = __is_signed(_Integer) ? __top : 0, __most = (_Integer)~__least;
  const _Real __rounded = __fsim_whole<_Mode>(__x);
  // A cast alone would do at run time on the device, but is undefined for a constant and on the host.
  if (__fsim_is_nan(__x)) return sizeof(_Integer) == 8 || sizeof(_Real) == 8 ? __top : 0;
  return __rounded >= (_Real)__most ? __most : __rounded <= (_Real)__least ? __least : (_Integer)__rounded;
}
