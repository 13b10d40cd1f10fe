// The functions that CUDA adds to <math.h>, for host and device: reciprocal roots, norms, sinpi, and the relatives of
// erf. Part of fsim_maths.h.
#pragma once

#define __FSIM_GENERIC \
  template <class T>   \
  static inline __host__ __device__

// The coefficients start at the highest power.
template <class T, class First, class... Rest>
static inline __host__ __device__ T __fsim_polynomial(T x, First first, Rest... rest) {
  T sum = (T)first;
  ((sum = sum * x + (T)rest), ...);
  return sum;
}

__FSIM_GENERIC T __fsim_rsqrt(T x) { return 1 / sqrt(x); }
__FSIM_GENERIC T __fsim_rcbrt(T x) { return 1 / cbrt(x); }

// The period is taken off before pi multiplies, so the zeros are exact and large arguments lose nothing.
__FSIM_GENERIC T __fsim_within_period(T x) { return x - 2 * rint(x * (T)0.5); }
__FSIM_GENERIC T __fsim_sinpi(T x) {
  const T turn = __fsim_within_period(x);
  const T folded = fabs(turn) > (T)0.5 ? copysign((T)1, turn) - turn : turn;
  return folded == 0 ? copysign((T)0, x) : sin(folded * (T)M_PI);
}
__FSIM_GENERIC T __fsim_cospi(T x) { return sin(((T)0.5 - fabs(__fsim_within_period(x))) * (T)M_PI); }

// exp(scale * x * x) for a power of two, without the error that the rounding of the square would bring.
__FSIM_GENERIC T __fsim_exp_square(T x, T scale) {
  const T square = x * x, result = exp(square * scale);
  return isinf(result) ? result : fma(result, fma(x, x, -square) * scale, result);
}

__FSIM_GENERIC T __fsim_erfcx(T x) {
  // Up to here erfc does not underflow, and from here the asymptotic series is exact to the last place.
  if (!(x > (sizeof(T) == 4 ? 9 : 26))) return __fsim_exp_square(x, (T)1) * erfc(x);
  const T inverse = 1 / x;
  return __fsim_polynomial(inverse * inverse * (T)-0.5, 10395, 945, 105, 15, 3, 1, 1) * inverse * (T)(M_2_SQRTPI / 2);
}

__FSIM_GENERIC T __fsim_normcdf(T x) {
  constexpr T high = (T)-M_SQRT1_2, low = sizeof(T) == 4 ? (T)(-M_SQRT1_2 - high) : (T)4.833646656726457e-17;
  const T scaled = x * high, tail = erfc(scaled) * (T)0.5;
  // In the lower tail, erfc magnifies the rounding error of its argument by twice that argument.
  return scaled > 1 && tail > 0 ? tail - tail * 2 * scaled * (fma(x, high, -scaled) + x * low) : tail;
}

// The t with erf(t) = x, given also rest = 1 - |x|, which is the more exact of the two in the tails.
__FSIM_GENERIC T __fsim_inverse_erf(T x, T rest) {
  const T w = -log(rest * (2 - rest)), root = sqrt(w);
  // The first two polynomials are from M. Giles, "Approximating the erfinv function", 2010. The third is a Chebyshev
  // fit in 1 / sqrt(w) for w from 15 to 745. All are good to single precision.
  // They share one chain of operators, whose coefficients are selected.
  const bool centre = w < 5, tail = w >= 15;
  const auto of = [=](T in_centre, T between, T in_tail) { return centre ? in_centre : tail ? in_tail : between; };
  T t = __fsim_polynomial(
      tail ? 1 / root : of(w, root, 0) - of(2.5, 3, 0), of(0, 0, 3315.141804),
      of(2.81022636e-08, -0.000200214257, -5041.295015), of(3.43273939e-07, 0.000100950558, 3394.411966),
      of(-3.5233877e-06, 0.00134934322, -1340.083898), of(-4.39150654e-06, -0.00367342844, 348.4025061),
      of(0.00021858087, 0.00573950773, -65.0481307), of(-0.00125372503, -0.0076224613, 10.28139974),
      of(-0.00417768164, 0.00943887047, -1.588871234), of(0.246640727, 1.00167406, -0.01338361167),
      of(1.50140941, 2.83297682, 1.000075119));
  t *= tail ? root : 1;
  t *= fabs(x);
  if constexpr (sizeof(T) == 8) {
    // One step of Halley's method triples the digits. exp(t * t) is applied in halves, since it may overflow.
    const T growth = exp(t * t * 0.5);
    const T miss = rest > 0.5 ? (fabs(x) - erf(t)) * growth * growth : __fsim_erfcx(t) - rest * growth * growth;
    const T step = miss * (1 / M_2_SQRTPI);
    t += step / (1 - t * step);
  }
  return copysign(rest == 0 ? (T)INFINITY : t, x);
}
__FSIM_GENERIC T __fsim_erfinv(T x) { return __fsim_inverse_erf(x, 1 - fabs(x)); }
__FSIM_GENERIC T __fsim_erfcinv(T x) { return __fsim_inverse_erf(1 - x, x > 1 ? 2 - x : x); }
__FSIM_GENERIC T __fsim_normcdfinv(T x) { return 0 - (T)M_SQRT2 * __fsim_erfcinv(2 * x); }

// A power of two that keeps the squares of numbers up to `largest` from overflowing and underflowing.
__FSIM_GENERIC T __fsim_safe_scale(T largest) {
  constexpr T bound = sizeof(T) == 4 ? 0x1p40 : 0x1p400, scale = sizeof(T) == 4 ? 0x1p90 : 0x1p700;
  return largest > bound ? 1 / scale : largest < 1 / bound ? scale : 1;
}
// The length of a vector, or its reciprocal. An infinite coordinate outweighs a NaN.
template <bool Reciprocal, class T>
static inline __host__ __device__ T __fsim_finish_length(T squares, T scale, T largest) {
  if (isinf(largest)) return Reciprocal ? 0 : largest;
  const T unscale = __fsim_from_bits<T>(2 * __fsim_bits((T)1) - __fsim_bits(scale));
  return Reciprocal ? scale / sqrt(squares) : sqrt(squares) * unscale;
}
template <bool Reciprocal, class T, class... Rest>
static inline __host__ __device__ T __fsim_length(T first, Rest... rest) {
  T largest = fabs(first);
  ((largest = fmax(largest, fabs(rest))), ...);
  const T scale = __fsim_safe_scale(largest);
  const T squares = (((first * scale) * (first * scale)) + ... + ((rest * scale) * (rest * scale)));
  return __fsim_finish_length<Reciprocal>(squares, scale, largest);
}
template <bool Reciprocal, class T>
static inline __host__ __device__ T __fsim_array_length(int count, const T* values) {
  T largest = 0, squares = 0;
  for (int i = 0; i < count; ++i) largest = fmax(largest, fabs(values[i]));
  const T scale = __fsim_safe_scale(largest);
  for (int i = 0; i < count; ++i) squares += (values[i] * scale) * (values[i] * scale);
  return __fsim_finish_length<Reciprocal>(squares, scale, largest);
}

#define __FSIM_ADDITION(name)                                                   \
  __FSIM_ANYWHERE float name##f(float x) { return __fsim_##name(x); }           \
  __FSIM_ANYWHERE float name(float x) { return __fsim_##name(x); }              \
  __FSIM_ANYWHERE double name(double x) { return __fsim_##name(x); }            \
  template <class T, class = typename __fsim_promotion<__is_integral(T)>::type> \
  static inline __host__ __device__ double name(T x) {                          \
    return __fsim_##name((double)x);                                            \
  }
__FSIM_ADDITION(rsqrt);
__FSIM_ADDITION(rcbrt);
__FSIM_ADDITION(sinpi);
__FSIM_ADDITION(cospi);
__FSIM_ADDITION(erfcx);
__FSIM_ADDITION(erfinv);
__FSIM_ADDITION(erfcinv);
__FSIM_ADDITION(normcdf);
__FSIM_ADDITION(normcdfinv);
__FSIM_ADDITION(cyl_bessel_i0);
__FSIM_ADDITION(cyl_bessel_i1);

#define __FSIM_ADDITIONS_OF_SEVERAL(T, f)                                                                           \
  __FSIM_ANYWHERE void sincospi##f(T x, T* sine, T* cosine) { *sine = __fsim_sinpi(x), *cosine = __fsim_cospi(x); } \
  __FSIM_ANYWHERE T rhypot##f(T x, T y) { return __fsim_length<true>(x, y); }                                       \
  __FSIM_ANYWHERE T norm3d##f(T x, T y, T z) { return __fsim_length<false>(x, y, z); }                              \
  __FSIM_ANYWHERE T rnorm3d##f(T x, T y, T z) { return __fsim_length<true>(x, y, z); }                              \
  __FSIM_ANYWHERE T norm4d##f(T x, T y, T z, T w) { return __fsim_length<false>(x, y, z, w); }                      \
  __FSIM_ANYWHERE T rnorm4d##f(T x, T y, T z, T w) { return __fsim_length<true>(x, y, z, w); }                      \
  __FSIM_ANYWHERE T norm##f(int count, const T* values) { return __fsim_array_length<false>(count, values); }       \
  __FSIM_ANYWHERE T rnorm##f(int count, const T* values) { return __fsim_array_length<true>(count, values); }
__FSIM_ADDITIONS_OF_SEVERAL(float, f);
__FSIM_ADDITIONS_OF_SEVERAL(double, );
__FSIM_ANYWHERE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
