// CUDA's integer, conversion and memory intrinsics.
#pragma once

#include <stddef.h>

#include "fsim_float_bits.h"
#include "fsim_simd.h"

__FSIM_DEVICE int __mul24(int x, int y) { return ((x << 8) >> 8) * ((y << 8) >> 8); }
__FSIM_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__FSIM_DEVICE int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
__FSIM_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned)((unsigned long long)x * y >> 32); }
__FSIM_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  const unsigned long long x_low = (unsigned)x, x_high = x >> 32, y_low = (unsigned)y, y_high = y >> 32;
  const unsigned long long middle = x_high * y_low + (x_low * y_low >> 32);
  return x_high * y_high + (middle >> 32) + ((x_low * y_high + (unsigned)middle) >> 32);
}
__FSIM_DEVICE long long __mul64hi(long long x, long long y) {
  return __umul64hi(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}
__FSIM_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__FSIM_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__FSIM_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__FSIM_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__FSIM_DEVICE unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? x - y : y - x); }
__FSIM_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }

__FSIM_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__FSIM_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__FSIM_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__FSIM_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__FSIM_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__FSIM_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__FSIM_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__FSIM_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

// The place of the set bit that has `before` set bits below it, by bisection.
template <int Width = 16>
__FSIM_INLINE unsigned __fsim_nth_set_bit(unsigned mask, unsigned before) {
  const unsigned low = __popc(mask & ((1u << Width) - 1));
  const bool high = before >= low;
  if constexpr (Width == 1)
    return high;
  else
    return (high ? Width : 0) |
           __fsim_nth_set_bit<Width / 2>(high ? mask >> Width : mask, high ? before - low : before);
}
__FSIM_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  const unsigned side = mask & (offset > 0 ? ~0u << base : ~0u >> (31 - base));
  const unsigned count = __popc(side), before = offset > 0 ? offset - 1 : count + offset;
  return before < count ? __fsim_nth_set_bit(side, before) : ~0u;
}

__FSIM_DEVICE unsigned long long __fsim_join(unsigned low, unsigned high) {
  return (unsigned long long)high << 32 | low;
}
__FSIM_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return __fsim_join(low, high) << (by & 31) >> 32;
}
__FSIM_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return __fsim_join(low, high) >> (by & 31);
}
__FSIM_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) {
  return by > 31 ? low : __funnelshift_l(low, high, by);
}
__FSIM_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) {
  return by > 31 ? high : __funnelshift_r(low, high, by);
}
__FSIM_DEVICE unsigned __fsim_pick_byte(unsigned long long bytes, unsigned selector, int place) {
  return (unsigned)(bytes >> ((selector >> 4 * place & 7) << 3) & 0xff) << 8 * place;
}
__FSIM_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  const unsigned long long bytes = __fsim_join(x, y);
  return __fsim_pick_byte(bytes, selector, 0) | __fsim_pick_byte(bytes, selector, 1) |
         __fsim_pick_byte(bytes, selector, 2) | __fsim_pick_byte(bytes, selector, 3);
}

__FSIM_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__FSIM_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__FSIM_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__FSIM_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__FSIM_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__FSIM_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__FSIM_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__FSIM_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__FSIM_DEVICE double __hiloint2double(int high, int low) { return __longlong_as_double(__fsim_join(low, high)); }

#define __FSIM_TO_INTEGER(mode, T, name, Integer) \
  __FSIM_DEVICE Integer __##T##2##name##_##mode(T x) { return __fsim_to_integer<__fsim_##mode, Integer>(x); }
#define __FSIM_TO_REAL(mode, name, From, T) \
  __FSIM_DEVICE T __##name##2##T##_##mode(From x) { return __fsim_to_real<__fsim_##mode, T>(x); }
#define __FSIM_CONVERSIONS(name, Integer)                        \
  __FSIM_EACH_ROUNDING(__FSIM_TO_INTEGER, float, name, Integer)  \
  __FSIM_EACH_ROUNDING(__FSIM_TO_INTEGER, double, name, Integer) \
  __FSIM_EACH_ROUNDING(__FSIM_TO_REAL, name, Integer, float)
__FSIM_CONVERSIONS(int, int);
__FSIM_CONVERSIONS(uint, unsigned);
__FSIM_CONVERSIONS(ll, long long);
__FSIM_CONVERSIONS(ull, unsigned long long);
__FSIM_TO_REAL(rn, int, int, double);
__FSIM_TO_REAL(rn, uint, unsigned, double);
__FSIM_EACH_ROUNDING(__FSIM_TO_REAL, ll, long long, double);
__FSIM_EACH_ROUNDING(__FSIM_TO_REAL, ull, unsigned long long, double);
__FSIM_EACH_ROUNDING(__FSIM_TO_REAL, double, double, float);

// Memory has no cache, so the hints change nothing. The empty pack lets a program's own generic __ldg win.
#define __FSIM_HINTED_LOAD(name)                    \
  template <class T, class... None>                 \
  __FSIM_INLINE T name(const T* address, None...) { \
    return *address;                                \
  }
#define __FSIM_HINTED_STORE(name)                    \
  template <class T, class Value>                    \
  __FSIM_INLINE void name(T* address, Value value) { \
    *address = value;                                \
  }
__FSIM_HINTED_LOAD(__ldg);
__FSIM_HINTED_LOAD(__ldca);
__FSIM_HINTED_LOAD(__ldcg);
__FSIM_HINTED_LOAD(__ldcs);
__FSIM_HINTED_LOAD(__ldlu);
__FSIM_HINTED_LOAD(__ldcv);
__FSIM_HINTED_STORE(__stwb);
__FSIM_HINTED_STORE(__stcg);
__FSIM_HINTED_STORE(__stcs);
__FSIM_HINTED_STORE(__stwt);

__FSIM_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__FSIM_INLINE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }
namespace std {
using ::memcpy;
using ::memset;
}  // namespace std

// Blocks run one after another and memory has no cache, so these have nothing to order and nothing to wait for.
__FSIM_DEVICE void __threadfence() {}
__FSIM_DEVICE void __threadfence_system() {}
__FSIM_DEVICE void __nanosleep(unsigned) {}
// Old warp-synchronous code puts this between its steps, in place of volatile.
__FSIM_DEVICE void __threadfence_block() { __nvvm_bar_warp_sync(0xffffffff); }

#define __FSIM_SPACE_QUERY __device__ __FSIM_UNSUPPORTED("a question about the address space of a pointer")
__FSIM_SPACE_QUERY unsigned __isGlobal(const void*);
__FSIM_SPACE_QUERY unsigned __isShared(const void*);
__FSIM_SPACE_QUERY unsigned __isConstant(const void*);
__FSIM_SPACE_QUERY unsigned __isLocal(const void*);
__FSIM_SPACE_QUERY size_t __cvta_generic_to_global(const void*);
__FSIM_SPACE_QUERY size_t __cvta_generic_to_shared(const void*);
__FSIM_SPACE_QUERY size_t __cvta_generic_to_constant(const void*);
__FSIM_SPACE_QUERY size_t __cvta_generic_to_local(const void*);
