// CUDA's integer, conversion, memory and atomic intrinsics.
#pragma once

__FSIM_INLINE int __mul24(int x, int y) { return ((x << 8) >> 8) * ((y << 8) >> 8); }
__FSIM_INLINE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__FSIM_INLINE int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
__FSIM_INLINE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned)((unsigned long long)x * y >> 32); }
__FSIM_INLINE int __hadd(int x, int y) { return (int)(((long long)x + y) >> 1); }
__FSIM_INLINE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return (unsigned)(((unsigned long long)high << 32 | low) << (by & 31) >> 32);
}
__FSIM_INLINE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return (unsigned)(((unsigned long long)high << 32 | low) >> (by & 31));
}
__FSIM_INLINE unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? x - y : y - x); }
__FSIM_INLINE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }

__FSIM_INLINE unsigned __fsim_add_fields(unsigned x, int width, unsigned low) { return (x & low) + (x >> width & low); }
__FSIM_INLINE int __popc(unsigned x) {
  x = __fsim_add_fields(__fsim_add_fields(__fsim_add_fields(x, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f);
  return __fsim_add_fields(__fsim_add_fields(x, 8, 0x00ff00ff), 16, 0xffff);
}
__FSIM_INLINE int __popcll(unsigned long long x) { return __popc((unsigned)x) + __popc((unsigned)(x >> 32)); }
__FSIM_INLINE int __clz(int value) {
  unsigned x = value;
  x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16;
  return __popc(~x);
}
__FSIM_INLINE int __ffs(int x) { return x == 0 ? 0 : __popc(x ^ (x - 1u)); }
__FSIM_INLINE unsigned __fsim_swap_fields(unsigned x, int width, unsigned low) {
  return (x & low) << width | (x >> width & low);
}
__FSIM_INLINE unsigned __brev(unsigned x) {
  x = __fsim_swap_fields(__fsim_swap_fields(__fsim_swap_fields(x, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f);
  return __fsim_swap_fields(__fsim_swap_fields(x, 8, 0x00ff00ff), 16, 0xffff);
}

__FSIM_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__FSIM_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__FSIM_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__FSIM_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__FSIM_INLINE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__FSIM_INLINE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__FSIM_INLINE int __float2int_rz(float x) { return (int)x; }
__FSIM_INLINE int __float2int_rn(float x) { return (int)__builtin_rintf(x); }
__FSIM_INLINE int __float2int_rd(float x) { return (int)__builtin_floorf(x); }
__FSIM_INLINE int __float2int_ru(float x) { return (int)__builtin_ceilf(x); }
__FSIM_INLINE float __int2float_rn(int x) { return (float)x; }
__FSIM_INLINE float __uint2float_rn(unsigned x) { return (float)x; }

template <class T>
__FSIM_INLINE T __ldg(const T* address) {
  return *address;
}
__FSIM_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__FSIM_INLINE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

// Blocks run one after another and memory has no cache, so these have nothing to order.
__FSIM_INLINE void __threadfence() {}
__FSIM_INLINE void __threadfence_block() {}
__FSIM_INLINE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

#define __FSIM_ATOMIC(name, builtin, T) \
  __FSIM_INLINE T name(T* address, T value) { return builtin(address, value, __ATOMIC_RELAXED); }
#define __FSIM_INTEGER_ATOMICS(T)                 \
  __FSIM_ATOMIC(atomicAdd, __atomic_fetch_add, T) \
  __FSIM_ATOMIC(atomicSub, __atomic_fetch_sub, T) \
  __FSIM_ATOMIC(atomicMin, __atomic_fetch_min, T) \
  __FSIM_ATOMIC(atomicMax, __atomic_fetch_max, T) \
  __FSIM_ATOMIC(atomicAnd, __atomic_fetch_and, T) \
  __FSIM_ATOMIC(atomicOr, __atomic_fetch_or, T)   \
  __FSIM_ATOMIC(atomicXor, __atomic_fetch_xor, T) \
  __FSIM_ATOMIC(atomicExch, __atomic_exchange_n, T)
__FSIM_INTEGER_ATOMICS(int)
__FSIM_INTEGER_ATOMICS(unsigned)
__FSIM_INTEGER_ATOMICS(unsigned long long)
__FSIM_ATOMIC(atomicAdd, __atomic_fetch_add, float)
__FSIM_ATOMIC(atomicAdd, __atomic_fetch_add, double)

// Declared so that a use is refused by name, at the user's line.
extern "C" __device__ int printf(const char* format, ...);
extern "C" __device__ void __assert_fail(const char*, const char*, unsigned, const char*);
template <class T, class U>
__device__ T atomicCAS(T* address, U expected, U value);
__device__ unsigned atomicInc(unsigned* address, unsigned bound);
__device__ unsigned atomicDec(unsigned* address, unsigned bound);
template <class T>
__device__ T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <class T>
__device__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T>
__device__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T>
__device__ T __shfl_xor_sync(unsigned mask, T value, int lanes, int width = 32);
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __syncthreads_or(int predicate);
__device__ int __syncthreads_and(int predicate);
__device__ int __syncthreads_count(int predicate);
