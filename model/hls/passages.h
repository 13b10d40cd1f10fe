// Notes, for a trace, what HLS code is doing at each time of its schedule.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "model/work.h"

namespace fsim {

// An entry of a loop, or the code between two.
struct Passage {
  Cycles start = 0;
  Cycles length = 0;
  Cycles busy = 0;  // less than the length where it waits for a dataflow region, or sums up trips that overlap
  TaskId task = kControl;
  const Work* work = nullptr;
};

// The passages of a call. Those of its own task that are busy follow each other, and leave no gap but at regions.
struct Passages {
  std::vector<Passage> all;
  Cycles end = 0;

  // Those of a call that begins at `start`. If it runs beside one that is here already, it adds work but no busy time.
  void append(const Passages& call, Cycles start, TaskId own);
  void shorten(Cycles length, TaskId own);
};

class PassageLog {
 public:
  // `count` is told of each passage, and may throw.
  explicit PassageLog(std::function<void()> count) : count_(std::move(count)) {}

  // Ends a passage of task `own` at `time`, with the pending work.
  void cut(Passages& passages, Cycles time, TaskId own, Cycles idle = 0);
  void add(Passages& passages, Passage passage, Work work);

  Work pending;

 private:
  std::function<void()> count_;
  std::set<Work> works_;
};

}  // namespace fsim
