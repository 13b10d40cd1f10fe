// Records a run of HLS code: the passages of each process, its stalls, and the words in each FIFO.
#pragma once

#include <deque>
#include <vector>

#include "model/hls/timetable.h"
#include "sim/trace/memory_probe.h"
#include "sim/trace/work_probe.h"

namespace fsim {

class ProcessProbe {
 public:
  // How far the script of a task has been recorded.
  struct Progress {
    const Script& script;
    Cycles start;        // as the stalls so far have moved it
    Cycles reached = 0;  // of the schedule
    std::size_t passage = 0;
    Cycles passage_start = 0;
  };

  ProcessProbe(Rig& rig, Timeline& timeline, const Timetable& timetable);

  MemoryProbe& memory() { return memory_; }
  [[nodiscard]] bool is_full() const { return rig_.logbook.is_full(); }
  void check() const { rig_.logbook.check(); }

  void use_fifo(int fifo, bool writes, Cycles cycle, TaskId task);
  // Notes why a task is late. It may be in a function that the task has called.
  void blame(const Event& event, TaskId task);
  // The script stops for `late` cycles in `cycle` of its schedule: for the cause last noted, or else for its processes.
  void stop(Progress& progress, Cycles cycle, Cycles late, bool is_stall);
  void end(Progress& progress);

  void finish(Cycles cycles, const std::vector<bool>& reported);

 private:
  struct Fifo {
    TrackId track = kNone;
    std::array<TaskId, 2> ends{kNone, kNone};  // reading, then writing
    std::deque<Cycles> pushes;                 // of the words that are not recorded yet
    std::deque<Cycles> pops;
    std::array<int, 2> stall_labels{};
    std::array<int, 2> labels{};  // holding words, then full
  };

  void advance(Progress& progress, Cycles cycle);
  void work(const Passage& passage, trace::Range part, Cycles start);
  void record_word(int fifo);

  Rig& rig_;
  Timeline& timeline_;
  const Timetable& timetable_;
  MemoryProbe memory_;
  WorkProbe work_;
  std::vector<Fifo> fifos_;
  std::vector<trace::Event> causes_;  // by task
};

}  // namespace fsim
