// The functions of <math.h> that are built from others, and so cost what their parts cost. Part of fsim_maths.h and of
// hls/fsim/libm.h, which say how helpers (__FSIM_INLINE) and the functions themselves (__FSIM_BUILT_FUNCTION) are
// declared.
#pragma once

template <class T>
__FSIM_INLINE T __fsim_frexp(T x, int* power) {
  typedef __fsim_word<T> Word;
  constexpr int fraction = __fsim_format<T>::__fraction_bits, half = __fsim_format<T>::__bias - 1;
  const Word magnitude = __fsim_magnitude(x);
  const int field = magnitude >> fraction;
  const int shift = field == 0 ? __builtin_clzg(magnitude, 0) - (8 * (int)sizeof(T) - 1 - fraction) : 0;
  const bool ordinary = magnitude != 0 && isfinite(x);
  *power = ordinary ? (field == 0 ? 1 - shift : field) - half : 0;
  const Word digits = magnitude << shift & ((Word(1) << fraction) - 1);
  return ordinary ? copysign(__fsim_from_bits<T>(digits | Word(half) << fraction), x) : x;
}

// The exponent is set directly. One multiplication then rounds a subnormal result, or overflows.
template <class T>
__FSIM_INLINE T __fsim_ldexp(T x, long by) {
  typedef __fsim_word<T> Word;
  constexpr int fraction = __fsim_format<T>::__fraction_bits, bias = __fsim_format<T>::__bias;
  int power;
  const T digits = __fsim_frexp(x, &power);
  power += by < -4 * bias ? -4 * bias : by > 4 * bias ? 4 * bias : (int)by;
  power = power < 4 - 2 * bias ? 4 - 2 * bias : power > bias + 2 ? bias + 2 : power;
  const int first = power / 2;
  const T scaled = __fsim_from_bits<T>(__fsim_bits(digits) + (Word(first) << fraction));
  return x == 0 || !isfinite(x) ? x : scaled * __fsim_from_bits<T>(Word(power - first + bias) << fraction);
}

template <class T>
__FSIM_INLINE int __fsim_ilogb(T x) {
  int power;
  __fsim_frexp(x, &power);
  return x == 0 || isnan(x) ? -__INT_MAX__ - 1 : isinf(x) ? __INT_MAX__ : power - 1;
}

template <class T>
__FSIM_INLINE T __fsim_nextafter(T x, T towards) {
  if (isnan(x) || isnan(towards)) return (T)NAN;
  if (x == towards) return towards;
  if (x == 0) return copysign(__fsim_from_bits<T>(1), towards);
  return __fsim_from_bits<T>(__fsim_bits(x) + ((x < towards) != signbit(x) ? 1 : -1));
}

// Gives the three lowest bits of the quotient, as C asks.
template <class T>
__FSIM_INLINE T __fsim_remquo(T x, T y, int* quotient) {
  const T rest = remainder(x, y), unit = fabs(y);
  const T eighths = fmod(fabs(x), 8 * unit) / unit - (signbit(x) ? -rest : rest) / unit;
  const int low = isnan(rest) ? 0 : (int)rint(eighths) & 7;
  *quotient = signbit(x) != signbit(y) ? -low : low;
  return rest;
}

#define __FSIM_BUILT(T, f)                                                                                         \
  __FSIM_BUILT_FUNCTION T frexp##f(T x, int* power) { return __fsim_frexp(x, power); }                             \
  __FSIM_BUILT_FUNCTION T ldexp##f(T x, int power) { return __fsim_ldexp(x, power); }                              \
  __FSIM_BUILT_FUNCTION T scalbn##f(T x, int power) { return __fsim_ldexp(x, power); }                             \
  __FSIM_BUILT_FUNCTION T scalbln##f(T x, long power) { return __fsim_ldexp(x, power); }                           \
  __FSIM_BUILT_FUNCTION int ilogb##f(T x) { return __fsim_ilogb(x); }                                              \
  __FSIM_BUILT_FUNCTION T logb##f(T x) { return x == 0 ? -INFINITY : isfinite(x) ? (T)__fsim_ilogb(x) : fabs(x); } \
  __FSIM_BUILT_FUNCTION T nextafter##f(T x, T towards) { return __fsim_nextafter(x, towards); }                    \
  __FSIM_BUILT_FUNCTION T remquo##f(T x, T y, int* quotient) { return __fsim_remquo(x, y, quotient); }             \
  __FSIM_BUILT_FUNCTION T modf##f(T x, T* whole) {                                                                 \
    *whole = trunc(x);                                                                                             \
    return copysign(isinf(x) ? 0 : x - trunc(x), x);                                                               \
  }                                                                                                                \
  __FSIM_BUILT_FUNCTION long lround##f(T x) { return (long)round(x); }                                             \
  __FSIM_BUILT_FUNCTION long long llround##f(T x) { return (long long)round(x); }                                  \
  __FSIM_BUILT_FUNCTION long lrint##f(T x) { return (long)rint(x); }                                               \
  __FSIM_BUILT_FUNCTION long long llrint##f(T x) { return (long long)rint(x); }                                    \
  __FSIM_BUILT_FUNCTION T nan##f(const char*) { return (T)NAN; }                                                   \
  __FSIM_BUILT_FUNCTION void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }
__FSIM_BUILT(float, f);
__FSIM_BUILT(double, );
