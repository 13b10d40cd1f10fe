// Skips over steady states.
//
// The exact state almost never repeats, because of DRAM rows and refresh. So each slot times successive windows of its
// repeating work, and once every slot's windows agree, all skip the same span of time. One skip covers only a part of
// a stretch, so that what changes slowly with the addresses is measured at several places.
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
  void before_call(int slot, BlockQueue& queue, Activity& activity, Picoseconds now);
  void finish(int slot) { slots_[slot].finished = true; }

  [[nodiscard]] double skipped(int slot) const { return slots_[slot].skipped; }

 private:
  struct Slot {
    std::optional<Stretch> stretch;
    std::int64_t window_ends = 0;   // as a place in the stretch
    std::int64_t windows_left = 0;  // with the one that is running
    bool warming_up = true;
    Picoseconds window_began = 0;
    std::vector<double> durations;
    Activity at_first_window;
    double skipped = 0;  // picoseconds
    double owed = 0;     // of the skips that all agreed on
    bool must_skip = false;
    bool finished = false;

    [[nodiscard]] double mean() const;
    [[nodiscard]] bool is_steady() const;
  };

  void agree_on_skip();
  static void skip(Slot& slot, BlockQueue& queue, Activity& activity);

  std::vector<Slot> slots_;
  std::int64_t calls_ahead_;
};

}  // namespace fsim
