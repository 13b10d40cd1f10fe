// The operations that a GPU defines and C++ does not.
#pragma once

#include <math.h>
#include <stdint.h>

namespace fsim {

template <typename To, typename From>
To bit_cast(From value) {
#pragma HLS inline
  union {
    From from;
    To to;
  } both = {value};
  return both.to;
}

// Unlike `?:`, it reads both values.
template <typename T>
T choose(bool first, T one, T other) {
#pragma HLS inline
  return first ? one : other;
}

// A division by zero gives 0, and the least integer over -1 wraps.
template <typename T>
T quotient(T dividend, T divisor) {
#pragma HLS inline
  const bool negates = T(-1) < 0 && divisor == T(-1);
  const T result = dividend / (divisor == 0 || negates ? T(1) : divisor);
  return divisor == 0 ? T(0) : negates ? T(0 - uint64_t(dividend)) : result;
}

template <typename T>
T remainder(T dividend, T divisor) {
#pragma HLS inline
  return dividend % (divisor == 0 || (T(-1) < 0 && divisor == T(-1)) ? T(1) : divisor);
}

// A number that is out of range gives the nearest integer, and a NaN gives 0.
template <typename T, typename Real>
T saturate(Real value) {
#pragma HLS inline
  const T most = T(~uint64_t(0) >> (64 - 8 * sizeof(T) + (T(-1) < 0)));
  const T least = T(~most);
  const bool above = value >= 2 * Real(most / 2 + 1);
  const bool below = value < Real(least);
  const bool within = value >= Real(least);
#ifdef __SYNTHESIS__
  const T converted = T(value);
#else
  const T converted = within && !above ? T(value) : T(0);
#endif
  return above ? most : below ? least : within ? converted : T(0);
}

template <int Bits>
int64_t sign_extend(uint64_t value) {
#pragma HLS inline
  return int64_t(value << (64 - Bits)) >> (64 - Bits);
}

template <int Bits, typename T>
T ctpop(T value) {
#pragma HLS inline
  return Bits > 32 ? __builtin_popcountll(value) : __builtin_popcount(value);
}

template <int Bits, typename T>
T ctlz(T value) {
#pragma HLS inline
  return value == 0 ? Bits : Bits > 32 ? __builtin_clzll(value) - (64 - Bits) : __builtin_clz(value) - (32 - Bits);
}

template <int Bits, typename T>
T cttz(T value) {
#pragma HLS inline
  return value == 0 ? Bits : Bits > 32 ? __builtin_ctzll(value) : __builtin_ctz(value);
}

template <int Bits, typename T>
T bitreverse(T value) {
#pragma HLS inline
  T reversed = 0;
  for (int bit = 0; bit < Bits; ++bit) {
#pragma HLS unroll
    reversed |= T(value >> bit & 1) << (Bits - 1 - bit);
  }
  return reversed;
}

// Moves a block's index that has just passed the end of a row to the start of the next.
inline void carry(unsigned& x, unsigned& y, unsigned& z, unsigned width, unsigned height) {
#pragma HLS inline
  if (x < width) return;
  x -= width;
  if (++y < height) return;
  y = 0;
  ++z;
}

// Likewise, however many rows it has passed.
inline void carry_all(unsigned& x, unsigned& y, unsigned& z, unsigned width, unsigned height) {
#pragma HLS inline
  while (x >= width) {
#pragma HLS pipeline off
    carry(x, y, z, width, height);
  }
}

}  // namespace fsim
