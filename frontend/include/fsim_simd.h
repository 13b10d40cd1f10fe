// The intrinsics that treat a word as two halves or four bytes, such as __vadd4 and __dp4a. Part of fsim_intrinsics.h.
#pragma once

#include "vector_types.h"

template <int Bits, bool Signed>
__FSIM_INLINE int __fsim_field(unsigned word, int index) {
  return Signed ? (int)(word << (32 - Bits - Bits * index)) >> (32 - Bits) : word >> Bits * index & ((1 << Bits) - 1);
}
__FSIM_DEVICE int __fsim_clamp_signed(int x, int bits) {
  const int most = (1 << (bits - 1)) - 1;
  return x > most ? most : x < ~most ? ~most : x;
}
__FSIM_DEVICE int __fsim_clamp_unsigned(int x, int bits) { return x < 0 ? 0 : x >> bits ? (1 << bits) - 1 : x; }

// Applies an operation to each pair of fields. The results are packed, or else added up.
template <int Bits, bool Signed, int Operation(int, int, int), bool Packed = true, int Index = 0>
__FSIM_INLINE unsigned __fsim_each_field(unsigned x, unsigned y) {
  const unsigned result = Operation(__fsim_field<Bits, Signed>(x, Index), __fsim_field<Bits, Signed>(y, Index), Bits);
  const unsigned placed = Packed ? (result & ((1 << Bits) - 1)) << Bits * Index : result;
  if constexpr (Bits * (Index + 1) == 32) {
    return placed;
  } else {
    const unsigned rest = __fsim_each_field<Bits, Signed, Operation, Packed, Index + 1>(x, y);
    return Packed ? placed | rest : placed + rest;
  }
}

#define __FSIM_SIMD_FORMS(name, is_signed, packed, result)                  \
  __FSIM_DEVICE int __fsim##name(int a, int b, int bits) { return result; } \
  __FSIM_DEVICE unsigned name##2(unsigned x, unsigned y) {                  \
    return __fsim_each_field<16, is_signed, __fsim##name<>, packed>(x, y);  \
  }                                                                         \
  __FSIM_DEVICE unsigned name##4(unsigned x, unsigned y) {                  \
    return __fsim_each_field<8, is_signed, __fsim##name<>, packed>(x, y);   \
  }
#define __FSIM_SIMD(name, is_signed, result) __FSIM_SIMD_FORMS(name, is_signed, true, result)
#define __FSIM_SIMD_BOTH_SIGNS(name, result) __FSIM_SIMD(name##s, true, result) __FSIM_SIMD(name##u, false, result)
__FSIM_SIMD(__vadd, false, a + b);
__FSIM_SIMD(__vsub, false, a - b);
__FSIM_SIMD(__vaddss, true, __fsim_clamp_signed(a + b, bits));
__FSIM_SIMD(__vsubss, true, __fsim_clamp_signed(a - b, bits));
__FSIM_SIMD(__vaddus, false, __fsim_clamp_unsigned(a + b, bits));
__FSIM_SIMD(__vsubus, false, __fsim_clamp_unsigned(a - b, bits));
__FSIM_SIMD(__vhaddu, false, (a + b) >> 1);
__FSIM_SIMD(__vavgu, false, (a + b + 1) >> 1);
__FSIM_SIMD(__vavgs, true, (a + b + (a + b >= 0)) >> 1);
__FSIM_SIMD(__vcmpeq, false, -(a == b));
__FSIM_SIMD(__vcmpne, false, -(a != b));
__FSIM_SIMD(__vseteq, false, a == b);
__FSIM_SIMD(__vsetne, false, a != b);
__FSIM_SIMD_BOTH_SIGNS(__vabsdiff, a > b ? a - b : b - a);
__FSIM_SIMD_BOTH_SIGNS(__vmax, a > b ? a : b);
__FSIM_SIMD_BOTH_SIGNS(__vmin, a > b ? b : a);
__FSIM_SIMD_BOTH_SIGNS(__vcmpge, -(a >= b));
__FSIM_SIMD_BOTH_SIGNS(__vcmpgt, -(a > b));
__FSIM_SIMD_BOTH_SIGNS(__vcmple, -(a <= b));
__FSIM_SIMD_BOTH_SIGNS(__vcmplt, -(a < b));
__FSIM_SIMD_BOTH_SIGNS(__vsetge, a >= b);
__FSIM_SIMD_BOTH_SIGNS(__vsetgt, a > b);
__FSIM_SIMD_BOTH_SIGNS(__vsetle, a <= b);
__FSIM_SIMD_BOTH_SIGNS(__vsetlt, a < b);
__FSIM_SIMD_FORMS(__vsads, true, false, a > b ? a - b : b - a);
__FSIM_SIMD_FORMS(__vsadu, false, false, a > b ? a - b : b - a);

#define __FSIM_SIMD_UNARY(fields)                                                         \
  __FSIM_DEVICE unsigned __vneg##fields(unsigned x) { return __vsub##fields(0, x); }      \
  __FSIM_DEVICE unsigned __vnegss##fields(unsigned x) { return __vsubss##fields(0, x); }  \
  __FSIM_DEVICE unsigned __vabs##fields(unsigned x) { return __vabsdiffs##fields(x, 0); } \
  __FSIM_DEVICE unsigned __vabsss##fields(unsigned x) { return __vmaxs##fields(x, __vnegss##fields(x)); }
__FSIM_SIMD_UNARY(2);
__FSIM_SIMD_UNARY(4);

// The products of two fields of x with two bytes of y.
template <int Bits, bool Signed>
__FSIM_INLINE int __fsim_dot_pair(unsigned x, int x_first, unsigned y, int y_first) {
  return __fsim_field<Bits, Signed>(x, x_first) * __fsim_field<8, Signed>(y, y_first) +
         __fsim_field<Bits, Signed>(x, x_first + 1) * __fsim_field<8, Signed>(y, y_first + 1);
}
#define __FSIM_DOT_PRODUCTS(T, Halves, Bytes)                                                                     \
  __FSIM_DEVICE T __dp4a(T x, T y, T sum) {                                                                       \
    return sum + __fsim_dot_pair<8, __is_signed(T)>(x, 0, y, 0) + __fsim_dot_pair<8, __is_signed(T)>(x, 2, y, 2); \
  }                                                                                                               \
  __FSIM_DEVICE T __dp2a_lo(T x, T y, T sum) { return sum + __fsim_dot_pair<16, __is_signed(T)>(x, 0, y, 0); }    \
  __FSIM_DEVICE T __dp2a_hi(T x, T y, T sum) { return sum + __fsim_dot_pair<16, __is_signed(T)>(x, 0, y, 2); }    \
  __FSIM_DEVICE T __dp4a(Bytes x, Bytes y, T sum) { return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w; } \
  __FSIM_DEVICE T __dp2a_lo(Halves x, Bytes y, T sum) { return sum + x.x * y.x + x.y * y.y; }                     \
  __FSIM_DEVICE T __dp2a_hi(Halves x, Bytes y, T sum) { return sum + x.x * y.z + x.y * y.w; }
__FSIM_DOT_PRODUCTS(int, short2, char4);
__FSIM_DOT_PRODUCTS(unsigned, ushort2, uchar4);
