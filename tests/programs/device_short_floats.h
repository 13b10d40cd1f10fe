// The cases that half and bfloat16 share, against rounding that is done in long double. The program first defines the
// types `Short` and `Pair`, the format's kDigits and kLargestPower, and the macros FROM and TO, which name conversions.
#pragma once

#include "device_check.h"

typedef long double Exact;
enum Mode { rn, rz, ru, rd };

static double rounded(Exact x, Mode mode = rn) {
  if (x == 0 || !isfinite(x)) return x;
  const Exact unit = ldexpl(1, max(ilogbl(x), 1 - kLargestPower) + 1 - kDigits), units = x / unit;
  const Exact result = unit * (mode == rn   ? rintl(units)
                               : mode == rz ? truncl(units)
                               : mode == ru ? ceill(units)
                                            : floorl(units));
  const Exact largest = ldexpl(2 - ldexpl(1, 1 - kDigits), kLargestPower);
  if (fabsl(result) <= largest) return result;
  return copysignl(mode == rn || mode == (x > 0 ? ru : rd) ? INFINITY : largest, x);
}
static double exact(Short x) { return (float)x; }
// An inexact sum is moved off any tie, in the direction of what was lost.
static double fused(Short a, Short b, Short c) {
  const double product = exact(a) * exact(b), sum = product + exact(c);
  const double lost = fabs(product) > fabs(exact(c)) ? exact(c) - (sum - product) : product - (sum - exact(c));
  return rounded(isfinite(sum) && lost != 0 ? nextafterl(sum, lost * INFINITY) : sum);
}
static double clamped(double x, double low, double high) { return x != x ? 0 : fmin(fmax(x, low), high); }
static double saturated(double x) { return x > 0 ? fmin(x, 1) : 0; }
__host__ __device__ inline Word as_word(Short x) { return as_word((float)x); }

#define A exact(a)
#define B exact(b)
#define C exact(c)
#define ARITHMETIC_CASES(X)                                                                                     \
  X(a + b, rounded(A + B))                                                                                      \
  X(__hsub(a, b), rounded(A - B))                                                                               \
  X(a* b, rounded(A* B))                                                                                        \
  X(a / b, rounded(A / B))                                                                                      \
  X(a* b + c, rounded(rounded(A * B) + C))                                                                      \
  X(__hfma(a, b, c), fused(a, b, c))                                                                            \
  X(__hadd_sat(a, b), saturated(rounded(A + B)))                                                                \
  X(__hfma_relu(a, b, c), fused(a, b, c) <= 0 ? 0 : fused(a, b, c))                                             \
  X(-a, -A)                                                                                                     \
  X(__habs(a), fabs(A))                                                                                         \
  X(__hmax(a, b), A == B && signbit(A) ? B : A == B ? A : fmax(A, B))                                           \
  X(__hmin_nan(a, b), A != A || B != B ? NAN : A < B || (A == B && signbit(A)) ? A : B)                         \
  X(__hisnan(a) + 2 * __hisinf(a), (A != A) + 2 * (A == INFINITY) - 2 * (A == -INFINITY))                       \
  X((a < b) + 2 * (a >= b) + 4 * (a != b) + 8 * (a == b), (A < B) + 2 * (A >= B) + 4 * (A != B) + 8 * (A == B)) \
  X(__hne(a, b) + 2 * __hleu(a, b) + 4 * __hgt(a, b), (A < B || A > B) + 2 * !(A > B) + 4 * (A > B))            \
  X(hsqrt(a), rounded(sqrt(A)))                                                                                 \
  X(hrcp(a), rounded(1 / A))                                                                                    \
  X(hfloor(a), floor(A))                                                                                        \
  X(hexp(a), rounded(expf(A)))                                                                                  \
  X(hlog2(a), rounded(log2f(A)))                                                                                \
  X((Pair(a, b) * Pair(b, c)).y, rounded(B* C))                                                                 \
  X(__low2float(__hsub2(Pair(a, b), Pair(c, a))), rounded(A - C))                                               \
  X(__high2float(__hfma2(Pair(c, a), Pair(a, b), Pair(b, c))), fused(a, b, c))                                  \
  X(__lowhigh2highlow(__hlt2(Pair(a, b), Pair(b, c))).x, B < C ? 1.0 : 0.0)                                     \
  X(__hbge2(Pair(a, b), Pair(b, c)), A >= B && B >= C)                                                          \
  X(__hgt2_mask(Pair(a, b), Pair(b, c)), (A > B) * 0xffffu + (B > C) * 0xffff0000u)                             \
  X(__hcmadd(Pair(a, b), Pair(c, a), Pair(b, c)).y, fused(b, c, fused(a, a, c)))                                \
  X(TO(int_rn)(a), (int)clamped(rint(A), -0x1p31, 0x1p31 - 1))                                                  \
  X(TO(uint_ru)(a), (unsigned)clamped(ceil(A), 0, 0x1p32 - 1))                                                  \
  X(TO(short_rd)(a), (short)clamped(floor(A), -32768, 32767))                                                   \
  X(TO(uchar_rz)(a), (int)clamped(A, 0, 255))
EXACT_SUITE(arithmetic, Short, ARITHMETIC_CASES)

#define MODE_CASES(X, mode)                                  \
  X(FROM(float, _##mode)((float)a), rounded((float)a, mode)) \
  X(FROM(int, _##mode)((int)b), rounded((int)b, mode))       \
  X(FROM(ull, _##mode)((Word)fabs(c)), rounded((Word)fabs(c), mode))
#define CONVERSION_CASES(X) \
  MODE_CASES(X, rn)         \
  MODE_CASES(X, rz)         \
  MODE_CASES(X, ru) MODE_CASES(X, rd) X(FROM(double, )(a), rounded(a)) X(Short((int)b), rounded((int)b))
EXACT_SUITE(conversions, double, CONVERSION_CASES)

__global__ void together(Short* total, Pair* totals, Pair* shuffled) {
  __shared__ volatile Short staged[32];
  const int t = threadIdx.x;
  staged[t] = Short(t);
  Short own = staged[t];
  atomicAdd(total, Short(1));
  atomicAdd(totals, Pair(2, t % 2));
  own += __shfl_down_sync(~0u, own, 1);
  shuffled[t] = __shfl_xor_sync(~0u, Pair(own, -t), 1);
}

static int check_short_floats() {
  const double tiny = ldexp(1, 2 - kLargestPower - kDigits), huge = rounded(1e300, rz), tie = 1 + ldexp(1, -kDigits);
  const Operands<Short> shorts({0.0, -0.0, 1, -1, 2.5, 1.5, tiny, -3 * tiny, huge, -huge, INFINITY, -INFINITY, NAN},
                               [] {
                                 const int range = random_word() % 2 == 0 ? 6 : kLargestPower + kDigits;
                                 return Short(ldexp(random_between(-1, 1), (int)random_between(-range, range)));
                               });
  // A product that lies halfway between two numbers, which only a fused addition of a tiny one decides.
  shorts.a[999] = 1.5, shorts.b[999] = 1024 * (2 * tie - 1), shorts.c[999] = -tiny;
  shorts.run(arithmetic);

  Operands<double> wide(
      {0.0, -0.0, tie, tie + 0x1p-40, -tie, tiny / 2, -tiny * 0.6, huge * 1.001, 1e300, INFINITY, NAN},
      [] { return ldexp(random_between(-1, 1), (int)random_between(-28, 20)); });
  for (int i = 0; i < wide.count; ++i) {
    wide.b[i] = (int)random_word() >> i % 32;
    wide.c[i] = random_word() >> (1 + i % 63);
  }
  wide.b[0] = 0x40400001;
  wide.run(conversions);

  // On the host.
  for (int i = 0; i < shorts.count; ++i) {
    const Short a = shorts.a[i], b = shorts.b[i], c = shorts.c[i];
#define CHECK_ON_HOST(function, ...) expect_same(as_word(function), as_word(__VA_ARGS__), "host " #function, i);
    ARITHMETIC_CASES(CHECK_ON_HOST)
  }

  Short* total = managed<Short>(1);
  Pair *totals = managed<Pair>(1), *shuffled = managed<Pair>(32);
  together<<<1, 32>>>(total, totals, shuffled);
  cudaDeviceSynchronize();
  expect(exact(*total) == 32 && exact(totals->x) == 64 && exact(totals->y) == 16, "atomicAdd");
  for (int t = 0; t < 32; ++t) {
    const Pair got = shuffled[t ^ 1];
    expect(exact(got.x) == t + min(t + 1, 31) && exact(got.y) == -t, "shuffles");
  }
  static_assert(sizeof(Short) == 2 && alignof(Pair) == 4 && __is_trivial(Short) && __is_trivial(Pair));
  return verdict();
}
