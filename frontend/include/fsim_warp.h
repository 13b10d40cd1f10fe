// Shuffles, votes, matches and reductions within a warp, and votes within a block.
//
// An FPGA core has no warps: its threads take turns. So values pass between threads through a small memory, of which
// each call has its own, with a fence between the writes and the reads.
#pragma once

#include "fsim_intrinsics.h"

__FSIM_DEVICE unsigned __fsim_thread_rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__FSIM_DEVICE unsigned __fsim_lane() { return __fsim_thread_rank() & 31; }
// The rank in the block of a lane of the caller's warp.
__FSIM_DEVICE unsigned __fsim_rank_of(unsigned lane) { return (__fsim_thread_rank() & ~31u) | lane; }
__FSIM_DEVICE void __fsim_fence() { __nvvm_bar_warp_sync(0xffffffff); }
__FSIM_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __fsim_meet(mask), __fsim_fence(); }

// Every thread's value, by its rank in the block.
template <class T>
__FSIM_INLINE const T* __fsim_publish(const T& value) {
  T* values = (T*)__fsim_scratch(sizeof(T), 1);
  values[__fsim_thread_rank()] = value;
  __fsim_fence();
  return values;
}

// The four shuffles, among `width` threads of consecutive ranks. Only cooperative groups pass a width over 32.
template <class T>
__FSIM_INLINE T __fsim_shuffle(const T& value, unsigned source, unsigned width) {
  return __fsim_publish(value)[(__fsim_thread_rank() & -width) | (source & (width - 1))];
}
template <class T>
__FSIM_INLINE T __fsim_shuffle_up(const T& value, unsigned delta, unsigned width) {
  const unsigned rank = __fsim_thread_rank();
  return __fsim_publish(value)[(rank & (width - 1)) >= delta ? rank - delta : rank];
}
template <class T>
__FSIM_INLINE T __fsim_shuffle_down(const T& value, unsigned delta, unsigned width) {
  const unsigned rank = __fsim_thread_rank();
  return __fsim_publish(value)[(rank & (width - 1)) + delta < width ? rank + delta : rank];
}
// A thread may read from an earlier group of `width`, but not from a later one.
template <class T>
__FSIM_INLINE T __fsim_shuffle_xor(const T& value, unsigned flip, unsigned width) {
  const unsigned rank = __fsim_thread_rank();
  return __fsim_publish(value)[flip < width || (rank ^ flip) < rank ? rank ^ flip : rank];
}

// A GPU looks only at the five low bits of a lane or a distance. The names are reserved because cuda_fp16.h expands
// this after the user's macros.
#define __FSIM_SHUFFLE(name, generic, Lane, T)                                                                      \
  __FSIM_DEVICE T name(T __value, Lane __lane, int __width = 32) { return generic(__value, __lane & 31, __width); } \
  __FSIM_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) {                          \
    __fsim_meet(__mask);                                                                                            \
    return generic(__value, __lane & 31, __width);                                                                  \
  }
#define __FSIM_SHUFFLES(T)                                      \
  __FSIM_SHUFFLE(__shfl, __fsim_shuffle, int, T)                \
  __FSIM_SHUFFLE(__shfl_up, __fsim_shuffle_up, unsigned, T)     \
  __FSIM_SHUFFLE(__shfl_down, __fsim_shuffle_down, unsigned, T) \
  __FSIM_SHUFFLE(__shfl_xor, __fsim_shuffle_xor, int, T)

// The votes of all the active threads of the warp.
__FSIM_DEVICE unsigned __ballot(int predicate) {
  unsigned* votes = (unsigned*)__fsim_scratch(sizeof(unsigned), 32) + (__fsim_thread_rank() >> 5);
  *votes = 0;
  __fsim_fence();
  __atomic_fetch_or(votes, (unsigned)(predicate != 0) << __fsim_lane(), __ATOMIC_RELAXED);
  __fsim_fence();
  return *votes;
}
__FSIM_DEVICE unsigned __activemask() { return __ballot(1); }
__FSIM_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __fsim_meet(mask), __ballot(predicate) & mask;
}
__FSIM_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__FSIM_DEVICE int __all_sync(unsigned mask, int predicate) { return !__any_sync(mask, !predicate); }
__FSIM_DEVICE int __any(int predicate) { return __any_sync(~0u, predicate); }
__FSIM_DEVICE int __all(int predicate) { return __all_sync(~0u, predicate); }

// Groups with different masks may reduce at once, so each uses the word of its lowest lane.
#define __FSIM_REDUCTION(name, T, builtin, identity)                                      \
  __FSIM_DEVICE T name(unsigned mask, T value) {                                          \
    __fsim_meet(mask);                                                                    \
    T* total = (T*)__fsim_scratch(sizeof(T), 1) + __fsim_rank_of((__ffs(mask) - 1) & 31); \
    *total = identity;                                                                    \
    __fsim_fence();                                                                       \
    builtin(total, value, __ATOMIC_RELAXED);                                              \
    __fsim_fence();                                                                       \
    return *total;                                                                        \
  }
__FSIM_REDUCTION(__reduce_add_sync, int, __atomic_fetch_add, 0);
__FSIM_REDUCTION(__reduce_min_sync, int, __atomic_fetch_min, __INT_MAX__);
__FSIM_REDUCTION(__reduce_max_sync, int, __atomic_fetch_max, -__INT_MAX__ - 1);
__FSIM_REDUCTION(__reduce_add_sync, unsigned, __atomic_fetch_add, 0);
__FSIM_REDUCTION(__reduce_min_sync, unsigned, __atomic_fetch_min, ~0u);
__FSIM_REDUCTION(__reduce_max_sync, unsigned, __atomic_fetch_max, 0);
__FSIM_REDUCTION(__reduce_and_sync, unsigned, __atomic_fetch_and, ~0u);
__FSIM_REDUCTION(__reduce_or_sync, unsigned, __atomic_fetch_or, 0);
__FSIM_REDUCTION(__reduce_xor_sync, unsigned, __atomic_fetch_xor, 0);
__FSIM_DEVICE int __uni_sync(unsigned mask, int predicate) { return __reduce_or_sync(mask, predicate ? 1 : 2) != 3; }

template <class Word>
__FSIM_INLINE unsigned __fsim_match_any(unsigned mask, Word value) {
  const unsigned present = __ballot_sync(mask, 1);
  const Word* values = __fsim_publish(value);
  unsigned same = 0;
  for (unsigned lane = 0; lane < 32; ++lane) same |= (unsigned)(values[__fsim_rank_of(lane)] == value) << lane;
  return same & present;
}
template <class Word>
__FSIM_INLINE unsigned __fsim_match_all(unsigned mask, Word value, int* all_same) {
  const unsigned present = __ballot_sync(mask, 1);
  const int same = __all_sync(mask, __fsim_shuffle(value, __ffs(present) - 1, 32) == value);
  *all_same = same;
  return same ? present : 0;
}

// Values match by their bits.
#define __FSIM_WARP_FUNCTIONS(T, Word)                                             \
  __FSIM_SHUFFLES(T)                                                               \
  __FSIM_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                \
    return __fsim_match_any(mask, __builtin_bit_cast(Word, value));                \
  }                                                                                \
  __FSIM_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_same) { \
    return __fsim_match_all(mask, __builtin_bit_cast(Word, value), all_same);      \
  }
__FSIM_WARP_FUNCTIONS(int, int);
__FSIM_WARP_FUNCTIONS(unsigned, int);
__FSIM_WARP_FUNCTIONS(float, int);
__FSIM_WARP_FUNCTIONS(long, long);
__FSIM_WARP_FUNCTIONS(unsigned long, long);
__FSIM_WARP_FUNCTIONS(long long, long);
__FSIM_WARP_FUNCTIONS(unsigned long long, long);
__FSIM_WARP_FUNCTIONS(double, long);

__FSIM_DEVICE int __syncthreads_count(int predicate) {
  int* count = (int*)__fsim_scratch(sizeof(int), 1024);
  *count = 0;
  __syncthreads();
  __atomic_fetch_add(count, predicate != 0, __ATOMIC_RELAXED);
  __syncthreads();
  return *count;
}
__FSIM_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__FSIM_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
