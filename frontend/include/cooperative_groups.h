// Cooperative groups: blocks, tiles, coalesced groups and the grid, on top of fsim_warp.h.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDA__

namespace cooperative_groups {

// Once all is inlined the kind is a constant, so a block that is passed as a thread_group still syncs as a barrier.
class thread_group {
 public:
  enum __kind { __part_of_block, __block, __grid };
  __device__ thread_group(__kind __of, unsigned long long __rank, unsigned long long __size)
      : __kind_(__of), __rank_(__rank), __size_(__size) {}
  // With a trivial copy, a group would be returned as one nested value, through which the kind does not fold.
  __device__ thread_group(const thread_group& __other)
      : thread_group(__other.__kind_, __other.__rank_, __other.__size_) {}
  thread_group& operator=(const thread_group&) = default;

  __device__ unsigned long long thread_rank() const { return __rank_; }
  __device__ unsigned long long num_threads() const { return __size_; }
  __device__ unsigned long long size() const { return __size_; }
  __device__ void sync() const {
    if (__kind_ == __part_of_block) __fsim_fence();
    if (__kind_ == __block) __syncthreads();
    if (__kind_ == __grid) __sync_grid();
  }

 private:
  static __device__ __FSIM_UNSUPPORTED("a grid-wide barrier") void __sync_grid();

  __kind __kind_;
  unsigned long long __rank_, __size_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};
  __device__ thread_block() : thread_group(__block, thread_rank(), size()) {}

  static __device__ unsigned thread_rank() { return __fsim_thread_rank(); }
  static __device__ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ void sync() { __syncthreads(); }
  // The whole barrier is at the wait, which no thread can reach before it has arrived.
  static __device__ arrival_token barrier_arrive() { return {}; }
  static __device__ void barrier_wait(arrival_token&&) { sync(); }
};

class grid_group : public thread_group {
 public:
  struct arrival_token {};
  __device__ grid_group() : thread_group(__grid, thread_rank(), size()) {}

  static __device__ bool is_valid() { return true; }
  static __device__ unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (unsigned long long)(blockIdx.y + gridDim.y * blockIdx.z);
  }
  static __device__ unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __device__ dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static __device__ __FSIM_UNSUPPORTED("a grid-wide barrier") void sync();
  static __device__ arrival_token barrier_arrive() { return {}; }
  static __device__ __FSIM_UNSUPPORTED("a grid-wide barrier") void barrier_wait(arrival_token&&);
};

// These two are declared so that their use is refused by name.
class multi_grid_group : public thread_group {
 public:
  __device__ bool is_valid() const { return false; }
  __device__ __FSIM_UNSUPPORTED("a group of several grids") unsigned grid_rank() const;
  __device__ __FSIM_UNSUPPORTED("a group of several grids") unsigned num_grids() const;
};
__device__ __FSIM_UNSUPPORTED("a group of several grids") multi_grid_group this_multi_grid();

#define __FSIM_CLUSTERS __device__ __FSIM_UNSUPPORTED("a cluster of blocks")
class cluster_group : public thread_group {
 public:
  static __FSIM_CLUSTERS unsigned block_rank();
  static __FSIM_CLUSTERS unsigned num_blocks();
  static __FSIM_CLUSTERS dim3 block_index();
  static __FSIM_CLUSTERS dim3 dim_blocks();
  template <class _Tp>
  static __FSIM_CLUSTERS _Tp* map_shared_rank(_Tp*, int);
};
__FSIM_CLUSTERS cluster_group this_cluster();

// Any set of the lanes of one warp.
class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(unsigned __lanes, unsigned __meta_rank = 0, unsigned __meta_size = 1)
      : thread_group(__part_of_block, __popc(__lanes & ~(~0u << __fsim_lane())), __popc(__lanes)),
        __lanes_(__lanes),
        __meta_rank_(__meta_rank),
        __meta_size_(__meta_size) {}

  __device__ unsigned thread_rank() const { return thread_group::thread_rank(); }
  __device__ unsigned num_threads() const { return thread_group::size(); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned meta_group_rank() const { return __meta_rank_; }
  __device__ unsigned meta_group_size() const { return __meta_size_; }
  __device__ unsigned __lanes() const { return __lanes_; }

  template <class _Tp>
  __device__ _Tp shfl(_Tp __value, unsigned __rank) const {
    return __fsim_shuffle(__value, __fsim_nth_set_bit(__lanes_, __rank), 32);
  }
  template <class _Tp>
  __device__ _Tp shfl_up(_Tp __value, unsigned __delta) const {
    return shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class _Tp>
  __device__ _Tp shfl_down(_Tp __value, unsigned __delta) const {
    return shfl(__value, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }
  __device__ int any(int __predicate) const { return __any_sync(__lanes_, __predicate); }
  __device__ int all(int __predicate) const { return __all_sync(__lanes_, __predicate); }
  __device__ unsigned ballot(int __predicate) const {
    return __reduce_or_sync(__lanes_, (unsigned)(__predicate != 0) << thread_rank());
  }
  template <class _Tp>
  __device__ unsigned match_any(_Tp __value) const {
    return __reduce_or_sync(__match_any_sync(__lanes_, __value), 1u << thread_rank());
  }
  template <class _Tp>
  __device__ unsigned match_all(_Tp __value, int& __all_same) const {
    return __match_all_sync(__lanes_, __value, &__all_same) != 0 ? ~0u >> (32 - size()) : 0;
  }

 private:
  unsigned __lanes_, __meta_rank_, __meta_size_;
};

template <unsigned _Size, class _Parent = void>
class thread_block_tile;

// A fence holds the whole block, and a shuffle's memory spans it, so a tile may be wider than a warp at no extra cost.
template <unsigned _Size>
class thread_block_tile<_Size, void> : public thread_group {
  static_assert(_Size > 0 && _Size <= 1024 && (_Size & (_Size - 1)) == 0,
                "a tile's size must be a power of two, up to 1024");

 public:
  __device__ thread_block_tile(unsigned __meta_rank, unsigned __meta_size)
      : thread_group(__part_of_block, thread_rank(), _Size), __meta_rank_(__meta_rank), __meta_size_(__meta_size) {}

  static __device__ unsigned thread_rank() { return __fsim_thread_rank() & (_Size - 1); }
  static __device__ constexpr unsigned num_threads() { return _Size; }
  static __device__ constexpr unsigned size() { return _Size; }
  __device__ unsigned meta_group_rank() const { return __meta_rank_; }
  __device__ unsigned meta_group_size() const { return __meta_size_; }
  static __device__ void sync() { __fsim_fence(); }
  static __device__ unsigned __first_lane() { return __fsim_lane() & -_Size; }
  static __device__ unsigned __lanes() {
    static_assert(_Size <= 32, "this needs a tile of at most 32 threads");
    return ~0u >> (32 - _Size) << __first_lane();
  }

  template <class _Tp>
  __device__ _Tp shfl(_Tp __value, unsigned __rank) const {
    return __fsim_shuffle(__value, __rank, _Size);
  }
  template <class _Tp>
  __device__ _Tp shfl_up(_Tp __value, unsigned __delta) const {
    return __fsim_shuffle_up(__value, __delta, _Size);
  }
  template <class _Tp>
  __device__ _Tp shfl_down(_Tp __value, unsigned __delta) const {
    return __fsim_shuffle_down(__value, __delta, _Size);
  }
  template <class _Tp>
  __device__ _Tp shfl_xor(_Tp __value, unsigned __flip) const {
    return __fsim_shuffle_xor(__value, __flip & (_Size > 32 ? _Size - 1 : 31), _Size);
  }
  __device__ int any(int __predicate) const {
    int* __found = (int*)__fsim_scratch(sizeof(int), _Size) + __fsim_thread_rank() / _Size;
    *__found = 0;
    sync();
    __atomic_fetch_or(__found, __predicate != 0, __ATOMIC_RELAXED);
    sync();
    return *__found;
  }
  __device__ int all(int __predicate) const { return !any(!__predicate); }
  __device__ unsigned ballot(int __predicate) const { return __ballot_sync(__lanes(), __predicate) >> __first_lane(); }
  template <class _Tp>
  __device__ unsigned match_any(_Tp __value) const {
    return __match_any_sync(__lanes(), __value) >> __first_lane();
  }
  template <class _Tp>
  __device__ unsigned match_all(_Tp __value, int& __all_same) const {
    return __match_all_sync(__lanes(), __value, &__all_same) >> __first_lane();
  }

 private:
  unsigned __meta_rank_, __meta_size_;
};

template <unsigned _Size, class _Parent>
class thread_block_tile : public thread_block_tile<_Size, void> {
 public:
  __device__ explicit thread_block_tile(const _Parent& __parent)
      : thread_block_tile<_Size, void>(__parent.thread_rank() / _Size, (__parent.size() + _Size - 1) / _Size) {}
};

// A GPU needs this memory for tiles that are wider than a warp. Here each operation brings its own.
template <unsigned _MostThreads = 1024>
struct block_tile_memory {};

__FSIM_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _MostThreads>
__FSIM_INLINE thread_block this_thread_block(block_tile_memory<_MostThreads>&) {
  return {};
}
__FSIM_DEVICE grid_group this_grid() { return {}; }
__FSIM_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__FSIM_DEVICE thread_block_tile<1> this_thread() { return {thread_block::thread_rank(), thread_block::size()}; }

template <unsigned _Size, class _Parent>
__FSIM_INLINE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent& __parent) {
  static_assert(!__is_same(_Parent, coalesced_group),
                "a coalesced group can only be split by tiled_partition(group, size)");
  return thread_block_tile<_Size, _Parent>(__parent);
}
// The size is a power of two. The last tile has what is left.
__FSIM_DEVICE thread_group tiled_partition(const thread_group& __parent, unsigned __size) {
  const unsigned __rank = __parent.thread_rank(), __left = (unsigned)__parent.size() - (__rank & -__size);
  return {thread_group::__part_of_block, __rank & (__size - 1), __left < __size ? __left : __size};
}
__FSIM_DEVICE coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
  const unsigned __first = __parent.thread_rank() & -__size, __shift = __ffs(__size) - 1;
  const unsigned __from = ~0u << __fsim_nth_set_bit(__parent.__lanes(), __first);
  const unsigned __later =
      __first + __size < __parent.size() ? ~0u << __fsim_nth_set_bit(__parent.__lanes(), __first + __size) : 0;
  return coalesced_group(__parent.__lanes() & __from & ~__later, __first >> __shift,
                         (__parent.size() + __size - 1) >> __shift);
}

// The parts are ranked by their lowest lanes.
template <class _Group, class _Label>
__FSIM_INLINE coalesced_group labeled_partition(const _Group& __parent, _Label __label) {
  const unsigned __lanes = __match_any_sync(__parent.__lanes(), __label), __leader = __ffs(__lanes) - 1;
  const unsigned __leaders = __ballot_sync(__parent.__lanes(), __leader == __fsim_lane());
  return coalesced_group(__lanes, __popc(__leaders & ~(~0u << __leader)), __popc(__leaders));
}
template <class _Group>
__FSIM_INLINE coalesced_group binary_partition(const _Group& __parent, bool __predicate) {
  const unsigned __all = __parent.__lanes(), __chosen = __ballot_sync(__all, __predicate);
  const bool __split = __chosen != 0 && __chosen != __all;
  return coalesced_group(__predicate ? __chosen : __all & ~__chosen, __split && __predicate, 1 + __split);
}

template <class _Group>
__FSIM_INLINE void sync(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__FSIM_INLINE void synchronize(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__FSIM_INLINE auto thread_rank(const _Group& __group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__FSIM_INLINE auto group_size(const _Group& __group) -> decltype(__group.size()) {
  return __group.size();
}

template <class _Group, class _Function, class... _Arguments>
__FSIM_INLINE void invoke_one(const _Group& __group, _Function&& __function, _Arguments&&... __arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<_Arguments&&>(__arguments)...);
}
template <class _Group, class _Function, class... _Arguments>
__FSIM_INLINE auto invoke_one_broadcast(const _Group& __group, _Function&& __function, _Arguments&&... __arguments)
    -> __remove_cvref(decltype(__function(static_cast<_Arguments&&>(__arguments)...))) {
  __remove_cvref(decltype(__function(static_cast<_Arguments&&>(__arguments)...))) __result{};
  if (__group.thread_rank() == 0) __result = __function(static_cast<_Arguments&&>(__arguments)...);
  return __group.shfl(__result, 0);
}

// Where CUDA 11 had the wide tiles.
namespace experimental {
template <unsigned _WordBytes = 8, unsigned _MostThreads = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<_MostThreads>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace cooperative_groups

#endif
