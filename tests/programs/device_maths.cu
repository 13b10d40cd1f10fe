// The maths library in both precisions, against the host's long double functions.
#include <cmath>
#include <limits>
#include <type_traits>

#include "device_check.h"

typedef long double Exact;
constexpr Exact kPi = 3.14159265358979323846264338327950288L;

// Where a rising function reaches `value`.
template <class Function>
Exact solve(Function rising, Exact value, Exact low, Exact high) {
  for (int step = 0; step < 90; ++step) (rising((low + high) / 2) < value ? low : high) = (low + high) / 2;
  return low;
}
Exact exact_erfcinv(Exact y) {
  return solve([](Exact t) { return -erfcl(t); }, -y, -30, 30);
}
Exact exact_erfinv(Exact x) {
  return fabsl(x) < 0.5 ? solve(erfl, x, -1, 1) : copysignl(exact_erfcinv(1 - fabsl(x)), x);
}
Exact exact_i(int order, Exact x) {
  Exact sum = 0, term = order == 0 ? 1 : x / 2;
  for (int k = 1; k < 1000; ++k) sum += term, term *= x * x / (4 * k * (k + order));
  return sum;
}

// A case has a range for x, and a tolerance in units of the last place of the result or of `floor`, if that is more.
// y is between 0.5 and 4, and u is a power of two that is anywhere in the type's range, down to subnormal.
#define LIBRARY(X, name, low, high) X(name(x), name##l(x), low, high, 4, 0) X(std::name(x), name##l(x), low, high, 4, 0)
#define LIBRARY_CASES(X)                           \
  LIBRARY(X, sqrt, 0, 99)                          \
  LIBRARY(X, cbrt, -9, 9)                          \
  LIBRARY(X, exp, -9, 9)                           \
  LIBRARY(X, exp2, -9, 9)                          \
  LIBRARY(X, exp10, -9, 9)                         \
  LIBRARY(X, expm1, -2, 2)                         \
  LIBRARY(X, log, 0, 99)                           \
  LIBRARY(X, log2, 0, 99)                          \
  LIBRARY(X, log10, 0, 99)                         \
  LIBRARY(X, log1p, -1, 9)                         \
  LIBRARY(X, sin, -9, 9)                           \
  LIBRARY(X, cos, -9, 9)                           \
  LIBRARY(X, tan, -9, 9)                           \
  LIBRARY(X, asin, -1, 1)                          \
  LIBRARY(X, acos, -1, 1)                          \
  LIBRARY(X, atan, -9, 9)                          \
  LIBRARY(X, sinh, -9, 9)                          \
  LIBRARY(X, cosh, -9, 9)                          \
  LIBRARY(X, tanh, -9, 9)                          \
  LIBRARY(X, asinh, -9, 9)                         \
  LIBRARY(X, acosh, 1, 9)                          \
  LIBRARY(X, atanh, -1, 1)                         \
  LIBRARY(X, erf, -3, 3)                           \
  LIBRARY(X, erfc, -3, 8)                          \
  LIBRARY(X, lgamma, 3, 99)                        \
  LIBRARY(X, tgamma, 1, 20)                        \
  LIBRARY(X, floor, -9, 9)                         \
  LIBRARY(X, ceil, -9, 9)                          \
  LIBRARY(X, trunc, -9, 9)                         \
  LIBRARY(X, round, -9, 9)                         \
  LIBRARY(X, rint, -9, 9)                          \
  LIBRARY(X, nearbyint, -9, 9)                     \
  X(std::pow(y, x), powl(y, x), -9, 9, 2, 0)       \
  X(pow(x, 3), powl(x, 3), -9, 9, 2, 0)            \
  X(std::pow(2, x), powl(2, x), -9, 9, 2, 0)       \
  X(std::atan2(x, y), atan2l(x, y), -9, 9, 2, 0)   \
  X(std::hypot(x, y), hypotl(x, y), -9, 9, 2, 0)   \
  X(std::fmod(x, y), fmodl(x, y), -99, 99, 0, 0)   \
  X(std::fma(x, y, x), fmal(x, y, x), -9, 9, 1, 0) \
  X(std::abs(x) + max(x, y), fabsl(x) + fmaxl(x, y), -9, 9, 1, 0)
#define ADDED_CASES(X)                                                              \
  X(rsqrt(x), 1 / sqrtl(x), 0, 99, 2, 0)                                            \
  X(rcbrt(x), 1 / cbrtl(x), -99, 99, 4, 0)                                          \
  X(sinpi(x), sinl(kPi* remainderl(x, 2)), -999, 999, 2, 1e-3)                      \
  X(cospi(x), cosl(kPi* remainderl(x, 2)), -3, 3, 2, 1e-3)                          \
  X(erfcx(x), expl((Exact)x* x) * erfcl(x), -8, 35, 6, 0)                           \
  X(normcdf(x), erfcl(-x / sqrtl(2)) / 2, -12, 5, 6, 0)                             \
  X(erfinv(x), exact_erfinv(x), -1, 1, 5, 0)                                        \
  X(erfinv(1 - x * x * x * x), exact_erfinv(1 - x * x * x * x), 0.02, 0.3, 5, 0)    \
  X(erfcinv(x), exact_erfcinv(x), 0, 2, 6, 0)                                       \
  X(erfcinv(min(u, 1 / y)), exact_erfcinv(min(u, 1 / y)), 0, 1, 6, 1e-3)            \
  X(normcdfinv(x), -sqrtl(2) * exact_erfcinv(2 * x), 0, 1, 7, 0)                    \
  X(both(rhypot, x* u, y* u), 1 / hypotl(x * u, y * u), -9, 9, 3, 0)                \
  X(both(norm3d, x* u, y* u, u), hypotl(hypotl(x* u, y* u), u), -9, 9, 3, 0)        \
  X(both(rnorm3d, x, y, u), 1 / hypotl(hypotl(x, y), u), -9, 9, 3, 0)               \
  X(both(norm4d, x, y, u, x), hypotl(hypotl(x, y), hypotl(u, x)), -9, 9, 3, 0)      \
  X(both(rnorm4d, x, y, u, x), 1 / hypotl(hypotl(x, y), hypotl(u, x)), -9, 9, 3, 0) \
  X(both(norm, 2, ys), hypotl(ys[0], ys[1]), 0, 1, 3, 0)                            \
  X(both(rnorm, 2, ys), 1 / hypotl(ys[0], ys[1]), 0, 1, 3, 0)
#define BESSEL_CASES(X)                                  \
  X(both(j0, x), j0l(x), -60, 60, 8, 1)                  \
  X(both(j1, x), j1l(x), -60, 60, 8, 1)                  \
  X(both(j1, u), j1l(u), 0, 1, 40, u > 1 ? 1 : 0)        \
  X(both(y0, x), y0l(x), 0, 60, 8, 1)                    \
  X(both(y1, x), y1l(x), 0, 60, 8, 1)                    \
  X(both(y1, u), y1l(u), 0, 1, 8, 1)                     \
  X(both(jn, i % 40, x), jnl(i % 40, x), -60, 60, 12, 1) \
  X(both(yn, i % 12, x), ynl(i % 12, x), 0.5, 60, 24, 1) \
  X(cyl_bessel_i0(x), exact_i(0, x), -90, 90, 8, 0)      \
  X(cyl_bessel_i1(x), exact_i(1, x), -30, 30, 8, 0)
// For the functions whose float form has only the name with f.
#define both(name, ...)              \
  [&](auto zero, auto... operands) { \
    if constexpr (sizeof(zero) == 4) \
      return name##f(operands...);   \
    else                             \
      return name(operands...);      \
  }(T(), __VA_ARGS__)

template <class T>
void expect_close(T got, Exact wanted, Exact units, Exact floor, const char* what, Exact x) {
  using Limits = std::numeric_limits<T>;
  const Exact unit = fmaxl(fmaxl(fabsl(wanted), floor) * Limits::epsilon(), Limits::denorm_min());
  if (got == (T)wanted || fabsl(got - wanted) <= units * unit) return;
  if (++failures <= 40)
    printf("wrong: %s of %d bytes at %Lg is %.17g, not %.17Lg\n", what, (int)sizeof(T), x, got, wanted);
}

#define OPERAND(low, high) const T x = (T)(low) + (T)((high) - (low)) * fractions[i]
#define RUN_CLOSE(device, host, low, high, ...) \
  {                                             \
    OPERAND(low, high);                         \
    results[i] = device, results += kCount;     \
  }
#define CHECK_CLOSE(device, host, low, high, units, floor)                       \
  {                                                                              \
    OPERAND(low, high);                                                          \
    expect_close(results[i], host, units, floor, #device, x), results += kCount; \
  }
constexpr int kCount = 128;
#define CLOSE_SUITE(name, CASES)                                                            \
  template <class T>                                                                        \
  __global__ void name##_kernel(const T* fractions, const T* ys, const T* us, T* results) { \
    const int i = threadIdx.x;                                                              \
    const T y = ys[i], u = us[i];                                                           \
    CASES(RUN_CLOSE)                                                                        \
  }                                                                                         \
  template <class T>                                                                        \
  void name(const T* fractions, const T* ys, const T* us) {                                 \
    T* const all = managed<T>(kCount * (0 CASES(COUNT_CASE)));                              \
    name##_kernel<<<1, kCount>>>(fractions, ys, us, all);                                   \
    cudaDeviceSynchronize();                                                                \
    for (int i = 0; i < kCount; ++i) {                                                      \
      const T *results = all, y = ys[i], u = us[i];                                         \
      CASES(CHECK_CLOSE)                                                                    \
    }                                                                                       \
  }
CLOSE_SUITE(library, LIBRARY_CASES)
CLOSE_SUITE(added, ADDED_CASES)
CLOSE_SUITE(bessel, BESSEL_CASES)

// These have one right answer, which the host's function of the same name gives.
template <class T>
__host__ __device__ T fraction_of(T x) {
  int power;
  return std::frexp(x, &power);
}
template <class T>
__host__ __device__ int power_of(T x) {
  int power;
  frexp(x, &power);
  return isfinite(x) ? power : 0;
}
template <class T>
__host__ __device__ T past_the_point(T x) {
  T whole;
  return std::modf(x, &whole);
}
template <class T>
__host__ __device__ int quotient_of(T x, T y) {
  int quotient;
  return isnan(remquo(x, y, &quotient)) ? 0 : quotient % 8;
}
#define SAME(X, ...) X((__VA_ARGS__), __VA_ARGS__)
#define BIT_CASES(X)                                                                       \
  SAME(X, fraction_of(a))                                                                  \
  SAME(X, power_of(a))                                                                     \
  SAME(X, past_the_point(a))                                                               \
  SAME(X, quotient_of(a, b))                                                               \
  SAME(X, std::ldexp(a, i % 600 - 300))                                                    \
  SAME(X, scalbn(a, i * 5 - 2500))                                                         \
  SAME(X, scalbln(a, (i - 500L) << 32))                                                    \
  SAME(X, std::logb(a))                                                                    \
  SAME(X, std::nextafter(a, b))                                                            \
  SAME(X, copysign(a, b))                                                                  \
  SAME(X, fdim(a, b))                                                                      \
  SAME(X, fabs(a) < 1e18 ? std::llround(a) + lrint(a) + 2 * lround(a) + 4 * llrint(a) : 0) \
  SAME(X, std::fpclassify(a))                                                              \
  SAME(X, std::isgreater(a, b))                                                            \
  X(std::ilogb(a), a != a ? -2147483647 - 1 : ilogbl(a))                                   \
  X(std::isnan(a), a != a)                                                                 \
  X(isinf(a), fabsl(a) == INFINITY)                                                        \
  X(std::isfinite(a), fabsl(a) < INFINITY)                                                 \
  X(std::isnormal(a), std::fpclassify(a) == FP_NORMAL)                                     \
  X(std::signbit(a), copysignl(1, a) < 0)                                                  \
  X(__saturatef(a), (float)a > 0 ? fminf(a, 1) : 0)
EXACT_SUITE(float_bits, float, BIT_CASES)
EXACT_SUITE(double_bits, double, BIT_CASES)

// The documented results at the ends of the domains, with a = 0, b = 1 and c infinite.
#define EDGE_CASES(X)            \
  X(erfinv(b), INFINITY)         \
  X(erfinv(-b), -INFINITY)       \
  X(erfinv(2 * b), NAN)          \
  X(erfinv(-a), -0.0)            \
  X(erfcinv(a), INFINITY)        \
  X(erfcinv(2 * b), -INFINITY)   \
  X(erfcinv(-b), NAN)            \
  X(erfcinv(3 * b), NAN)         \
  X(normcdfinv(a), -INFINITY)    \
  X(normcdfinv(b / 2), 0.0)      \
  X(normcdf(-c), 0.0)            \
  X(normcdf(c), 1.0)             \
  X(erfcx(c), 0.0)               \
  X(erfcx(-c), INFINITY)         \
  X(erfcx(-99 * b), INFINITY)    \
  X(rsqrt(a), INFINITY)          \
  X(sinpi(3 * b), 0.0)           \
  X(sinpi(-b), -0.0)             \
  X(sinpi(c), NAN)               \
  X(cospi(b / 2), 0.0)           \
  X(cospi(b), -1.0)              \
  X(norm3d(c, NAN, b), INFINITY) \
  X(rhypot(NAN, c), 0.0)         \
  X(norm3d(a, a, a), 0.0)        \
  X(nan(""), NAN)
#define BESSEL_EDGE_CASES(X) \
  X(j0(a), 1.0) X(j1(c), 0.0) X(y0(a), -INFINITY) X(y1(-b), NAN) X(yn(3, a), -INFINITY) X(cyl_bessel_i0(c), INFINITY)
EXACT_SUITE(bessel_edges, double, BESSEL_EDGE_CASES)
EXACT_SUITE(float_edges, float, EDGE_CASES)
EXACT_SUITE(double_edges, double, EDGE_CASES)

__device__ void floats_stay_floats(float x) {
  static_assert(std::is_same_v<float, decltype(sqrt(x) + std::exp(x) + pow(x, 2) + fma(x, x, x) + ldexp(x, 1) + abs(x) +
                                               rsqrt(x) + erfinv(x) + exp10(x) + min(x, x) + logb(x) + sinpi(x))>);
  static_assert(std::is_same_v<double, decltype(sqrt(2))> && std::is_same_v<double, decltype(rsqrt(2))>);
}

template <class T, class Suite>
void check_precision(Suite bits, Suite edges) {
  using Limits = std::numeric_limits<T>;
  T *fractions = managed<T>(kCount), *ys = managed<T>(kCount), *us = managed<T>(kCount);
  const int least = Limits::min_exponent - Limits::digits, most = Limits::max_exponent - 5;
  for (int i = 0; i < kCount; ++i) {
    fractions[i] = random_between(0, 1);
    ys[i] = random_between(0.5, 4);
    us[i] = ldexp(1.0, least + (most - least) * i / (kCount - 1));
  }
  library(fractions, ys, us);
  added(fractions, ys, us);
  bessel(fractions, ys, us);

  const T tiny = Limits::denorm_min(), inf = INFINITY;
  Operands<T>({0, -(T)0, 1, -1, 2.5, -0.5, tiny, -3 * tiny, Limits::min(), Limits::max(), inf, -inf, NAN}, [&] {
    return (T)ldexp(random_between(-1, 1),
                    random_word() % 2 == 0 ? random_word() % 8 : (int)random_between(least, most));
  }).run(bits);
  for (int i = 0; i < kCount; ++i) fractions[i] = 0, ys[i] = 1, us[i] = inf;
  edges(fractions, ys, us, 64);
  if constexpr (sizeof(T) == 8) bessel_edges(fractions, ys, us, 64);
}

int main() {
  check_precision<float>(float_bits, float_edges);
  check_precision<double>(double_bits, double_edges);
  expect(rsqrtf(4) == 0.5f && sinpi(0.5) == 1 && fabs(erf(erfinv(0.3)) - 0.3) < 1e-15 && umax(1, 2) == 2,
         "on the host");
  return verdict();
}
