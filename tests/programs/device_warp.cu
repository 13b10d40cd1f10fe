// Shuffles, votes, matches and reductions, in whole, partial and divergent warps.
#include <initializer_list>

#include "device_collective.h"

constexpr unsigned kAll = 0xffffffff;

__device__ int unrolled_sum(int v) {
#pragma unroll
  for (int flip = 16; flip > 0; flip /= 2) v += __shfl_xor_sync(kAll, v, flip);
  return v;
}
__device__ int looped_prefix(int v, int lane) {
  for (int delta = 1; delta < warpSize; delta *= 2) {
    const int earlier = __shfl_up_sync(kAll, v, delta);
    if (lane >= delta) v += earlier;
  }
  return v;
}
__device__ int unrolled_votes(int v) {
  int set = 0;
#pragma unroll
  for (int bit = 0; bit < 3; ++bit) set += __popc(__ballot_sync(kAll, v >> bit & 1));
  return set;
}
__device__ Word match_all(unsigned mask, int v) {
  int same;
  const unsigned lanes = __match_all_sync(mask, v, &same);
  return 2ull * lanes + same;
}

__device__ int fenced_exchange(int v, int t) {
  __shared__ int words[96];
  words[t] = v;
  __threadfence_block();
  return words[t ^ 1];
}

#define WARP (u / 32 == t / 32)
#define LANES(chosen) FOLD(WARP && (chosen), 0, total | 1L << u % 32)
#define SHUFFLE_CASES(X)                                                                               \
  X(__shfl_sync(kAll, v, 5), V(t / 32 * 32 + 5))                                                       \
  X(__shfl_sync(kAll, v, t - 1), V(t / 32 * 32 + (t + 31) % 32))                                       \
  X(__shfl_sync(kAll, v * 0.5f, 11, 8), V(t / 8 * 8 + 3) * 0.5f)                                       \
  X(__shfl_sync(kAll, (short)v, v, 16), V(t / 16 * 16 + (v & 15)))                                     \
  X(__shfl_up_sync(kAll, v * 0.1, 3), V(t % 32 < 3 ? t : t - 3) * 0.1)                                 \
  X(__shfl_up_sync(kAll, (unsigned)v, 2, 4), (unsigned)V(t % 4 < 2 ? t : t - 2))                       \
  X(__shfl_down_sync(kAll, v * (1LL << 40), 7), V(t % 32 > 24 ? t : t + 7) * (1LL << 40))              \
  X(__shfl_down_sync(kAll, (size_t)v, 1, 2), V(t | 1))                                                 \
  X(__shfl_xor_sync(kAll, (long)v, 21), V(t ^ 21))                                                     \
  X(__shfl_xor_sync(kAll, v, 9, 8), V(t & 8 ? t ^ 9 : t))                                              \
  X(__shfl(v, 31) + __shfl_xor(v, 1), V(t | 31) + V(t ^ 1))                                            \
  X(__shfl_up(v, 31) + __shfl_down(v, 31), V(t % 32 == 31 ? t - 31 : t) + V(t % 32 == 0 ? t + 31 : t)) \
  X(fenced_exchange(v, t), V(t ^ 1))                                                                   \
  X(unrolled_sum(v), SUM(WARP))                                                                        \
  X(looped_prefix(v, t % 32), SUM(WARP&& u <= t))                                                      \
  X(unrolled_votes(v), FOLD(WARP, 0, total + __builtin_popcount(V(u) & 7)))                            \
  X(__reduce_add_sync(0xffu << (t & 24), v), SUM(u / 8 == t / 8))                                      \
  X(__ballot_sync(0xffffu << (t & 16), v > 0), LANES(u / 16 == t / 16 && V(u) > 0))
COLLECTIVE_SUITE(shuffles, true, , SHUFFLE_CASES)

#define VOTE_CASES(X, active)                                                                             \
  X(mask, LANES(active))                                                                                  \
  X(__ballot_sync(mask, v & 4), LANES(active&& V(u) & 4))                                                 \
  X(__ballot(v > 0), LANES(active&& V(u) > 0))                                                            \
  X(__any_sync(mask, v > 93), COUNT(WARP&& active&& V(u) > 93) > 0)                                       \
  X(__all_sync(mask, v > -94), COUNT(WARP&& active&& V(u) <= -94) == 0)                                   \
  X(__any(v > 93) + 2 * __all(1), (COUNT(WARP && active && V(u) > 93) > 0) + 2)                           \
  X(__uni_sync(mask, v > 93), COUNT(WARP&& active && (V(u) > 93) != (v > 93)) == 0)                       \
  X(__match_any_sync(mask, v & 3), LANES(active && (V(u) & 3) == (v & 3)))                                \
  X(__match_any_sync(mask, (v & 3) * 0.5), LANES(active && (V(u) & 3) == (v & 3)))                        \
  X(match_all(mask, v > 93), COUNT(WARP&& active && (V(u) > 93) != (v > 93)) ? 0 : 2 * LANES(active) + 1) \
  X(__reduce_add_sync(mask, v), SUM(WARP&& active))                                                       \
  X(__reduce_min_sync(mask, v), FOLD(WARP&& active, v, min(total, (long)V(u))))                           \
  X(__reduce_max_sync(mask, v - 200), FOLD(WARP&& active, v, max(total, (long)V(u))) - 200)               \
  X(__reduce_min_sync(mask, (unsigned)v), FOLD(WARP&& active, kAll, min(total, (long)(unsigned)V(u))))    \
  X(__reduce_and_sync(mask, ~(1u << (v & 31))), FOLD(WARP&& active, kAll, total & ~(1L << (V(u) & 31))))  \
  X(__reduce_or_sync(mask, 1u << (v & 31)), FOLD(WARP&& active, 0, total | 1L << (V(u) & 31)))            \
  X(__reduce_xor_sync(mask, v), (unsigned)FOLD(WARP&& active, 0, total ^ V(u)))                           \
  X(__shfl_sync(mask, v, 31 - __clz(mask)), FOLD(WARP&& active, 0, V(u)))
#define ALL_VOTE_CASES(X) VOTE_CASES(X, true)
#define SOME_VOTE_CASES(X) VOTE_CASES(X, V(u) % 3 != 0)
COLLECTIVE_SUITE(all_vote, true, const unsigned mask = __activemask(), ALL_VOTE_CASES)
COLLECTIVE_SUITE(some_vote, v % 3 != 0, const unsigned mask = __activemask(), SOME_VOTE_CASES)

__device__ int halvings(int v) {
  int rounds = 0;
  for (; __syncthreads_or(v > 0); v /= 2) ++rounds;
  return rounds;
}
#define BLOCK_CASES(X)                                                           \
  X(__syncthreads_count(v & 6), COUNT(V(u) & 6))                                 \
  X(__syncthreads_or(v > 98) != 0, COUNT(V(u) > 98) > 0)                         \
  X(__syncthreads_and(v > -100) != 0, COUNT(V(u) <= -100) == 0)                  \
  X(!__syncthreads_or(0) && __syncthreads_and(2) && !__syncthreads_and(t), true) \
  X(halvings(v), FOLD(V(u) > 0, 0, max(total, ilogb(V(u)) + 1L)))
COLLECTIVE_SUITE(block_votes, true, , BLOCK_CASES)

int main() {
  for (const dim3 shape : {dim3(64), dim3(4, 6, 4)}) shuffles(shape);
  for (const dim3 shape : {dim3(75), dim3(5, 3, 3)}) all_vote(shape), some_vote(shape), block_votes(shape);
  block_votes(1024);
  return verdict();
}
