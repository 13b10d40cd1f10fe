// Finds pairs of accesses to shared or global memory, by different threads, that nothing puts in order.
//
// A barrier orders the threads of a block, and a fence those of a warp. Blocks are in order if the first makes a global
// atomic access after its access, and the second one before its own. Two writes of the same value are no race.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "model/kernel.h"

namespace fsim {

class RaceChecker {
 public:
  RaceChecker(const Kernel& kernel, Warnings& warnings);

  void begin_block(const Dim3& index);
  void barrier() { fence_at_ = barrier_at_ = ++clock_; }
  void fence() { fence_at_ = ++clock_; }
  // Before the access is made. `stored` has the bits of a store.
  void access(ValueId op, const std::uint8_t* place, std::int64_t offset, int thread, std::int64_t stored);
  [[nodiscard]] std::int64_t bytes() const { return std::ssize(pages_) * std::int64_t{sizeof(Page)}; }

 private:
  struct Access {
    std::int64_t time = 0;  // 0: there has been none
    ValueId op = kNone;
    int thread = 0;
  };
  // Two readers are enough to find one that is not the writer.
  struct Cell {
    Access write;
    std::array<Access, 2> reads;
  };
  static constexpr std::size_t kPageCells = 1024;
  using Page = std::array<Cell, kPageCells>;
  struct Block {
    Dim3 index;
    std::int64_t began = 0;
    std::int64_t last_atomic = 0;
  };

  Cell& cell(std::uintptr_t index);
  [[nodiscard]] const Block& block_of(const Access& access) const;
  [[nodiscard]] bool in_order(const Access& earlier, const Access& later) const;
  void compare(const Access& earlier, const Access& later, std::int64_t offset);

  const Kernel& kernel_;
  Warnings& warnings_;
  int cell_bytes_ = 4;
  std::unordered_map<std::uintptr_t, std::unique_ptr<Page>> pages_;
  std::vector<Block> blocks_;
  std::set<std::pair<ValueId, ValueId>> reported_;
  std::int64_t clock_ = 0;
  std::int64_t barrier_at_ = 0;
  std::int64_t fence_at_ = 0;
};

}  // namespace fsim
