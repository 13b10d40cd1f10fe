// What cuda_fp16.h and cuda_bf16.h have in common, which is nearly all: CUDA gives both types the same functions.
//
// Each of them defines its scalar type `S`, with a conversion to float and these, and then expands the macros here:
//   S::__from_bits(bits), s.__bits(), S::__rounded<mode>(number), S::__infinity, and s.__number(), which is the value
//   in the type that S calculates in; __hfma(s, s, s), and for the device __fsim_atomic_add(&s, s).
#pragma once

#include "fsim_float_bits.h"
#include "vector_types.h"

template <bool _Number>
struct __fsim_if_number {};
template <>
struct __fsim_if_number<true> {
  typedef int __type;
};

// The members that differ only in the names of the types.
#define __FSIM_SHORT_MEMBERS(S)                                                                                    \
  S() = default;                                                                                                   \
  __FSIM_BOTH_SIDES S(float __value) : S(__rounded<__fsim_rn>(__value)) {}                                         \
  template <class _Tp, typename __fsim_if_number<__is_arithmetic(_Tp) || __is_enum(_Tp)>::__type = 0>              \
  __FSIM_BOTH_SIDES S(_Tp __value) : S(__rounded<__fsim_rn>(+__value)) {}                                          \
  __FSIM_BOTH_SIDES constexpr S(const S##_raw& __raw) : __x(__builtin_bit_cast(decltype(__x), __raw.x)) {}         \
  __FSIM_BOTH_SIDES operator S##_raw() const { return {__bits()}; }                                                \
  __FSIM_BOTH_SIDES operator float() const { return __number(); }                                                  \
  /* Templates, so that copies stay trivial. */                                                                    \
  template <class _Tp,                                                                                             \
            typename __fsim_if_number<__is_same(_Tp, volatile S) || __is_same(_Tp, const volatile S)>::__type = 0> \
  __FSIM_BOTH_SIDES S(_Tp& __other) : __x(__other.__x) {}                                                          \
  template <int = 0>                                                                                               \
  __FSIM_BOTH_SIDES void operator=(const S& __other) volatile {                                                    \
    __x = __other.__x;                                                                                             \
  }                                                                                                                \
  __FSIM_BOTH_SIDES unsigned short __bits() const { return __builtin_bit_cast(unsigned short, __x); }              \
  static __FSIM_BOTH_SIDES S __from_bits(unsigned short __word) { return S##_raw{__word}; }

#define __FSIM_SHORT_PAIR_TYPE(S, P)                                                        \
  struct __attribute__((__aligned__(4))) P##_raw {                                          \
    unsigned short x, y;                                                                    \
  };                                                                                        \
  struct __attribute__((__aligned__(4))) P {                                                \
    S x, y;                                                                                 \
    P() = default;                                                                          \
    __FSIM_BOTH_SIDES constexpr P(const S& __low, const S& __high) : x(__low), y(__high) {} \
    __FSIM_BOTH_SIDES P(const P##_raw& __raw) : x(S##_raw{__raw.x}), y(S##_raw{__raw.y}) {} \
    __FSIM_BOTH_SIDES operator P##_raw() const { return {x.__bits(), y.__bits()}; }         \
  };

// Conversions. `s` and `p` are the words for the scalar and the pair in CUDA's names.
#define __FSIM_SHORT_FROM(mode, S, s, name, From) \
  __FSIM_ANYWHERE S __##name##2##s##_##mode(From __a) { return S::__rounded<__fsim_##mode>(__a); }
#define __FSIM_SHORT_TO(mode, S, s, name, To) \
  __FSIM_ANYWHERE To __##s##2##name##_##mode(S __a) { return __fsim_to_integer<__fsim_##mode, To>((float)__a); }
#define __FSIM_SHORT_INTEGER(S, s, name, Integer)              \
  __FSIM_EACH_ROUNDING(__FSIM_SHORT_FROM, S, s, name, Integer) \
  __FSIM_EACH_ROUNDING(__FSIM_SHORT_TO, S, s, name, Integer)
#define __FSIM_SHORT_CONVERSIONS(S, P, s, p)                                            \
  __FSIM_SHORT_INTEGER(S, s, short, short)                                              \
  __FSIM_SHORT_INTEGER(S, s, ushort, unsigned short)                                    \
  __FSIM_SHORT_INTEGER(S, s, int, int)                                                  \
  __FSIM_SHORT_INTEGER(S, s, uint, unsigned)                                            \
  __FSIM_SHORT_INTEGER(S, s, ll, long long)                                             \
  __FSIM_SHORT_INTEGER(S, s, ull, unsigned long long)                                   \
  __FSIM_SHORT_TO(rz, S, s, char, signed char)                                          \
  __FSIM_SHORT_TO(rz, S, s, uchar, unsigned char)                                       \
  __FSIM_EACH_ROUNDING(__FSIM_SHORT_FROM, S, s, float, float)                           \
  __FSIM_ANYWHERE S __float2##s(float __a) { return __a; }                              \
  __FSIM_ANYWHERE S __double2##s(double __a) { return __a; }                            \
  __FSIM_ANYWHERE float __##s##2float(S __a) { return __a; }                            \
  __FSIM_ANYWHERE short __##s##_as_short(S __a) { return __a.__bits(); }                \
  __FSIM_ANYWHERE unsigned short __##s##_as_ushort(S __a) { return __a.__bits(); }      \
  __FSIM_ANYWHERE S __short_as_##s(short __a) { return S::__from_bits(__a); }           \
  __FSIM_ANYWHERE S __ushort_as_##s(unsigned short __a) { return S::__from_bits(__a); } \
  __FSIM_ANYWHERE P make_##p(S __a, S __b) { return {__a, __b}; }                       \
  __FSIM_ANYWHERE P __halves2##p(S __a, S __b) { return {__a, __b}; }                   \
  __FSIM_ANYWHERE P __##s##2##p(S __a) { return {__a, __a}; }                           \
  __FSIM_ANYWHERE P __float2##p##_rn(float __a) { return __##s##2##p(__a); }            \
  __FSIM_ANYWHERE P __floats2##p##_rn(float __a, float __b) { return {__a, __b}; }      \
  __FSIM_ANYWHERE P __float22##p##_rn(float2 __a) { return {__a.x, __a.y}; }            \
  __FSIM_ANYWHERE float2 __##p##2float2(P __a) { return {__a.x, __a.y}; }               \
  __FSIM_ANYWHERE float __low2float(P __a) { return __a.x; }                            \
  __FSIM_ANYWHERE float __high2float(P __a) { return __a.y; }                           \
  __FSIM_ANYWHERE S __low2##s(P __a) { return __a.x; }                                  \
  __FSIM_ANYWHERE S __high2##s(P __a) { return __a.y; }                                 \
  __FSIM_ANYWHERE P __low2##p(P __a) { return {__a.x, __a.x}; }                         \
  __FSIM_ANYWHERE P __high2##p(P __a) { return {__a.y, __a.y}; }                        \
  __FSIM_ANYWHERE P __lows2##p(P __a, P __b) { return {__a.x, __b.x}; }                 \
  __FSIM_ANYWHERE P __highs2##p(P __a, P __b) { return {__a.y, __b.y}; }                \
  __FSIM_ANYWHERE P __lowhigh2highlow(P __a) { return {__a.y, __a.x}; }

// A function of scalars, and its form for pairs.
#define __FSIM_SHORT_UNARY(S, P, scalar, pair, ...)       \
  __FSIM_ANYWHERE S scalar(S __a) { return __VA_ARGS__; } \
  __FSIM_ANYWHERE P pair(P __a) { return {scalar(__a.x), scalar(__a.y)}; }
#define __FSIM_SHORT_BINARY(S, P, scalar, pair, ...)             \
  __FSIM_ANYWHERE S scalar(S __a, S __b) { return __VA_ARGS__; } \
  __FSIM_ANYWHERE P pair(P __a, P __b) { return {scalar(__a.x, __b.x), scalar(__a.y, __b.y)}; }
#define __FSIM_SHORT_TERNARY_PAIR(P, scalar, pair) \
  __FSIM_ANYWHERE P pair(P __a, P __b, P __c) { return {scalar(__a.x, __b.x, __c.x), scalar(__a.y, __b.y, __c.y)}; }

#define __FSIM_SHORT_OPERATOR(T, sign, function)                                             \
  __FSIM_ANYWHERE T operator sign(const T& __a, const T& __b) { return function(__a, __b); } \
  __FSIM_ANYWHERE T& operator sign##=(T & __a, const T & __b) { return __a = function(__a, __b); }
#define __FSIM_SHORT_STEP(T, twice, sign, one)                              \
  __FSIM_ANYWHERE T& operator twice(T & __a) { return __a = __a sign one; } \
  __FSIM_ANYWHERE T operator twice(T& __a, int) {                           \
    const T __old = __a;                                                    \
    __a = __a sign one;                                                     \
    return __old;                                                           \
  }
#define __FSIM_SHORT_SIGNS_AND_STEPS(T, negate, one)                \
  __FSIM_ANYWHERE T operator+(const T& __a) { return __a; }         \
  __FSIM_ANYWHERE T operator-(const T& __a) { return negate(__a); } \
  __FSIM_SHORT_STEP(T, ++, +, one)                                  \
  __FSIM_SHORT_STEP(T, --, -, one)
#define __FSIM_SHORT_ROUNDED(S, P, name, sign)                                                          \
  __FSIM_SHORT_BINARY(S, P, name, name##2, S::__rounded<__fsim_rn>(__a.__number() sign __b.__number())) \
  __FSIM_SHORT_BINARY(S, P, name##_rn, name##2_rn, name(__a, __b))                                      \
  __FSIM_SHORT_BINARY(S, P, name##_sat, name##2_sat, __fsim_saturate(name(__a, __b)))                   \
  __FSIM_SHORT_OPERATOR(S, sign, name)                                                                  \
  __FSIM_SHORT_OPERATOR(P, sign, name##2)

#define __FSIM_SHORT_ARITHMETIC(S, P)                                                                               \
  __FSIM_ANYWHERE bool __hisnan(S __a) { return (__a.__bits() & 0x7fff) > S::__infinity; }                          \
  __FSIM_ANYWHERE P __hisnan2(P __a) { return {__fsim_flag<S>(__hisnan(__a.x)), __fsim_flag<S>(__hisnan(__a.y))}; } \
  __FSIM_ANYWHERE int __hisinf(S __a) {                                                                             \
    return (__a.__bits() == S::__infinity) - (__a.__bits() == (S::__infinity | 0x8000));                            \
  }                                                                                                                 \
  __FSIM_ANYWHERE S __fsim_saturate(S __a) {                                                                        \
    return __a.__bits() > S::__infinity ? S(0.0f) : __a.__bits() > S(1.0f).__bits() ? S(1.0f) : __a;                \
  }                                                                                                                 \
  __FSIM_SHORT_ROUNDED(S, P, __hadd, +)                                                                             \
  __FSIM_SHORT_ROUNDED(S, P, __hsub, -)                                                                             \
  __FSIM_SHORT_ROUNDED(S, P, __hmul, *)                                                                             \
  __FSIM_SHORT_BINARY(S, P, __hdiv, __h2div, S::__rounded<__fsim_rn>(__a.__number() / __b.__number()))              \
  __FSIM_SHORT_OPERATOR(S, /, __hdiv)                                                                               \
  __FSIM_SHORT_OPERATOR(P, /, __h2div)                                                                              \
  __FSIM_SHORT_UNARY(S, P, __hneg, __hneg2, S::__from_bits(__a.__bits() ^ 0x8000))                                  \
  __FSIM_SHORT_UNARY(S, P, __habs, __habs2, S::__from_bits(__a.__bits() & 0x7fff))                                  \
  __FSIM_SHORT_SIGNS_AND_STEPS(S, __hneg, S(1.0f))                                                                  \
  __FSIM_SHORT_SIGNS_AND_STEPS(P, __hneg2, P(1.0f, 1.0f))                                                           \
  __FSIM_ANYWHERE S __hfma_sat(S __a, S __b, S __c) { return __fsim_saturate(__hfma(__a, __b, __c)); }              \
  __FSIM_ANYWHERE S __hfma_relu(S __a, S __b, S __c) {                                                              \
    const S __sum = __hfma(__a, __b, __c);                                                                          \
    return __hisnan(__sum) ? S::__from_bits(0x7fff) : __sum.__bits() >> 15 ? S(0.0f) : __sum;                       \
  }                                                                                                                 \
  __FSIM_SHORT_TERNARY_PAIR(P, __hfma, __hfma2)                                                                     \
  __FSIM_SHORT_TERNARY_PAIR(P, __hfma_sat, __hfma2_sat)                                                             \
  __FSIM_SHORT_TERNARY_PAIR(P, __hfma_relu, __hfma2_relu)                                                           \
  __FSIM_ANYWHERE P __hcmadd(P __a, P __b, P __c) {                                                                 \
    return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),                                              \
            __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};                                                     \
  }                                                                                                                 \
  __FSIM_SHORT_EXTREME(S, P, __hmax, >)                                                                             \
  __FSIM_SHORT_EXTREME(S, P, __hmin, <)

template <class _Short>
static inline __FSIM_BOTH_SIDES _Short __fsim_flag(bool __set) {
  return __set ? _Short(1.0f) : _Short(0.0f);
}

// An integer that orders as the numbers do, with -0 below +0.
__FSIM_ANYWHERE short __fsim_order(short __bits) { return __bits ^ (__bits >> 15 & 0x7fff); }
#define __FSIM_SHORT_EXTREME(S, P, name, beats)                                                                     \
  __FSIM_SHORT_BINARY(                                                                                              \
      S, P, name, name##2,                                                                                          \
      __hisnan(__b) || (!__hisnan(__a) && __fsim_order(__a.__bits()) beats __fsim_order(__b.__bits())) ? __a : __b) \
  __FSIM_SHORT_BINARY(S, P, name##_nan, name##2_nan,                                                                \
                      __hisnan(__a) || __hisnan(__b) ? S::__from_bits(0x7fff) : name(__a, __b))

#define __FSIM_SHORT_TEST(S, P, name, ...)                                                                        \
  __FSIM_ANYWHERE bool __h##name(S __a, S __b) { return __VA_ARGS__; }                                            \
  __FSIM_ANYWHERE bool __hb##name##2(P __a, P __b) { return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); } \
  __FSIM_ANYWHERE P __h##name##2(P __a, P __b) {                                                                  \
    return {__fsim_flag<S>(__h##name(__a.x, __b.x)), __fsim_flag<S>(__h##name(__a.y, __b.y))};                    \
  }                                                                                                               \
  __FSIM_ANYWHERE unsigned __h##name##2_mask(P __a, P __b) {                                                      \
    return (__h##name(__a.x, __b.x) ? 0xffffu : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000u : 0);                 \
  }
// The plain form is false for NaN, and the one that ends in u is true. `form` is the one that the operator has.
#define __FSIM_SHORT_COMPARISON(S, P, name, sign, form)                                                         \
  __FSIM_SHORT_TEST(S, P, name, __a.__number() sign __b.__number() && !__hisnan(__a) && !__hisnan(__b))         \
  __FSIM_SHORT_TEST(S, P, name##u, __a.__number() sign __b.__number() || __hisnan(__a) || __hisnan(__b))        \
  __FSIM_ANYWHERE bool operator sign(const S& __a, const S& __b) { return __a.__number() sign __b.__number(); } \
  __FSIM_ANYWHERE bool operator sign(const P& __a, const P& __b) { return __hb##form##2(__a, __b); }
#define __FSIM_SHORT_COMPARISONS(S, P)       \
  __FSIM_SHORT_COMPARISON(S, P, eq, ==, eq)  \
  __FSIM_SHORT_COMPARISON(S, P, ne, !=, neu) \
  __FSIM_SHORT_COMPARISON(S, P, lt, <, lt)   \
  __FSIM_SHORT_COMPARISON(S, P, le, <=, le)  \
  __FSIM_SHORT_COMPARISON(S, P, gt, >, gt)   \
  __FSIM_SHORT_COMPARISON(S, P, ge, >=, ge)

// These go through float.
#define __FSIM_SHORT_FUNCTION(S, P, name) __FSIM_SHORT_UNARY(S, P, h##name, h2##name, __builtin_##name##f(__a))
#define __FSIM_SHORT_MATHS(S, P)                                    \
  __FSIM_SHORT_FUNCTION(S, P, sqrt)                                 \
  __FSIM_SHORT_FUNCTION(S, P, sin)                                  \
  __FSIM_SHORT_FUNCTION(S, P, cos)                                  \
  __FSIM_SHORT_FUNCTION(S, P, tanh)                                 \
  __FSIM_SHORT_FUNCTION(S, P, exp)                                  \
  __FSIM_SHORT_FUNCTION(S, P, exp2)                                 \
  __FSIM_SHORT_FUNCTION(S, P, exp10)                                \
  __FSIM_SHORT_FUNCTION(S, P, log)                                  \
  __FSIM_SHORT_FUNCTION(S, P, log2)                                 \
  __FSIM_SHORT_FUNCTION(S, P, log10)                                \
  __FSIM_SHORT_FUNCTION(S, P, ceil)                                 \
  __FSIM_SHORT_FUNCTION(S, P, floor)                                \
  __FSIM_SHORT_FUNCTION(S, P, trunc)                                \
  __FSIM_SHORT_FUNCTION(S, P, rint)                                 \
  __FSIM_SHORT_UNARY(S, P, htanh_approx, h2tanh_approx, htanh(__a)) \
  __FSIM_SHORT_UNARY(S, P, hrcp, h2rcp, __hdiv(S(1.0f), __a))       \
  __FSIM_SHORT_UNARY(S, P, hrsqrt, h2rsqrt, 1 / __builtin_sqrtf(__a))

#ifdef __CUDA__
#define __FSIM_SHORT_COLLECTIVES(S, P)                                             \
  __FSIM_SHUFFLES(S)                                                               \
  __FSIM_SHUFFLES(P)                                                               \
  __FSIM_EACH_SCOPE(atomicAdd, S, (S * __at, S __a), __fsim_atomic_add(__at, __a)) \
  __FSIM_EACH_SCOPE(atomicAdd, P, (P * __at, P __a),                               \
                    {__fsim_atomic_add(&__at->x, __a.x), __fsim_atomic_add(&__at->y, __a.y)})
#else
#define __FSIM_SHORT_COLLECTIVES(S, P)
#endif

#define __FSIM_SHORT_FLOAT(S, P, s, p) \
  __FSIM_SHORT_PAIR_TYPE(S, P)         \
  __FSIM_SHORT_CONVERSIONS(S, P, s, p) \
  __FSIM_SHORT_ARITHMETIC(S, P)        \
  __FSIM_SHORT_COMPARISONS(S, P)       \
  __FSIM_SHORT_MATHS(S, P)             \
  __FSIM_SHORT_COLLECTIVES(S, P)
