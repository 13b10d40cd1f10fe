// Arithmetic and conversions in each rounding mode, against the host's own unit in that mode.
#include <fenv.h>
#include <float.h>

#include <limits>

#include "device_check.h"

constexpr int rn = FE_TONEAREST, rz = FE_TOWARDZERO, ru = FE_UPWARD, rd = FE_DOWNWARD;

// The volatile variables keep the operation between the changes of mode.
template <class T, class Operation>
auto in_mode(int mode, T a, T b, T c, Operation operation) {
  volatile T x = a, y = b, z = c;
  fesetround(mode);
  volatile auto result = operation(x, y, z);
  fesetround(FE_TONEAREST);
  return +result;
}
#define IN(mode, result) in_mode(mode, a, b, c, [](auto x, auto y, auto z) { return result; })

template <class Integer, class T>
Integer saturated(int mode, T x) {
  using Limits = std::numeric_limits<Integer>;
  if (x != x) return sizeof(Integer) == 8 || sizeof(T) == 8 ? 1ull << (8 * sizeof(Integer) - 1) : 0;
  const long double whole = mode == rn ? rintl(x) : mode == rz ? truncl(x) : mode == ru ? ceill(x) : floorl(x);
  return whole > Limits::max() ? Limits::max() : whole < Limits::min() ? Limits::min() : (Integer)whole;
}

#define REAL_CASES(X, mode, T, prefix)                    \
  X(prefix##add_##mode(a, b), IN(mode, x + y))            \
  X(prefix##sub_##mode(a, b), IN(mode, x - y))            \
  X(prefix##mul_##mode(a, b), IN(mode, x* y))             \
  X(prefix##div_##mode(a, b), IN(mode, x / y))            \
  X(prefix##rcp_##mode(a), IN(mode, 1 / x))               \
  X(prefix##sqrt_##mode(a), IN(mode, sqrt(x)))            \
  X(__##T##2int_##mode(a), saturated<int>(mode, a))       \
  X(__##T##2uint_##mode(a), saturated<unsigned>(mode, a)) \
  X(__##T##2ll_##mode(a), saturated<long>(mode, a))       \
  X(__##T##2ull_##mode(a), saturated<Word>(mode, a))
#define FLOAT_MODE(X, mode) REAL_CASES(X, mode, float, __f) X(__fmaf_##mode(a, b, c), IN(mode, fmaf(x, y, z)))
#define DOUBLE_MODE(X, mode) REAL_CASES(X, mode, double, __d) X(__double2float_##mode(a), IN(mode, (float)x))
#define INTEGER_MODE(X, mode)                               \
  X(__int2float_##mode(a), IN(mode, (float)(int)x))         \
  X(__uint2float_##mode(a), IN(mode, (float)(unsigned)x))   \
  X(__ll2float_##mode(a), IN(mode, (float)(long)x))         \
  X(__ull2float_##mode(a), IN(mode, (float)(long double)x)) \
  X(__ll2double_##mode(a), IN(mode, (double)(long)x))       \
  X(__ull2double_##mode(a), IN(mode, (double)(long double)x))
#define EACH_MODE(X, cases) cases(X, rn) cases(X, rz) cases(X, ru) cases(X, rd)
#define FLOAT_CASES(X) EACH_MODE(X, FLOAT_MODE) X(__float2int_rn(1e20f), 2147483647)
#define DOUBLE_CASES(X) EACH_MODE(X, DOUBLE_MODE)
#define INTEGER_CASES(X) EACH_MODE(X, INTEGER_MODE)
EXACT_SUITE(floats, float, FLOAT_CASES)
EXACT_SUITE(doubles, double, DOUBLE_CASES)
EXACT_SUITE(integers, Word, INTEGER_CASES)

template <class T>
Operands<T> reals() {
  using Limits = std::numeric_limits<T>;
  const T tiny = Limits::denorm_min(), huge = Limits::max(), inf = INFINITY;
  return {{0, -(T)0, 1, -1, 3, 2.5, -0.5, tiny, -3 * tiny, Limits::min(), huge, -huge, inf, -inf, NAN, 0x1p31, 0x1p63},
          [] {
            const int range = random_word() % 2 == 0 ? 35 : Limits::max_exponent + Limits::digits;
            return (T)ldexp(random_between(-1, 1), (int)random_between(-range, range));
          }};
}

int main() {
  reals<float>().run(floats);
  reals<double>().run(doubles);
  Operands<Word>({0, 1, ~0ull, 1ull << 63, ~0ull >> 1, 0x7fffffff, 0x80000000, 0xffffffff, 0x1000001}, [] {
    return random_word() >> random_word() % 40;
  }).run(integers);
  return verdict();
}
