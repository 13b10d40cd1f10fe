// What compiled kernel code reads and calls while it runs a block: thread masks, probes and faults.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/executable.h"
#include "frontend/race_checker.h"
#include "frontend/recorder.h"
#include "frontend/witness.h"

namespace fsim {

// The threads that are active at one depth of nested divergent ifs and loops.
struct MaskLevel {
  std::array<std::uint8_t, kMostThreads> active{};
  std::int64_t begin = 0;  // the span of the active threads; empty if there are none
  std::int64_t end = 0;
};

class Runtime;

// The one argument of the compiled function.
struct Frame {
  Runtime* runtime = nullptr;
  MaskLevel* masks = nullptr;       // by depth; depth 0 has every thread
  const Buffer* buffers = nullptr;  // by array
  const std::int64_t* scalars = nullptr;
  Dim3 block_index{};
  Dim3 grid{};
  Witness* witness = nullptr;  // if the block is being probed
};

// The functions that compiled code calls take and return only 64-bit integers and pointers. None of them throws.
class Runtime {
 public:
  Runtime(const Kernel& kernel, Frame& frame, DeviceMemory* heap, int depths, std::int64_t threads, Recorder& recorder,
          const Execution& execution, Warnings& warnings);

  void begin_block();
  // Throws what stopped the block, if anything did.
  void end_block();
  // Throws if blocks that were recorded without running have used up the time or the memory.
  void check_limits() const;
  [[nodiscard]] std::int64_t entries() const { return entries_; }
  [[nodiscard]] std::int64_t branch_takers() const { return branch_takers_; }

  static void uniform_branch(Runtime* self, std::int64_t site, std::int64_t taken);
  // Makes the mask of `depth + 1`, or for a loop a copy of that of `depth`. `taken` has a byte for each thread.
  static void enter_if(Runtime* self, std::int64_t site, std::int64_t depth, const std::uint8_t* taken);
  static void enter_loop(Runtime* self, std::int64_t depth);
  // Takes the threads that leave, or with a null `taken` all that are active, out of the masks from `loop_depth` down.
  static void exit_loop(Runtime* self, std::int64_t site, std::int64_t depth, std::int64_t loop_depth,
                        const std::uint8_t* taken);
  static void affine_access(Runtime* self, std::int64_t site, std::int64_t base, std::int64_t x, std::int64_t y,
                            std::int64_t z);
  static void varying_access(Runtime* self, std::int64_t site, std::int64_t depth, const std::int64_t* offsets);
  static void barrier(Runtime* self, std::int64_t depth, const Position* position);
  static void meet(Runtime* self, std::int64_t depth, std::int64_t lanes, const Position* position);
  static void copy(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t on_chip_offset,
                   std::int64_t elements);
  // For a Copy outside the slice.
  static void check_copy(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t on_chip_offset,
                         std::int64_t elements);
  // These two are called only when the Frame has a witness.
  static void decided(Runtime* self, std::int64_t op, std::int64_t decision) {
    self->frame_.witness->add(static_cast<ValueId>(op), decision);
  }
  static void wrapped(Runtime* self) { self->frame_.witness->sound = false; }
  static std::int64_t in_heap(Runtime* self, std::int64_t address, std::int64_t bytes);
  // These three are called only when races are looked for.
  static void task_boundary(Runtime* self) { self->races_->barrier(); }
  static void fence(Runtime* self);
  static void watch(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t thread, std::int64_t stored);
  // A loop that can end only when memory changes has gone round too often.
  static void spins(Runtime* self, const Position* position);
  // An access out of bounds, a division by zero or a failed assertion. `thread` is -1 if the operation is uniform.
  static void fault(Runtime* self, std::int64_t op, std::int64_t offset, std::int64_t thread);
  // Names a loop that was running when the block was stopped.
  static void stopped_in(Runtime* self, std::int64_t loop, std::int64_t trips);

 private:
  // The last shuffle, vote or __syncwarp of a warp, if some of the lanes that it named were elsewhere.
  struct Meeting {
    std::uint32_t came = 0;
    std::uint32_t absent = 0;
    const Position* position = nullptr;
  };

  void select(std::int64_t site, const MaskLevel& from, const std::uint8_t* taken, MaskLevel& into);
  void find_span(MaskLevel& level) const;
  void count_entry();
  void fail(const char* id, const Position& position, const std::string& text, ExitCode code = ExitCode::RunFailed);
  [[nodiscard]] std::string text_at(std::int64_t address) const;
  void print();
  void out_of_bounds(ValueId op, ArrayId array, bool writes, std::int64_t offset, std::int64_t thread);
  [[nodiscard]] std::string who(std::int64_t thread) const;

  const Kernel& kernel_;
  Frame& frame_;
  DeviceMemory* heap_;
  std::vector<DeviceMemory::Allocation> recently_reached_;
  std::int64_t threads_;
  Recorder& recorder_;
  const Execution& execution_;
  Warnings& warnings_;
  std::optional<RaceChecker> races_;
  ArrayId log_ = kNone;
  std::vector<ArrayId> exchanges_;
  std::vector<MaskLevel> masks_;
  MaskLevel leaving_;
  std::vector<const Position*> missed_;  // by thread: a barrier that it did not reach
  bool any_missed_ = false;
  std::vector<Meeting> meetings_;  // by warp; empty if all have been complete
  std::vector<bool> warned_;       // by operation
  std::optional<Error> error_;
  bool out_of_memory_ = false;
  std::int64_t entries_ = 0;
  std::int64_t branch_takers_ = 0;
  int longest_loop_ = kNone;
  std::int64_t longest_trips_ = -1;
};

}  // namespace fsim
