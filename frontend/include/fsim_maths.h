// CUDA's maths library: the functions of <math.h> for the device, and CUDA's additions for both sides.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "fsim_float_bits.h"

// `type` exists only for numbers, which keeps the templates below out of the way of users' own overloads.
template <bool Numbers>
struct __fsim_promotion {};
template <>
struct __fsim_promotion<true> {
  typedef double type;
};
template <class... Ts>
using __fsim_promoted = typename __fsim_promotion<((__is_arithmetic(Ts) && !__is_same(Ts, long double)) && ...)>::type;

// The C++ library's own overloads count as device functions too, but call built-ins that are not hardware. The
// attribute lets these stand beside them, and win.
#define __FSIM_PREFERRED __attribute__((enable_if(true, ""))) static inline __device__
#define __FSIM_ALSO_IN_STD(name) \
  namespace std {                \
  using ::name;                  \
  using ::name##f;               \
  }

// Each function has a float overload, without which `sqrt(x)` would cost a double unit.
#define __FSIM_UNARY_OVERLOADS(name)                                         \
  __FSIM_PREFERRED decltype(name##f(0)) name(float x) { return name##f(x); } \
  template <class T>                                                         \
  __FSIM_PREFERRED decltype(name(__fsim_promoted<T>())) name(T x) {          \
    return name((double)x);                                                  \
  }                                                                          \
  __FSIM_ALSO_IN_STD(name)
#define __FSIM_BINARY_OVERLOADS(name)                                     \
  __FSIM_PREFERRED float name(float x, float y) { return name##f(x, y); } \
  template <class A, class B>                                             \
  __FSIM_PREFERRED __fsim_promoted<A, B> name(A x, B y) {                 \
    return name((double)x, (double)y);                                    \
  }                                                                       \
  __FSIM_ALSO_IN_STD(name)

// A function that is only declared runs as the C library's, and gets its hardware cost from configs/maths.yaml.
#define __FSIM_OPERATOR extern "C" __device__ __attribute__((const))
#define __FSIM_UNARY(name)              \
  __FSIM_OPERATOR float name##f(float); \
  __FSIM_OPERATOR double name(double);  \
  __FSIM_UNARY_OVERLOADS(name)
#define __FSIM_BINARY(name)                    \
  __FSIM_OPERATOR float name##f(float, float); \
  __FSIM_OPERATOR double name(double, double); \
  __FSIM_BINARY_OVERLOADS(name)

// Ahead of pow's other overloads, so that std gets it too.
__FSIM_OPERATOR float powf(float, float);
__FSIM_PREFERRED float pow(float x, int y) { return powf(x, (float)y); }

__FSIM_UNARY(sqrt);
__FSIM_UNARY(cbrt);
__FSIM_UNARY(exp);
__FSIM_UNARY(exp2);
__FSIM_UNARY(exp10);
__FSIM_UNARY(expm1);
__FSIM_UNARY(log);
__FSIM_UNARY(log2);
__FSIM_UNARY(log10);
__FSIM_UNARY(log1p);
__FSIM_UNARY(sin);
__FSIM_UNARY(cos);
__FSIM_UNARY(tan);
__FSIM_UNARY(asin);
__FSIM_UNARY(acos);
__FSIM_UNARY(atan);
__FSIM_UNARY(sinh);
__FSIM_UNARY(cosh);
__FSIM_UNARY(tanh);
__FSIM_UNARY(asinh);
__FSIM_UNARY(acosh);
__FSIM_UNARY(atanh);
__FSIM_UNARY(erf);
__FSIM_UNARY(erfc);
__FSIM_UNARY(lgamma);
__FSIM_UNARY(tgamma);
__FSIM_UNARY(fabs);
__FSIM_UNARY(floor);
__FSIM_UNARY(ceil);
__FSIM_UNARY(trunc);
__FSIM_UNARY(round);
__FSIM_UNARY(rint);
__FSIM_UNARY(nearbyint);
__FSIM_BINARY(pow);
__FSIM_BINARY(atan2);
__FSIM_BINARY(hypot);
__FSIM_BINARY(fmod);
__FSIM_BINARY(remainder);
__FSIM_BINARY(fmin);
__FSIM_BINARY(fmax);
__FSIM_BINARY(fdim);
__FSIM_BINARY(copysign);

__FSIM_OPERATOR float fmaf(float, float, float);
__FSIM_OPERATOR double fma(double, double, double);
__FSIM_PREFERRED float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class A, class B, class C>
__FSIM_PREFERRED __fsim_promoted<A, B, C> fma(A x, B y, C z) {
  return fma((double)x, (double)y, (double)z);
}
__FSIM_ALSO_IN_STD(fma);

// The host has no plain function of these names to fall back on, so they serve both sides.
#define __FSIM_CLASS(name, test)                                           \
  __FSIM_PREFERRED __host__ constexpr bool name(float x) { return test; }  \
  __FSIM_PREFERRED __host__ constexpr bool name(double x) { return test; } \
  namespace std {                                                          \
  using ::name;                                                            \
  }
__FSIM_CLASS(isnan, __fsim_is_nan(x));
__FSIM_CLASS(isinf, __fsim_is_infinite(x));
__FSIM_CLASS(isfinite, __fsim_is_finite(x));
__FSIM_CLASS(isnormal, __fsim_is_finite(x) && __fsim_magnitude(x) >> __fsim_format<decltype(x)>::__fraction_bits);
__FSIM_CLASS(signbit, __fsim_sign(x));
__FSIM_INLINE int __isnanf(float x) { return isnan(x); }
__FSIM_INLINE int __isnan(double x) { return isnan(x); }
__FSIM_INLINE int __isinff(float x) { return isinf(x); }
__FSIM_INLINE int __isinf(double x) { return isinf(x); }
__FSIM_INLINE int __finitef(float x) { return isfinite(x); }
__FSIM_INLINE int __finite(double x) { return isfinite(x); }
__FSIM_INLINE int __signbitf(float x) { return signbit(x); }
__FSIM_INLINE int __signbit(double x) { return signbit(x); }

#define __FSIM_BUILT_FUNCTION __FSIM_INLINE
#include "fsim_built_maths.h"

__FSIM_UNARY_OVERLOADS(ilogb);
__FSIM_UNARY_OVERLOADS(logb);
__FSIM_UNARY_OVERLOADS(lround);
__FSIM_UNARY_OVERLOADS(llround);
__FSIM_UNARY_OVERLOADS(lrint);
__FSIM_UNARY_OVERLOADS(llrint);
__FSIM_BINARY_OVERLOADS(nextafter);
#define __FSIM_MIXED_OVERLOADS(name, Second)                               \
  __FSIM_PREFERRED float name(float x, Second y) { return name##f(x, y); } \
  template <class T>                                                       \
  __FSIM_PREFERRED __fsim_promoted<T> name(T x, Second y) {                \
    return name((double)x, y);                                             \
  }                                                                        \
  __FSIM_ALSO_IN_STD(name)
__FSIM_MIXED_OVERLOADS(frexp, int*);
__FSIM_MIXED_OVERLOADS(ldexp, int);
__FSIM_MIXED_OVERLOADS(scalbn, int);
__FSIM_MIXED_OVERLOADS(scalbln, long);
__FSIM_PREFERRED float modf(float x, float* whole) { return modff(x, whole); }
__FSIM_PREFERRED float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
__FSIM_ANYWHERE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__FSIM_ALSO_IN_STD(modf);
__FSIM_ALSO_IN_STD(remquo);
__FSIM_ALSO_IN_STD(nan);

__FSIM_INLINE int abs(int x) { return x < 0 ? -x : x; }
__FSIM_INLINE long labs(long x) { return x < 0 ? -x : x; }
__FSIM_INLINE long long llabs(long long x) { return x < 0 ? -x : x; }
__FSIM_PREFERRED long abs(long x) { return labs(x); }
__FSIM_PREFERRED long long abs(long long x) { return llabs(x); }
namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std

#define __FSIM_INTEGER_EXTREMES(least, most, R, A, B)                     \
  __FSIM_ANYWHERE R least(A x, B y) { return (R)y < (R)x ? (R)y : (R)x; } \
  __FSIM_ANYWHERE R most(A x, B y) { return (R)x < (R)y ? (R)y : (R)x; }
#define __FSIM_MIN_MAX(T)                                               \
  __FSIM_INTEGER_EXTREMES(min, max, T, T, T)                            \
  __FSIM_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, unsigned T) \
  __FSIM_INTEGER_EXTREMES(min, max, unsigned T, T, unsigned T)          \
  __FSIM_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, T)
__FSIM_MIN_MAX(int);
__FSIM_MIN_MAX(long);
__FSIM_MIN_MAX(long long);
__FSIM_INTEGER_EXTREMES(umin, umax, unsigned, unsigned, unsigned);
__FSIM_INTEGER_EXTREMES(llmin, llmax, long long, long long, long long);
__FSIM_INTEGER_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long);
#define __FSIM_REAL_EXTREMES(R, A, B)                          \
  __FSIM_ANYWHERE R min(A x, B y) { return fmin((R)x, (R)y); } \
  __FSIM_ANYWHERE R max(A x, B y) { return fmax((R)x, (R)y); }
__FSIM_REAL_EXTREMES(float, float, float);
__FSIM_REAL_EXTREMES(double, double, double);
__FSIM_REAL_EXTREMES(double, float, double);
__FSIM_REAL_EXTREMES(double, double, float);

// A GPU's fast approximations. An FPGA has no such units, so these are the full-precision functions.
__FSIM_INLINE float __expf(float x) { return expf(x); }
__FSIM_INLINE float __exp10f(float x) { return exp10f(x); }
__FSIM_INLINE float __logf(float x) { return logf(x); }
__FSIM_INLINE float __log2f(float x) { return log2f(x); }
__FSIM_INLINE float __log10f(float x) { return log10f(x); }
__FSIM_INLINE float __sinf(float x) { return sinf(x); }
__FSIM_INLINE float __cosf(float x) { return cosf(x); }
__FSIM_INLINE float __tanf(float x) { return tanf(x); }
__FSIM_INLINE float __tanhf(float x) { return tanhf(x); }
__FSIM_INLINE float __powf(float x, float y) { return powf(x, y); }
__FSIM_INLINE void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__FSIM_DEVICE float __fdividef(float x, float y) { return x / y; }
__FSIM_DEVICE float fdividef(float x, float y) { return x / y; }
__FSIM_DEVICE double fdivide(double x, double y) { return x / y; }
__FSIM_DEVICE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
__FSIM_DEVICE float saturate(float x) { return __saturatef(x); }

#include "fsim_bessel.h"
#include "fsim_directed_maths.h"
#include "fsim_special_maths.h"
