// Arithmetic in a stated rounding mode, such as __fadd_rd. Part of fsim_maths.h.
//
// The hardware rounds to nearest, so each operation also finds the sign of its error, and steps to the neighbour.
#pragma once

template <__fsim_rounding Mode, class T>
__FSIM_INLINE T __fsim_add(T x, T y) {
  // By symmetry, which also gives x - x the negative zero that it has when rounding down.
  if constexpr (Mode == __fsim_rd) return -__fsim_add<__fsim_ru>(-x, -y);
  return __fsim_redirect<Mode>(x + y, __fsim_sum_error(x, y));
}

// The errors of these three are found on the mantissas, where they cannot underflow.
template <__fsim_rounding Mode, class T>
__FSIM_INLINE T __fsim_multiply(T x, T y) {
  if (Mode == __fsim_rn) return x * y;
  int x_power, y_power;
  const T x_digits = frexp(x, &x_power), y_digits = frexp(y, &y_power);
  return __fsim_redirect<Mode>(x * y, fma(x_digits, y_digits, -ldexp(x * y, -x_power - y_power)));
}

template <__fsim_rounding Mode, class T>
__FSIM_INLINE T __fsim_divide(T x, T y) {
  if (Mode == __fsim_rn) return x / y;
  int x_power, y_power;
  const T x_digits = frexp(x, &x_power), y_digits = frexp(y, &y_power);
  const T rest = fma(-ldexp(x / y, y_power - x_power), y_digits, x_digits);
  return __fsim_redirect<Mode>(x / y, y < 0 ? -rest : rest);
}

template <__fsim_rounding Mode, class T>
__FSIM_INLINE T __fsim_root(T x) {
  if (Mode == __fsim_rn) return sqrt(x);
  int power;
  const T digits = frexp(sqrt(x), &power);
  return __fsim_redirect<Mode>(sqrt(x), fma(-digits, digits, ldexp(x, -2 * power)));
}

#define __FSIM_ARITHMETIC(mode, T, prefix)                                                      \
  __FSIM_DEVICE T prefix##add_##mode(T x, T y) { return __fsim_add<__fsim_##mode>(x, y); }      \
  __FSIM_DEVICE T prefix##sub_##mode(T x, T y) { return __fsim_add<__fsim_##mode>(x, -y); }     \
  __FSIM_DEVICE T prefix##mul_##mode(T x, T y) { return __fsim_multiply<__fsim_##mode>(x, y); } \
  __FSIM_DEVICE T prefix##div_##mode(T x, T y) { return __fsim_divide<__fsim_##mode>(x, y); }   \
  __FSIM_DEVICE T prefix##rcp_##mode(T x) { return __fsim_divide<__fsim_##mode>((T)1, x); }     \
  __FSIM_DEVICE T prefix##sqrt_##mode(T x) { return __fsim_root<__fsim_##mode>(x); }
__FSIM_EACH_ROUNDING(__FSIM_ARITHMETIC, float, __f);
__FSIM_EACH_ROUNDING(__FSIM_ARITHMETIC, double, __d);

__FSIM_DEVICE float __frsqrt_rn(float x) { return (float)(1 / sqrt((double)x)); }
__FSIM_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
__FSIM_DEVICE float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }
__FSIM_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

// The product of floats is exact as a double, and two roundings in one direction are as good as one.
#define __FSIM_DIRECTED_FMA(mode, ...)                                                                     \
  __FSIM_DEVICE float __fmaf_##mode(float x, float y, float z) {                                           \
    return __fsim_to_real<__fsim_##mode, float>(__fsim_add<__fsim_##mode>((double)x * y, (double)z));      \
  }                                                                                                        \
  __FSIM_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) { return __fmaf_##mode(x, y, z); }     \
  __device__ __FSIM_UNSUPPORTED("a double fused multiply-add with directed rounding") double __fma_##mode( \
      double, double, double);
__FSIM_EACH_DIRECTION(__FSIM_DIRECTED_FMA);
