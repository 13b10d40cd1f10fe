// Gathers time and traffic into the calls of a BlockProgram.
#pragma once

#include <vector>

#include "model/timing_program.h"
#include "model/totals.h"

namespace fsim {

class CallWriter {
 public:
  // The totals get what is written `weight` times.
  CallWriter(const Hardware& hardware, Totals& totals, std::int64_t weight);

  // Each task has one open call.
  Call& open(TaskId task) { return open_[task]; }
  void charge(TaskId task, Cycles cycles);
  void use(const Body& body);
  // One that carries on where the last left off becomes a repeat of it.
  void add_run(TaskId task, Run run);
  void count_traffic(TaskId task, const Traffic& traffic);
  // Ends the task's call, if it has done anything or `even_if_idle`. Returns whether it had.
  bool close(TaskId task, bool follows = false, bool even_if_idle = false);
  BlockProgram finish();

  // All scheduled time so far, as if no tasks overlapped.
  [[nodiscard]] Cycles clock() const { return clock_; }

  // Roughly, of the program so far.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  void append(Call call);

  const Hardware& hardware_;
  Totals& totals_;
  std::int64_t weight_;
  std::vector<Call> open_;
  BlockProgram program_;
  Cycles control_ = 0;
  std::shared_ptr<Work> control_work_;
  Cycles clock_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace fsim
