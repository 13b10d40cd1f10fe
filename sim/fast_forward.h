// Skips over steady states.
//
// The exact state almost never repeats, because of DRAM rows and refresh, and the time of a block can change with its
// place in the grid. So each slot times a few windows of its repeating work, all slots skip the same span of time, and
// they measure again. The more a slot's windows have differed, and the more they depend on memory, the shorter the
// skips.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "model/simulated.h"
#include "sim/block_queue.h"
#include "sim/picoseconds.h"

namespace fsim {

class FastForward {
 public:
  struct Setup {
    int slots = 1;
    std::int64_t calls_ahead = 1;  // how far a slot's sequencer may be ahead of its tasks
    Picoseconds clock = 0;
    Cycles scheduled = 0;  // of all tasks and slots together
    // Blocks are skipped only where there are too many to simulate. For a launch that is known to be chaotic.
    bool wary = false;
  };

  explicit FastForward(const Setup& setup) : setup_(setup), slots_(setup.slots) {}

  // Call it before each of a slot's calls. It may move the queue on, and add the skipped work to the activity.
  void before_call(int index, BlockQueue& queue, Activity& activity, Picoseconds now);
  void finish(int slot) { slots_[slot].finished = true; }

  [[nodiscard]] double skipped(int slot) const { return slots_[slot].skipped; }
  // Chaos showed only after blocks had been skipped, so the launch should be run again, warily.
  [[nodiscard]] bool misled() const { return misled_; }

 private:
  struct Durations {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double duration) { *this = {count + 1, sum + duration, squares + (duration * duration)}; }
    [[nodiscard]] double mean() const { return sum / count; }
    [[nodiscard]] double spread() const { return std::sqrt(std::max((squares / count / mean() / mean()) - 1, 0.0)); }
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
    double load = 0;     // the share of the time for which it keeps a DRAM channel or a port of the board busy
    double stalled = 0;  // the time that its tasks are stalled, over the time that passes
    double delayed = 0;  // the share of the time by which it is slower than its schedule
    double skipped = 0;  // picoseconds
    std::optional<Skip> agreed;
    bool skipped_in_stretch = false;
    bool finished = false;
  };

  [[nodiscard]] bool overlaps() const { return setup_.calls_ahead > 1; }
  [[nodiscard]] bool is_affordable(const Slot& slot) const;
  [[nodiscard]] bool may_be_chaotic(double load) const;
  [[nodiscard]] double total_load() const;
  [[nodiscard]] bool slots_drift() const;
  [[nodiscard]] double skippable_windows(const Slot& slot, double load, bool drift) const;
  void measure(Slot& slot, const Activity& activity, Picoseconds now);
  void agree_on_skip(Picoseconds now);
  static void skip(Slot& slot, std::int64_t agreed, BlockQueue& queue, Activity& activity);

  Setup setup_;
  std::vector<Slot> slots_;
  bool misled_ = false;
};

}  // namespace fsim
