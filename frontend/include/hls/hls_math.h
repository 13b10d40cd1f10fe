// Vitis HLS's maths library. Floats and doubles go to the compiler's builtins. A fixed-point or integer argument goes
// through floating point and comes back in its own type, except for sqrt and where the exact result is as cheap.
//
// Every function is a template, so that under `using namespace hls` the C library's function wins without ambiguity.
#pragma once

#include "ap_fixed.h"
#include "fsim/prologue.h"

namespace fsim_ap {

// The floating-point type that a function of T is computed in.
template <class T>
using RealFor =
    std::conditional_t<is<T>(kCFloat) ? sizeof(T) <= 4
                                      : is<T>(kApNumber) && FormatOf<T>::kWidth <= 24 + FormatOf<T>::kSigned,
                       float, double>;

// The type that it is returned in: the first of the arguments' that is arbitrary-precision, or else as in C.
template <class Lhs, class Rhs = Lhs, class = int>
struct MathsResult {
  using Type = decltype(RealFor<Lhs>() + RealFor<Rhs>());
};
template <class Lhs, class Rhs>
struct MathsResult<Lhs, Rhs, Require<is<Lhs>(kApNumber) || is<Rhs>(kApNumber)>> {
  using Type = typename std::conditional_t<is<Lhs>(kApNumber), Lhs, Rhs>::FsimPlain;
};

// A whole number in x's type, which overflows as that type does.
template <ap_q_mode Q, class T>
FSIM_AP_CONSTEXPR typename T::FsimPlain to_whole(const T& x) {
  constexpr int kWidth = larger(FormatOf<T>::kWhole, 1) + 1;
  return Fixed<kWidth, kWidth, FormatOf<T>::kSigned, Q>(x);
}

// Rounded down, by one subtraction for each bit of the root. It is 0 for a negative number.
template <int W, bool S>
FSIM_AP_ABI Unsigned<W> square_root(Value<W, S> x) {
  Unsigned<W> rest = x < 0 ? 0 : x;
  Unsigned<W> root = 0;
  for (int bit = (W - 1) / 2; bit >= 0; --bit) {
#ifdef __SYNTHESIS__
#pragma HLS unroll
#endif
    Unsigned<W> trial = (root << bit << 1) | (Unsigned<W>(1) << 2 * bit);
    const bool fits = rest >= trial;
    rest = fits ? rest - trial : rest;
    root |= Unsigned<W>(fits) << bit;
  }
  return root;
}

// `first ? a : b`, in a type that holds both.
template <class Lhs, class Rhs>
FSIM_AP_CONSTEXPR auto choose(bool first, const Lhs& a, const Rhs& b) {
  if constexpr (__is_same(Lhs, Rhs) || (is<Lhs>(kCNumber) && is<Rhs>(kCNumber))) {
    return first ? a : b;
  } else if constexpr (is<Lhs>(kCFloat) || is<Rhs>(kCFloat)) {
    return first ? Floating<Lhs, Rhs>::aligned(a) : Floating<Lhs, Rhs>::aligned(b);
  } else {
    using Both = decltype(a | b);
    return first ? Both(a) : Both(b);
  }
}

}  // namespace fsim_ap

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names

#define FSIM_HLS_TAKES(kinds) template <class T, fsim_ap::Require<fsim_ap::is<T>(fsim_ap::kinds)> = 0>
#define FSIM_HLS_TAKES_TWO        \
  template <class Lhs, class Rhs, \
            fsim_ap::Require<fsim_ap::is<Lhs>(fsim_ap::kNumber) && fsim_ap::is<Rhs>(fsim_ap::kNumber)> = 0>

#define FSIM_HLS_C_UNARY(name, single, twice) \
  template <class = void>                     \
  float name##f(float x) {                    \
    return single;                            \
  }                                           \
  FSIM_HLS_TAKES(kCNumber)                    \
  fsim_ap::RealFor<T> name(T argument) {      \
    const fsim_ap::RealFor<T> x = argument;   \
    if constexpr (sizeof(x) == 4) {           \
      return single;                          \
    } else {                                  \
      return twice;                           \
    }                                         \
  }

// The second form is hls::sqrt<W, I>(x), which names the format of the result.
#define FSIM_HLS_UNARY_FROM(name, single, twice)                                                                  \
  FSIM_HLS_C_UNARY(name, single, twice)                                                                           \
  FSIM_HLS_TAKES(kApNumber)                                                                                       \
  FSIM_AP_ABI typename T::FsimPlain name(const T& x) { return hls::name(fsim_ap::to_c<fsim_ap::RealFor<T>>(x)); } \
  template <int W, int I, class T>                                                                                \
  FSIM_AP_ABI fsim_ap::Fixed<W, I, fsim_ap::FormatOf<T>::kSigned> name(const T& x) {                              \
    return hls::name(fsim_ap::to_c<fsim_ap::RealFor<T>>(x));                                                      \
  }

#define FSIM_HLS_UNARY(name) FSIM_HLS_UNARY_FROM(name, __builtin_##name##f(x), __builtin_##name(x))

#define FSIM_HLS_EXACT(name, exact)                                   \
  FSIM_HLS_C_UNARY(name, __builtin_##name##f(x), __builtin_##name(x)) \
  FSIM_HLS_TAKES(kApNumber)                                           \
  FSIM_AP_CONSTEXPR typename T::FsimPlain name(const T& x) { return exact; }

#define FSIM_HLS_BINARY(name)                                                                 \
  template <class = void>                                                                     \
  float name##f(float a, float b) {                                                           \
    return __builtin_##name##f(a, b);                                                         \
  }                                                                                           \
  FSIM_HLS_TAKES_TWO                                                                          \
  FSIM_AP_ABI typename fsim_ap::MathsResult<Lhs, Rhs>::Type name(Lhs a, Rhs b) {              \
    if constexpr (sizeof(fsim_ap::RealFor<Lhs>) == 4 && sizeof(fsim_ap::RealFor<Rhs>) == 4) { \
      return __builtin_##name##f(fsim_ap::to_c<float>(a), fsim_ap::to_c<float>(b));           \
    } else {                                                                                  \
      return __builtin_##name(fsim_ap::to_c<double>(a), fsim_ap::to_c<double>(b));            \
    }                                                                                         \
  }

#define FSIM_HLS_TEST(name) \
  FSIM_HLS_TAKES(kNumber)   \
  bool name(T x) { return __builtin_##name(fsim_ap::to_c<fsim_ap::RealFor<T>>(x)); }

#define FSIM_HLS_MIXED(name, Second) \
  using ::name##f;                   \
  FSIM_HLS_TAKES(kCFloat)            \
  T name(T x, Second second) { return std::name(x, second); }

#define FSIM_HLS_TO_INTEGER(name) \
  using ::name##f;                \
  FSIM_HLS_TAKES(kCFloat)         \
  auto name(T x) { return std::name(x); }

// NOLINTEND(bugprone-macro-parentheses)

namespace hls {

template <class = void>
float sqrtf(float x) {
  return __builtin_sqrtf(x);
}
FSIM_HLS_TAKES(kCFloat)
fsim_ap::RealFor<T> sqrt(T x) {
  if constexpr (sizeof(T) == 4) return __builtin_sqrtf(x);
  return __builtin_sqrt(x);
}
FSIM_HLS_TAKES(kCInteger)
T sqrt(T x) { return fsim_ap::square_root<8 * sizeof(T), __is_signed(T)>(x); }
template <int W, int I, class T>
FSIM_AP_ABI fsim_ap::Fixed<W, I, fsim_ap::FormatOf<T>::kSigned> sqrt(const T& x) {
  constexpr int kFraction = fsim_ap::larger(W - I, 0);
  constexpr int kWide = fsim_ap::larger(fsim_ap::FormatOf<T>::kWhole, 2) + 2 * kFraction;
  constexpr bool kSigned = fsim_ap::FormatOf<T>::kSigned;
  const fsim_ap::Fixed<kWide, kWide - 2 * kFraction, kSigned> scaled = x;
  ap_ufixed<kWide, kWide - kFraction> root;
  root.V = fsim_ap::square_root<kWide, kSigned>(scaled.fsim_value());
  return root;
}
FSIM_HLS_TAKES(kApNumber)
FSIM_AP_ABI typename T::FsimPlain sqrt(const T& x) {
  return hls::sqrt<fsim_ap::FormatOf<T>::kWidth, fsim_ap::FormatOf<T>::kWhole>(x);
}

FSIM_HLS_UNARY(cbrt)
FSIM_HLS_UNARY(exp)
FSIM_HLS_UNARY(exp2)
FSIM_HLS_UNARY(exp10)
FSIM_HLS_UNARY(expm1)
FSIM_HLS_UNARY(log)
FSIM_HLS_UNARY(log2)
FSIM_HLS_UNARY(log10)
FSIM_HLS_UNARY(log1p)
FSIM_HLS_UNARY(logb)
FSIM_HLS_UNARY(sin)
FSIM_HLS_UNARY(cos)
FSIM_HLS_UNARY(tan)
FSIM_HLS_UNARY(asin)
FSIM_HLS_UNARY(acos)
FSIM_HLS_UNARY(atan)
FSIM_HLS_UNARY(sinh)
FSIM_HLS_UNARY(cosh)
FSIM_HLS_UNARY(tanh)
FSIM_HLS_UNARY(asinh)
FSIM_HLS_UNARY(acosh)
FSIM_HLS_UNARY(atanh)
FSIM_HLS_UNARY(erf)
FSIM_HLS_UNARY(erfc)
FSIM_HLS_UNARY(lgamma)
FSIM_HLS_UNARY(tgamma)
FSIM_HLS_UNARY_FROM(rsqrt, 1 / __builtin_sqrtf(x), 1 / __builtin_sqrt(x))
FSIM_HLS_UNARY_FROM(recip, 1.0F / x, 1.0 / x)
FSIM_HLS_UNARY_FROM(sinpi, __builtin_sinf(static_cast<float>(M_PI) * x), __builtin_sin((M_PI)*x))
FSIM_HLS_UNARY_FROM(cospi, __builtin_cosf(static_cast<float>(M_PI) * x), __builtin_cos((M_PI)*x))

FSIM_HLS_EXACT(fabs, x < false ? typename T::FsimPlain(-x) : +x)
FSIM_HLS_EXACT(floor, fsim_ap::to_whole<AP_TRN>(x))
FSIM_HLS_EXACT(ceil, -fsim_ap::to_whole<AP_TRN>(-x))
FSIM_HLS_EXACT(trunc, fsim_ap::to_whole<AP_TRN_ZERO>(x))
FSIM_HLS_EXACT(round, fsim_ap::to_whole<AP_RND_INF>(x))
FSIM_HLS_EXACT(rint, fsim_ap::to_whole<AP_RND_CONV>(x))
FSIM_HLS_EXACT(nearbyint, fsim_ap::to_whole<AP_RND_CONV>(x))

FSIM_HLS_BINARY(pow)
FSIM_HLS_BINARY(atan2)
FSIM_HLS_BINARY(hypot)
FSIM_HLS_BINARY(fmod)
FSIM_HLS_BINARY(remainder)
FSIM_HLS_BINARY(fdim)
FSIM_HLS_BINARY(fmin)
FSIM_HLS_BINARY(fmax)
FSIM_HLS_BINARY(copysign)
FSIM_HLS_BINARY(nextafter)

FSIM_HLS_TEST(isnan)
FSIM_HLS_TEST(isinf)
FSIM_HLS_TEST(isfinite)
FSIM_HLS_TEST(isnormal)
FSIM_HLS_TEST(signbit)

FSIM_HLS_TAKES(kNumber)
FSIM_AP_CONSTEXPR auto abs(T x) {
  if constexpr (fsim_ap::is<T>(fsim_ap::kCInteger)) {
    return x < 0 ? -x : +x;
  } else {
    return hls::fabs(x);
  }
}

FSIM_HLS_TAKES_TWO
FSIM_AP_CONSTEXPR auto min(Lhs a, Rhs b) { return fsim_ap::choose(b < a, b, a); }

FSIM_HLS_TAKES_TWO
FSIM_AP_CONSTEXPR auto max(Lhs a, Rhs b) { return fsim_ap::choose(a < b, b, a); }

// The exponent takes the base's precision, so that an integer does not bring in a double unit.
FSIM_HLS_TAKES(kNumber)
FSIM_AP_ABI auto pown(T x, int exponent) { return hls::pow(x, static_cast<fsim_ap::RealFor<T>>(exponent)); }

FSIM_HLS_TAKES_TWO
FSIM_AP_ABI auto powr(Lhs x, Rhs exponent) { return hls::pow(x, exponent); }

FSIM_HLS_TAKES(kCFloat)
T fma(T a, T b, T c) {
  if constexpr (sizeof(T) == 4) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
}

FSIM_HLS_MIXED(ldexp, int)
FSIM_HLS_MIXED(scalbn, int)
FSIM_HLS_MIXED(scalbln, long)
FSIM_HLS_MIXED(frexp, int*)

FSIM_HLS_TO_INTEGER(ilogb)
FSIM_HLS_TO_INTEGER(lround)
FSIM_HLS_TO_INTEGER(llround)
FSIM_HLS_TO_INTEGER(lrint)
FSIM_HLS_TO_INTEGER(llrint)

FSIM_HLS_TAKES(kCFloat)
T modf(T x, T* whole) { return std::modf(x, whole); }

FSIM_HLS_TAKES(kCFloat)
T remquo(T x, T y, int* quotient) { return std::remquo(x, y, quotient); }

using ::modff;
using ::remquof;

template <class T, class Result>
void sincos(const T& x, Result* sine, Result* cosine) {
  const auto angle = fsim_ap::to_c<fsim_ap::RealFor<T>>(x);
  *sine = hls::sin(angle);
  *cosine = hls::cos(angle);
}

template <class = void>
void sincosf(float x, float* sine, float* cosine) {
  hls::sincos(x, sine, cosine);
}

}  // namespace hls

#undef FSIM_HLS_TAKES
#undef FSIM_HLS_TAKES_TWO
#undef FSIM_HLS_C_UNARY
#undef FSIM_HLS_UNARY_FROM
#undef FSIM_HLS_UNARY
#undef FSIM_HLS_EXACT
#undef FSIM_HLS_BINARY
#undef FSIM_HLS_TEST
#undef FSIM_HLS_MIXED
#undef FSIM_HLS_TO_INTEGER

#include "fsim/epilogue.h"
