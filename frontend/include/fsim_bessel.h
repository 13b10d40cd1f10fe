// The Bessel functions. Part of fsim_maths.h.
//
// They are series and recurrences in loops, which makes them small and slow. The errors of J and Y are absolute near
// their zeros, as on a GPU.
#pragma once

template <class T>
struct __fsim_bessel_pair {
  T j, y;
};

// From here on, the asymptotic series reach full precision within 20 terms.
template <class T>
static inline __host__ __device__ constexpr T __fsim_bessel_far() {
  return sizeof(T) == 4 ? 12 : 25;
}
// The ratio of the k-th term of those series to the one before.
template <class T>
static inline __host__ __device__ T __fsim_hankel_ratio(int order, int k, T x) {
  return (T)(4 * order - (2 * k - 1) * (2 * k - 1)) / ((T)(8 * k) * x);
}

// J and Y of order 0 or 1, by Hankel's expansion.
template <class T>
__FSIM_INLINE __fsim_bessel_pair<T> __fsim_bessel_asymptotic(int order, T x) {
  T p = 1, q = 0, term = 1;
  for (int k = 1; k <= 20; ++k) {
    term *= __fsim_hankel_ratio(order, k, x);
    const T signed_term = k & 2 ? -term : term;
    p += k & 1 ? 0 : signed_term;
    q += k & 1 ? signed_term : 0;
  }
  // The phase comes from sums of sine and cosine, as subtracting pi / 4 from a large x would round.
  const T sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  const T cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
  const T size = (T)(M_2_SQRTPI / 2) / sqrt(x);
  return {size * (p * cosine - q * sine), size * (p * sine + q * cosine)};
}

// J of any order by Miller's downward recurrence, and Y of order 0 or 1 by Neumann's series in those J.
template <class T>
__FSIM_INLINE __fsim_bessel_pair<T> __fsim_bessel_downwards(int order, T x) {
  const T reach = fmax(x, (T)order), twice_inverse = 2 / x;
  T above = 0, here = 1, wanted = 0, evens = 0, y0_sum = 0, y1_sum = 0;
  for (int k = (int)(reach + sqrt((sizeof(T) == 4 ? 20 : 60) * reach)) + 8; k > 0; --k) {
    const int half = k >> 1;
    const T alternating = half & 1 ? -here : here;
    if (k == order) wanted = here;
    if (k % 2 == 0) evens += here, y0_sum += alternating / (T)half;
    if (k % 2 == 1 && k > 1) y1_sum += alternating * (T)k / ((T)half * (T)(half + 1));
    const T below = (T)k * twice_inverse * here - above;
    const T shrink = fabs(below) > (T)0x1p30 ? (T)0x1p-60 : 1;
    above = here * shrink, here = below * shrink;
    wanted *= shrink, evens *= shrink, y0_sum *= shrink, y1_sum *= shrink;
  }
  const T unit = 1 / (here + 2 * evens), logarithm = log(x) + (T)-0.11593151565841244881;  // Euler's constant - ln 2
  const T y = order == 0 ? logarithm * here - 2 * y0_sum : (logarithm - 1) * above - here / x - y1_sum;
  return {(order == 0 ? here : wanted) * unit, y * unit * (T)M_2_PI};
}

// The first term of the power series, for an x so small that the recurrence would overflow.
template <class T>
__FSIM_INLINE __fsim_bessel_pair<T> __fsim_bessel_near_zero(int order, T x) {
  T j = 1;
  for (int k = 1; k <= order; ++k) j *= x / (T)(2 * k);
  return {j, order == 0 ? (T)M_2_PI * (log(x) + (T)-0.11593151565841244881) : (T)-M_2_PI / x};
}

// For x of at least 0. Y is that of the order only for orders 0 and 1, and so is J where x is far and above the order.
template <class T>
__FSIM_INLINE __fsim_bessel_pair<T> __fsim_bessel(int order, T x) {
  if (!isfinite(x)) return {isnan(x) ? x : 0, isnan(x) ? x : 0};
  if (x < (T)0x1p-32) return __fsim_bessel_near_zero(order, x);
  return x > __fsim_bessel_far<T>() && order < 2 ? __fsim_bessel_asymptotic(order, x)
                                                 : __fsim_bessel_downwards(order, x);
}

// Upwards from orders 0 and 1, which is stable for Y, and for J while the order is below x.
template <class T>
__FSIM_INLINE T __fsim_bessel_upwards(int order, T x, T below, T here) {
  for (int k = 1; k < order && !isinf(here); ++k) {
    const T above = (T)(2 * k) / x * here - below;
    below = here, here = above;
  }
  return order == 0 ? below : here;
}

template <class T>
__FSIM_INLINE T __fsim_jn(int order, T x) {
  if (order < 0) return (T)NAN;
  const T size = fabs(x);
  const T j =
      order > 1 && size > __fsim_bessel_far<T>() && size > (T)order && isfinite(x)
          ? __fsim_bessel_upwards(order, size, __fsim_bessel_asymptotic(0, size).j, __fsim_bessel_asymptotic(1, size).j)
          : __fsim_bessel(order, size).j;
  return order % 2 == 1 && signbit(x) ? -j : j;
}

template <class T>
__FSIM_INLINE T __fsim_y0_or_y1(int order, T x) {
  return x < 0 ? (T)NAN : __fsim_bessel(order, fabs(x)).y;
}
template <class T>
__FSIM_INLINE T __fsim_yn(int order, T x) {
  return order < 0 ? (T)NAN : __fsim_bessel_upwards(order, fabs(x), __fsim_y0_or_y1(0, x), __fsim_y0_or_y1(1, x));
}

#define __FSIM_BESSEL(T, f)                                             \
  __FSIM_DEVICE T j0##f(T x) { return __fsim_jn(0, x); }                \
  __FSIM_DEVICE T j1##f(T x) { return __fsim_jn(1, x); }                \
  __FSIM_DEVICE T jn##f(int order, T x) { return __fsim_jn(order, x); } \
  __FSIM_DEVICE T y0##f(T x) { return __fsim_y0_or_y1(0, x); }          \
  __FSIM_DEVICE T y1##f(T x) { return __fsim_y0_or_y1(1, x); }          \
  __FSIM_DEVICE T yn##f(int order, T x) { return __fsim_yn(order, x); }
__FSIM_BESSEL(float, f);
__FSIM_BESSEL(double, );

// I of order 0 or 1, for x of at least 0.
template <class T>
static inline __host__ __device__ T __fsim_modified_bessel(int order, T x) {
  const bool far = x > __fsim_bessel_far<T>();
  T sum = 1, term = 1;
  for (int k = 1; k <= (far || sizeof(T) == 4 ? 20 : 45); ++k) {
    term *= far ? -__fsim_hankel_ratio(order, k, x) : x * x / (T)(4 * k * (k + order));
    sum += term;
  }
  if (!far) return order == 0 ? sum : sum * x * (T)0.5;
  // exp(x) overflows before the result does.
  const T growth = exp(x * (T)0.5);
  return isinf(x) ? x : sum * growth / sqrt(x * (T)(2 * M_PI)) * growth;
}
template <class T>
static inline __host__ __device__ T __fsim_cyl_bessel_i0(T x) {
  return __fsim_modified_bessel(0, fabs(x));
}
template <class T>
static inline __host__ __device__ T __fsim_cyl_bessel_i1(T x) {
  return copysign(__fsim_modified_bessel(1, fabs(x)), x);
}
