// The device's maths library. A function that is only declared here runs as the C library's, and gets its hardware
// cost from configs/maths.yaml. Each has a float overload, without which `sqrt(x)` would cost a double unit.
#pragma once

#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))

// `type` is defined only for numbers, which keeps the templates below out of the way of users' own overloads.
template <bool Number, bool Single>
struct __fsim_real {};
template <>
struct __fsim_real<true, true> {
  typedef float type;
};
template <>
struct __fsim_real<true, false> {
  typedef double type;
};
template <class A, class B>
using __fsim_promoted = typename __fsim_real<__is_arithmetic(A) && __is_arithmetic(B), false>::type;

#define __FSIM_UNARY(name)                                           \
  extern "C" __device__ __attribute__((const)) float name##f(float); \
  extern "C" __device__ __attribute__((const)) double name(double);  \
  __FSIM_INLINE float name(float x) { return name##f(x); }           \
  template <class T>                                                 \
  __FSIM_INLINE __fsim_promoted<T, T> name(T x) {                    \
    return name((double)x);                                          \
  }
#define __FSIM_BINARY(name)                                                 \
  extern "C" __device__ __attribute__((const)) float name##f(float, float); \
  extern "C" __device__ __attribute__((const)) double name(double, double); \
  __FSIM_INLINE float name(float x, float y) { return name##f(x, y); }      \
  template <class A, class B>                                               \
  __FSIM_INLINE __fsim_promoted<A, B> name(A x, B y) {                      \
    return name((double)x, (double)y);                                      \
  }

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

extern "C" __device__ __attribute__((const)) float fmaf(float, float, float);
extern "C" __device__ __attribute__((const)) double fma(double, double, double);
__FSIM_INLINE float fma(float x, float y, float z) { return fmaf(x, y, z); }
__FSIM_INLINE float pow(float x, int y) { return powf(x, (float)y); }

#define __FSIM_DERIVED(T, f)                                                                  \
  __FSIM_INLINE T rsqrt##f(T x) { return 1 / sqrt(x); }                                       \
  __FSIM_INLINE T rcbrt##f(T x) { return 1 / cbrt(x); }                                       \
  __FSIM_INLINE T sinpi##f(T x) { return sin(x * (T)M_PI); }                                  \
  __FSIM_INLINE T cospi##f(T x) { return cos(x * (T)M_PI); }                                  \
  __FSIM_INLINE T normcdf##f(T x) { return erfc(x * -(T)M_SQRT1_2) / 2; }                     \
  __FSIM_INLINE T ldexp##f(T x, int power) { return (T)(x * exp2((double)power)); }           \
  __FSIM_INLINE T modf##f(T x, T* whole) { return x - (*whole = trunc(x)); }                  \
  __FSIM_INLINE long lround##f(T x) { return (long)round(x); }                                \
  __FSIM_INLINE long lrint##f(T x) { return (long)rint(x); }                                  \
  __FSIM_INLINE void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); } \
  __FSIM_INLINE bool isnan(T x) { return x != x; }                                            \
  __FSIM_INLINE bool isinf(T x) { return fabs(x) == INFINITY; }                               \
  __FSIM_INLINE bool isfinite(T x) { return fabs(x) < INFINITY; }                             \
  __FSIM_INLINE T abs(T x) { return fabs(x); }                                                \
  __FSIM_INLINE T min(T x, T y) { return fmin(x, y); }                                        \
  __FSIM_INLINE T max(T x, T y) { return fmax(x, y); }
__FSIM_DERIVED(float, f)
__FSIM_DERIVED(double, )
__FSIM_INLINE float rsqrt(float x) { return rsqrtf(x); }

#define __FSIM_MIN_MAX(R, A, B)                                       \
  __FSIM_INLINE R min(A x, B y) { return (R)y < (R)x ? (R)y : (R)x; } \
  __FSIM_INLINE R max(A x, B y) { return (R)x < (R)y ? (R)y : (R)x; }
#define __FSIM_INTEGERS(T)                           \
  __FSIM_MIN_MAX(T, T, T)                            \
  __FSIM_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  __FSIM_MIN_MAX(unsigned T, T, unsigned T)          \
  __FSIM_MIN_MAX(unsigned T, unsigned T, T)          \
  __FSIM_INLINE T abs(T x) { return x < 0 ? -x : x; }
__FSIM_INTEGERS(int)
__FSIM_INTEGERS(long)
__FSIM_INTEGERS(long long)
__FSIM_MIN_MAX(double, float, double)
__FSIM_MIN_MAX(double, double, float)
__FSIM_INLINE unsigned umin(unsigned x, unsigned y) { return min(x, y); }
__FSIM_INLINE unsigned umax(unsigned x, unsigned y) { return max(x, y); }
__FSIM_INLINE long labs(long x) { return abs(x); }
__FSIM_INLINE long long llabs(long long x) { return abs(x); }

// A GPU's fast approximations. An FPGA has no such units, so these are the full-precision functions.
__FSIM_INLINE float __expf(float x) { return expf(x); }
__FSIM_INLINE float __exp10f(float x) { return exp10f(x); }
__FSIM_INLINE float __logf(float x) { return logf(x); }
__FSIM_INLINE float __log2f(float x) { return log2f(x); }
__FSIM_INLINE float __log10f(float x) { return log10f(x); }
__FSIM_INLINE float __sinf(float x) { return sinf(x); }
__FSIM_INLINE float __cosf(float x) { return cosf(x); }
__FSIM_INLINE float __tanf(float x) { return tanf(x); }
__FSIM_INLINE float __powf(float x, float y) { return powf(x, y); }
__FSIM_INLINE void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__FSIM_INLINE float __fdividef(float x, float y) { return x / y; }
__FSIM_INLINE float fdividef(float x, float y) { return x / y; }
__FSIM_INLINE float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
__FSIM_INLINE float __fadd_rn(float x, float y) { return x + y; }
__FSIM_INLINE float __fsub_rn(float x, float y) { return x - y; }
__FSIM_INLINE float __fmul_rn(float x, float y) { return x * y; }
__FSIM_INLINE float __fdiv_rn(float x, float y) { return x / y; }
__FSIM_INLINE float __frcp_rn(float x) { return 1.0f / x; }
__FSIM_INLINE float __fsqrt_rn(float x) { return sqrtf(x); }
__FSIM_INLINE float __frsqrt_rn(float x) { return rsqrtf(x); }
__FSIM_INLINE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
