// The integer, SIMD-in-word and memory intrinsics, against loops over bits and fields.
#include <algorithm>
#include <limits>

#include "device_check.h"

int set_bits(Word x) { return x == 0 ? 0 : (x & 1) + set_bits(x >> 1); }
int leading_zeros(Word x, int bits) { return x == 0 ? bits : leading_zeros(x >> 1, bits - 1); }
int first_set(Word x) { return x == 0 ? 0 : x & 1 ? 1 : 1 + first_set(x >> 1); }
Word reversed(Word x, int bits) { return bits == 0 ? 0 : (x & 1) << (bits - 1) | reversed(x >> 1, bits - 1); }
long low24(unsigned x) { return (long)(x & 0x7fffff) - (x & 0x800000); }
Word joined(unsigned low, unsigned high) { return high * (1ull << 32) + low; }

unsigned permuted(unsigned x, unsigned y, unsigned selector) {
  const unsigned words[] = {x, y};
  unsigned char bytes[8];
  memcpy(bytes, words, 8);
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= bytes[selector >> 4 * i & 7] << 8 * i;
  return result;
}

unsigned nth_set(unsigned mask, int base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : -1;
  for (int at = base, left = abs(offset); at >= 0 && at < 32; at += offset > 0 ? 1 : -1) {
    if (mask >> at & 1 && --left == 0) return at;
  }
  return -1;
}

#define WORD_CASES(X)                                                             \
  X(__mul24(a, b), (int)(low24(a) * low24(b)))                                    \
  X(__umul24(a, b), (unsigned)((Word)(a % (1 << 24)) * (b % (1 << 24))))          \
  X(__mulhi(a, b), (int)((long)(int)a * (int)b >> 32))                            \
  X(__umulhi(a, b), (Word)a* b >> 32)                                             \
  X(__hadd((int)a, (int)b), ((long)(int)a + (int)b) >> 1)                         \
  X(__rhadd(a, b), ((long)(int)a + (int)b + 1) >> 1)                              \
  X(__uhadd(a, b), ((Word)a + b) / 2)                                             \
  X(__urhadd(a, b), ((Word)a + b + 1) / 2)                                        \
  X(__sad(a, b, c), (unsigned)(labs((long)(int)a - (int)b) + c))                  \
  X(__usad(a, b, c), (unsigned)(labs((long)a - b) + c))                           \
  X(__popc(a), set_bits(a))                                                       \
  X(__clz(a), leading_zeros(a, 32))                                               \
  X(__ffs(a), first_set(a))                                                       \
  X(__brev(a), reversed(a, 32))                                                   \
  X(__fns(a, b & 31, (int)(c % 25) - 12), nth_set(a, b & 31, (int)(c % 25) - 12)) \
  X(__byte_perm(a, b, c), permuted(a, b, c))                                      \
  X(__funnelshift_l(a, b, c), joined(a, b) << c % 32 >> 32)                       \
  X(__funnelshift_r(a, b, c), (unsigned)(joined(a, b) >> c % 32))                 \
  X(__funnelshift_lc(a, b, c % 40), joined(a, b) << min(c % 40, 32u) >> 32)       \
  X(__funnelshift_rc(a, b, c % 40), (unsigned)(joined(a, b) >> min(c % 40, 32u))) \
  X(__hiloint2double(a, b), __builtin_bit_cast(double, joined(b, a)))             \
  X(__ldg(as + i) + __ldcs(bs + i) + __ldcv(cs + i), a + b + c)                   \
  X(min((int)a, (int)b), (int)a < (int)b ? (int)a : (int)b)                       \
  X(max(a, (int)b), a > b ? a : b)                                                \
  X(umin(a, b), a < b ? a : b)                                                    \
  X(abs((int)a >> 1), labs((int)a >> 1))
EXACT_SUITE(words, unsigned, WORD_CASES)

#define LONG_CASES(X)                                        \
  X(__umul64hi(a, b), (unsigned __int128)a* b >> 64)         \
  X(__mul64hi(a, b), (__int128)(long)a*(long)b >> 64)        \
  X(__popcll(a), set_bits(a))                                \
  X(__clzll(a), leading_zeros(a, 64))                        \
  X(__ffsll(a), first_set(a))                                \
  X(__brevll(a), reversed(a, 64))                            \
  X(__double2hiint(__longlong_as_double(a)), (int)(a >> 32)) \
  X(__double2loint(__longlong_as_double(a)), (int)a)         \
  X(ullmax(a, b), a > b ? a : b)                             \
  X(llmin(a, b), (long)a < (long)b ? a : b)                  \
  X(std::abs((long)a >> 1), (long)a < 0 ? -((long)a >> 1) : (long)a >> 1)
EXACT_SUITE(longs, Word, LONG_CASES)

template <class Field>
long field(unsigned word, int index) {
  return (Field)(word >> 8 * sizeof(Field) * index);
}
template <class Field>
long saturated(long x) {
  return std::clamp<long>(x, std::numeric_limits<Field>::min(), std::numeric_limits<Field>::max());
}
template <class Field, class Operation>
unsigned each(unsigned a, unsigned b, Operation operation) {
  Field fields[4 / sizeof(Field)];
  for (int i = 0; i < 4 / sizeof(Field); ++i) fields[i] = operation(field<Field>(a, i), field<Field>(b, i));
  return __builtin_bit_cast(unsigned, fields);
}
template <class Field>
long distance(unsigned a, unsigned b) {
  long sum = 0;
  for (int i = 0; i < 4 / sizeof(Field); ++i) sum += labs(field<Field>(a, i) - field<Field>(b, i));
  return sum;
}
template <class Left, class Right>
long dot(unsigned a, unsigned b, int first) {
  long sum = 0;
  for (int i = 0; i < 4 / sizeof(Left); ++i) sum += field<Left>(a, i) * field<Right>(b, first + i);
  return sum;
}

#define EACH(Field, result) each<Field>(a, b, [](long x, long y) { return result; })
#define ORDER_CASES(X, sn, Field)                         \
  X(__vabsdiff##sn(a, b), EACH(Field, labs(x - y)))       \
  X(__vavg##sn(a, b), EACH(Field, lround((x + y) / 2.0))) \
  X(__vmax##sn(a, b), EACH(Field, x > y ? x : y))         \
  X(__vmin##sn(a, b), EACH(Field, x < y ? x : y))         \
  X(__vcmpge##sn(a, b), EACH(Field, x >= y ? -1 : 0))     \
  X(__vcmpgt##sn(a, b), EACH(Field, x > y ? -1 : 0))      \
  X(__vcmple##sn(a, b), EACH(Field, x <= y ? -1 : 0))     \
  X(__vcmplt##sn(a, b), EACH(Field, x < y ? -1 : 0))      \
  X(__vsetge##sn(a, b), EACH(Field, x >= y))              \
  X(__vsetgt##sn(a, b), EACH(Field, x > y))               \
  X(__vsetle##sn(a, b), EACH(Field, x <= y))              \
  X(__vsetlt##sn(a, b), EACH(Field, x < y))               \
  X(__vsad##sn(a, b), distance<Field>(a, b))
#define FIELD_CASES(X, n, Signed, Unsigned)                        \
  ORDER_CASES(X, s##n, Signed)                                     \
  ORDER_CASES(X, u##n, Unsigned)                                   \
  X(__vadd##n(a, b), EACH(Unsigned, x + y))                        \
  X(__vsub##n(a, b), EACH(Unsigned, x - y))                        \
  X(__vaddss##n(a, b), EACH(Signed, saturated<Signed>(x + y)))     \
  X(__vsubss##n(a, b), EACH(Signed, saturated<Signed>(x - y)))     \
  X(__vaddus##n(a, b), EACH(Unsigned, saturated<Unsigned>(x + y))) \
  X(__vsubus##n(a, b), EACH(Unsigned, saturated<Unsigned>(x - y))) \
  X(__vhaddu##n(a, b), EACH(Unsigned, (x + y) / 2))                \
  X(__vcmpeq##n(a, b), EACH(Unsigned, x == y ? -1 : 0))            \
  X(__vcmpne##n(a, b), EACH(Unsigned, x != y ? -1 : 0))            \
  X(__vseteq##n(a, b), EACH(Unsigned, x == y))                     \
  X(__vsetne##n(a, b), EACH(Unsigned, x != y))                     \
  X(__vneg##n(a), EACH(Signed, -x))                                \
  X(__vabs##n(a), EACH(Signed, labs(x)))                           \
  X(__vnegss##n(a), EACH(Signed, saturated<Signed>(-x)))           \
  X(__vabsss##n(a), EACH(Signed, saturated<Signed>(labs(x))))
#define HALVES_CASES(X) FIELD_CASES(X, 2, short, unsigned short)
#define BYTES_CASES(X) FIELD_CASES(X, 4, signed char, unsigned char)
EXACT_SUITE(halves, unsigned, HALVES_CASES)
EXACT_SUITE(bytes, unsigned, BYTES_CASES)

#define AS(T, x) __builtin_bit_cast(T, x)
#define DOT_CASES(X)                                                                                          \
  X(__dp4a(a, b, c), (unsigned)(c + dot<unsigned char, unsigned char>(a, b, 0)))                              \
  X(__dp4a((int)a, (int)b, (int)c), (int)(c + dot<signed char, signed char>(a, b, 0)))                        \
  X(__dp4a(AS(char4, a), AS(char4, b), (int)c), (int)(c + dot<signed char, signed char>(a, b, 0)))            \
  X(__dp2a_lo((int)a, (int)b, (int)c), (int)(c + dot<short, signed char>(a, b, 0)))                           \
  X(__dp2a_hi(a, b, c), (unsigned)(c + dot<unsigned short, unsigned char>(a, b, 2)))                          \
  X(__dp2a_lo(AS(ushort2, a), AS(uchar4, b), c), (unsigned)(c + dot<unsigned short, unsigned char>(a, b, 0))) \
  X(__dp2a_hi(AS(short2, a), AS(char4, b), (int)c), (int)(c + dot<short, signed char>(a, b, 2)))
EXACT_SUITE(dots, unsigned, DOT_CASES)

int main() {
  const Operands<unsigned> narrow({0, 1, ~0u, 0x80000000, 0x7fffffff, 0x80808080, 0x7f7f7f7f, 0x80008000, 0x00800000},
                                  random_word);
  for (auto suite : {words, halves, bytes, dots}) narrow.run(suite);
  Operands<Word>({0, 1, ~0ull, 1ull << 63, ~0ull >> 1, 1ull << 32, 0xffffffff}, random_word).run(longs);
  return verdict();
}
