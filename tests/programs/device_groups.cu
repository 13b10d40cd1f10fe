// Cooperative groups: ranks, partitions and collectives of blocks, tiles, coalesced groups and the grid.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "device_collective.h"

namespace cg = cooperative_groups;

template <class Group>
__device__ Word match_all(const Group& group, int v) {
  int same;
  const unsigned members = group.match_all(v, same);
  return 2ull * members + same;
}

// `peer` says whether thread u is in the group `g` of thread t.
#define RANK(peer, thread) \
  block.fold([&, end = thread](int u) { return (peer) && u < end; }, 0, [](long total, int) { return total + 1; })
#define VALUE_AT(peer, rank) FOLD((peer) && RANK(peer, u) == (rank), v, V(u))
#define MEMBERS(peer, chosen) FOLD((peer) && (chosen), 0, total | 1L << RANK(peer, u))
#define GROUP_CASES(X, peer)                                                                     \
  X(g.thread_rank(), RANK(peer, t))                                                              \
  X(g.size(), COUNT(peer))                                                                       \
  X(g.shfl(v, g.size() / 2), VALUE_AT(peer, COUNT(peer) / 2))                                    \
  X(g.shfl_up(v, 2), VALUE_AT(peer, RANK(peer, t) - 2))                                          \
  X(g.shfl_down(make_int3(0, 1, v), 3).z, VALUE_AT(peer, RANK(peer, t) + 3))                     \
  X(g.any(v > 90), COUNT(peer&& V(u) > 90) > 0)                                                  \
  X(g.all(v > -90), COUNT(peer&& V(u) <= -90) == 0)                                              \
  X(cg::reduce(g, v * 0.5f, cg::plus<float>()), SUM(peer) * 0.5f)                                \
  X(cg::reduce(g, v, cg::less<int>()), FOLD(peer, v, min(total, (long)V(u))))                    \
  X(cg::reduce(g, v, [](int x, int y) { return x ^ y; }), FOLD(peer, 0, total ^ V(u)))           \
  X(cg::inclusive_scan(g, v, cg::greater<int>()), FOLD(peer&& u < t, v, max(total, (long)V(u)))) \
  X(cg::exclusive_scan(g, v), SUM(peer&& u < t))                                                 \
  X(cg::invoke_one_broadcast(g, [](int x) { return 2 * x; }, v), 2 * VALUE_AT(peer, 0))
#define NARROW_CASES(X, peer)                                 \
  GROUP_CASES(X, peer)                                        \
  X(g.ballot(v > 0), MEMBERS(peer, V(u) > 0))                 \
  X(g.match_any(v & 3), MEMBERS(peer, (V(u) & 3) == (v & 3))) \
  X(match_all(g, v > 80), COUNT(peer && (V(u) > 80) != (v > 80)) ? 0 : 2 * MEMBERS(peer, true) + 1)

#define TILE_CASES(X)                                                    \
  NARROW_CASES(X, u / 8 == t / 8)                                        \
  X(g.shfl_xor(v, 5), V(t ^ 5))                                          \
  X(g.meta_group_rank() * 10 + g.meta_group_size(), t % 32 / 8 * 10 + 4) \
  X(cg::reduce(cg::binary_partition(g, v > 0), v, cg::plus<int>()), SUM(u / 8 == t / 8 && (V(u) > 0) == (v > 0)))
COLLECTIVE_SUITE(
    tiles, true,
    const cg::thread_block_tile<8> g = cg::tiled_partition<8>(cg::tiled_partition<32>(cg::this_thread_block())),
    TILE_CASES)

#define WIDE_CASES(X) GROUP_CASES(X, u / 64 == t / 64) X(g.meta_group_rank(), t / 64)
COLLECTIVE_SUITE(wide_tiles, true, __shared__ cg::block_tile_memory<128> memory;
                 const auto g = cg::tiled_partition<64>(cg::this_thread_block(memory)), WIDE_CASES)

#define ACTIVE (u / 32 == t / 32 && V(u) % 3 != 0)
#define COALESCED_CASES(X)                                                                                           \
  NARROW_CASES(X, ACTIVE)                                                                                            \
  X(cg::reduce(cg::labeled_partition(g, v & 3), v, cg::plus<int>()), SUM(ACTIVE && (V(u) & 3) == (v & 3)))           \
  X(cg::labeled_partition(g, v & 3).meta_group_size(), __builtin_popcount(FOLD(ACTIVE, 0, total | 1 << (V(u) & 3)))) \
  X(cg::reduce(cg::tiled_partition(g, 4), v, cg::plus<int>()), SUM(ACTIVE&& RANK(ACTIVE, u) / 4 == RANK(ACTIVE, t) / 4))
COLLECTIVE_SUITE(coalesced, v % 3 != 0, const cg::coalesced_group g = cg::coalesced_threads(), COALESCED_CASES)

// Right only if the group's sync holds its threads.
__device__ int sum_in_memory(cg::thread_group group, int* words, int v) {
  words[group.thread_rank()] = v;
  group.sync();
  int sum = 0;
  for (int u = 0; u < group.size(); ++u) sum += words[u];
  cg::sync(group);
  return sum;
}
__device__ int copied(const cg::thread_block& block, int* words, const int* from, int t) {
  cg::memcpy_async(block, words, from, block.size() * sizeof(int));
  cg::wait(block);
  return words[block.size() - 1 - t];
}
#define BLOCK_CASES(X)                                                                        \
  X(g.thread_rank() + 1000 * g.num_threads(), t + 1000 * size)                                \
  X(g.group_index().x * 100 + g.thread_index().y, i / size * 100 + t / shape.x % shape.y)     \
  X(cg::this_grid().thread_rank() + 1000 * cg::this_grid().size(), i + 1000 * count)          \
  X(cg::this_thread().size(), 1)                                                              \
  X(sum_in_memory(g, words, v), SUM(true))                                                    \
  X(sum_in_memory(cg::tiled_partition(g, 16), words + t / 16 * 16, v), SUM(u / 16 == t / 16)) \
  X(copied(g, words, values + i - t, t), V(size - 1 - t))
COLLECTIVE_SUITE(blocks, true, __shared__ int words[128];
                 const cg::thread_block g = cg::this_thread_block(), BLOCK_CASES)

int main() {
  tiles({16, 4});
  wide_tiles(128);
  coalesced({5, 3, 3});
  blocks({5, 5, 3});
  return verdict();
}
