// Skips over steady states.
//
// The exact state almost never repeats, because of DRAM rows and refresh, and the time of a block can change with its
// place in the grid. So each slot times a few windows of its repeating work, all slots skip the same span of time, and
// they measure again. The more a slot's windows have differed, the shorter the skips.
#pragma once

#include <optional>
#include <vector>

#include "model/simulated.h"
#include "sim/block_queue.h"
#include "sim/picoseconds.h"

namespace fsim {

class FastForward {
 public:
  // `calls_ahead`: how far a slot's sequencer may be ahead of its tasks.
  FastForward(int slots, std::int64_t calls_ahead) : slots_(slots), calls_ahead_(calls_ahead) {}

  // Call it before each of a slot's calls. It may move the queue on, and add the skipped work to the activity.
  void before_call(int index, BlockQueue& queue, Activity& activity, Picoseconds now);
  void finish(int slot) { slots_[slot].finished = true; }

  [[nodiscard]] double skipped(int slot) const { return slots_[slot].skipped; }

 private:
  struct Durations {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double duration) { *this = {count + 1, sum + duration, squares + (duration * duration)}; }
    [[nodiscard]] double mean() const { return sum / count; }
    [[nodiscard]] double relative_variance() const { return (squares / count / mean() / mean()) - 1; }
  };
  struct Skip {
    Picoseconds not_before;
    std::int64_t windows;
  };
  struct Slot {
    std::optional<Stretch> stretch;
    std::int64_t window_ends = 0;   // as a place in the stretch
    std::int64_t windows_left = 0;  // with the one that is running
    bool warming_up = true;
    Picoseconds window_began = 0;
    Durations in_stretch;
    Durations since_skip;
    Activity at_skip;
    double window_bursts = 0;
    double skipped = 0;  // picoseconds
    std::optional<Skip> agreed;
    bool finished = false;

    [[nodiscard]] double skippable_windows(int slots) const;
  };

  void agree_on_skip(Picoseconds now);
  static void skip(Slot& slot, std::int64_t agreed, BlockQueue& queue, Activity& activity);

  std::vector<Slot> slots_;
  std::int64_t calls_ahead_;
};

}  // namespace fsim
