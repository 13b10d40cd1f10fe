// OpenCL's integer built-ins, for one element.
#pragma once

// U is the unsigned type of T's width.
#define __FSIM_INTEGERS(T, U, BITS, LEAST, MOST)                                                       \
  T __FSIM_CL(min, T)(T x, T y) { return y < x ? y : x; }                                              \
  T __FSIM_CL(max, T)(T x, T y) { return x < y ? y : x; }                                              \
  T __FSIM_CL(clamp, T)(T x, T low, T high) { return min(max(x, low), high); }                         \
  U __FSIM_CL(abs, T)(T x) { return x < 0 ? -x : x; }                                                  \
  U __FSIM_CL(abs_diff, T)(T x, T y) { return x < y ? y - x : x - y; }                                 \
  T __FSIM_CL(hadd, T)(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }                         \
  T __FSIM_CL(rhadd, T)(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }                      \
  T __FSIM_CL(add_sat, T)(T x, T y) {                                                                  \
    const T sum = x + y, bound = y < 0 ? LEAST : MOST;                                                 \
    return (sum < x) == (y < 0) ? sum : bound;                                                         \
  }                                                                                                    \
  T __FSIM_CL(sub_sat, T)(T x, T y) {                                                                  \
    const T difference = x - y, bound = y < 0 ? MOST : LEAST;                                          \
    return (difference > x) == (y < 0) ? difference : bound;                                           \
  }                                                                                                    \
  T __FSIM_CL(mad_hi, T)(T x, T y, T z) { return mul_hi(x, y) + z; }                                   \
  T __FSIM_CL(mad_sat, T)(T x, T y, T z) {                                                             \
    const T low = x * y + z;                                                                           \
    const T high = mul_hi(x, y) + ((U)low < (U)z) - (z < 0);                                           \
    return high == (T)(-(low < 0)) ? low : high < 0 ? LEAST : MOST;                                    \
  }                                                                                                    \
  T __FSIM_CL(rotate, T)(T x, T by) { return (U)x << (by & (BITS - 1)) | (U)x >> (-by & (BITS - 1)); } \
  T __FSIM_CL(clz, T)(T x) { return __builtin_clzg((U)x, BITS); }                                      \
  T __FSIM_CL(ctz, T)(T x) { return __builtin_ctzg((U)x, BITS); }                                      \
  T __FSIM_CL(popcount, T)(T x) { return __builtin_popcountg((U)x); }                                  \
  T __FSIM_CL(bitselect, T)(T x, T y, T mask) { return (x & ~mask) | (y & mask); }

// For the types that have a WIDE one, of twice their width.
#define __FSIM_NARROW_INTEGERS(T, U, WIDE, BITS, LEAST, MOST)      \
  __FSIM_INTEGERS(T, U, BITS, LEAST, MOST)                         \
  T __FSIM_CL(mul_hi, T)(T x, T y) { return (WIDE)x * y >> BITS; } \
  WIDE __FSIM_CL(upsample, T)(T high, U low) { return (WIDE)high << BITS | low; }

__FSIM_NARROW_INTEGERS(char, uchar, short, 8, CHAR_MIN, CHAR_MAX)
__FSIM_NARROW_INTEGERS(uchar, uchar, ushort, 8, 0, UCHAR_MAX)
__FSIM_NARROW_INTEGERS(short, ushort, int, 16, SHRT_MIN, SHRT_MAX)
__FSIM_NARROW_INTEGERS(ushort, ushort, uint, 16, 0, USHRT_MAX)
__FSIM_NARROW_INTEGERS(int, uint, long, 32, INT_MIN, INT_MAX)
__FSIM_NARROW_INTEGERS(uint, uint, ulong, 32, 0, UINT_MAX)
__FSIM_INTEGERS(long, ulong, 64, LONG_MIN, LONG_MAX)
__FSIM_INTEGERS(ulong, ulong, 64, 0, ULONG_MAX)

ulong __FSIM_CL(mul_hi, ulong)(ulong x, ulong y) {
  const ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
  const ulong middle = x_high * y_low + (x_low * y_low >> 32);
  return x_high * y_high + (middle >> 32) + ((x_low * y_high + (uint)middle) >> 32);
}
long __FSIM_CL(mul_hi, long)(long x, long y) { return mul_hi((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x); }

// Factors of more than 24 bits may give any result. Cutting them off would hide that an index is linear.
int __FSIM_CL(mul24, int)(int x, int y) { return x * y; }
uint __FSIM_CL(mul24, uint)(uint x, uint y) { return x * y; }
int __FSIM_CL(mad24, int)(int x, int y, int z) { return mul24(x, y) + z; }
uint __FSIM_CL(mad24, uint)(uint x, uint y, uint z) { return mul24(x, y) + z; }
