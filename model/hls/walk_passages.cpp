// The part of Walker that notes passages for a trace.
#include <algorithm>

#include "model/hls/walker.h"

namespace fsim {

void Walker::count_body(BodyId body, std::int64_t runs, Cycles cycles, Cycles lost) {
  Totals::OfBody& total = out_.totals.bodies[body];
  total = {total.runs + (weight_ * runs), total.cycles + (weight_ * cycles), total.lost + (weight_ * lost)};
  if (log_ != nullptr && weight_ * runs > 0)
    log_->pending.add(body, {weight_ * runs, weight_ * cycles, weight_ * lost});
}

// An inner loop, or one whose trips are all alike, is one passage. So is all of each process that runs in it.
void Walker::follow_as_passage(const Control& control) {
  const Program::Loop& loop = program_.loops[control.index];
  const bool inner = loop.pipeline != kNone || loop.row == kNone || hardware_.loops[loop.row].innermost;
  if (!notes_passages() || !(inner || itinerary_.regular[control.index])) {
    follow_loop(control);
    return;
  }
  const Cycles start = script_.length;
  log_->cut(script_.passages, start, script_.task);
  const std::vector<Totals::OfTask> before = out_.totals.tasks;
  const Cycles in_processes = in_processes_;
  in_passage_ = true;
  follow_loop(control);
  in_passage_ = false;
  for (TaskId task = 0; task < count_of(before) && !executed_; ++task) {
    const Cycles busy = out_.totals.tasks[task].cycles - before[task].cycles;
    if (busy <= 0) continue;
    Work own = log_->pending;
    std::erase_if(own.bodies, [&](const auto& body) { return hardware_.bodies[body.first].task != task; });
    std::erase_if(log_->pending.bodies, [&](const auto& body) { return own.bodies.contains(body.first); });
    log_->add(script_.passages, {start, std::max(script_.length - start, busy), busy, task}, std::move(own));
  }
  log_->cut(script_.passages, script_.length, script_.task, in_processes_ - in_processes);
}

// Work that takes no state of its own still counts at its banks.
void Walker::close_passages(Cycles length) {
  log_->cut(script_.passages, length, script_.task);
  script_.passages.shorten(length, script_.task);
  if (!log_->pending.bodies.empty())
    log_->add(script_.passages, {std::max<Cycles>(length - 1, 0), 1, 0, script_.task},
              std::exchange(log_->pending, {}));
}

void Walker::note_call(const Script& call, Cycles start) {
  if (!notes_passages()) return;
  log_->cut(script_.passages, start, script_.task);
  script_.passages.append(call.passages, start, script_.task);
}

}  // namespace fsim
