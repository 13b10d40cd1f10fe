// Records a launch of blocks: the calls of each slot's tasks, what they wait for, and what fast-forwarding skips.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "model/simulated.h"
#include "model/timing_program.h"
#include "sim/trace/memory_probe.h"
#include "sim/trace/work_probe.h"

namespace fsim {

class BramBanks;

class SlotProbe {
 public:
  // `to_simulate` is the scheduled cycles of all calls, or 0 if some may be skipped.
  SlotProbe(Rig& rig, Timeline& timeline, Cycles to_simulate);

  MemoryProbe& memory() { return memory_; }
  // Fails if the trace has passed its limit, or is bound to.
  void check() const;

  // Just after the call has claimed its buffers.
  void dispatch(int slot, const Call& call, const BramBanks& banks);
  // Of the task's oldest call, which ran from `start` for `taken` cycles, after its control code.
  void perform(int slot, const Call& call, std::int64_t block, Cycles start, Cycles taken);
  void drain(int slot, TaskId task, DataWindow time);

  // For each call of a window that is about to be skipped so many times.
  void skip(int slot, const Call& call, std::int64_t windows, const Activity& activity);
  // After fast-forwarding has had its turn, whether or not it skipped. `skipped` is all of the slot's time so far.
  void end_skip(int slot, Picoseconds now, double skipped, const Activity& activity);
  // Forgets all, since the launch will be simulated again.
  void restart();

  void finish(const Simulated& simulated, const std::vector<bool>& reported);

 private:
  // The last call to have had a buffer.
  struct Holder {
    TaskId task = kNone;
    trace::Range time;
  };
  // By task.
  struct Skipped {
    std::vector<trace::Shares> scheduled;
    std::valarray<double> stalls;
    std::int64_t windows = 0;
  };
  struct Slot {
    std::vector<std::deque<WorkProbe::Halves>> halves;  // by task, of the calls that wait
    std::vector<std::array<Holder, 2>> holders;         // by memory
    std::vector<Gap> gaps;
    std::vector<Skipped> skipped;  // by gap, and one more that is being summed
    Cycles all_skipped = 0;
  };

  void wait_for_buffer(int slot, const Call& call, const WorkProbe::Halves& halves, trace::Range time,
                       trace::Event event);
  void repeat_task(TaskId task);

  Rig& rig_;
  Timeline& timeline_;
  MemoryProbe memory_;
  WorkProbe work_;
  Cycles to_simulate_;
  Cycles dispatched_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace fsim
