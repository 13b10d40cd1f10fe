// Turns the Work of a call into events: what it is called, where it conflicts, and its use of each bank.
#pragma once

#include <map>
#include <vector>

#include "model/work.h"
#include "sim/trace/rig.h"
#include "sim/trace/timeline.h"

namespace fsim {

class WorkProbe {
 public:
  struct Bank {
    BankId id;
    BankUse use;
    int label = 0;
  };
  struct Summary {
    trace::Kind kind = trace::Kind::Compute;
    trace::Place place;
    int label = 0;
    Cycles lost = 0;  // to static banks, by the task's own bodies
    std::vector<Bank> banks;
    int worst = kNone;  // of the banks: the one with the most conflicts
    int conflict_label = 0;
  };
  // By memory: the half of a doubled buffer that is in use.
  using Halves = std::vector<std::uint8_t>;

  WorkProbe(Rig& rig, Timeline& timeline) : rig_(rig), timeline_(timeline) {}

  // It stays valid until the next call. `work` may be null.
  const Summary& summarise(TaskId task, const Work* work);
  // An event, yet without its time, for the task's wait at the worst bank.
  trace::Event conflict(const Summary& summary, int unit, const Halves& halves, trace::Kind kind);
  // A bank is at work for `time`; its conflicts fall in the last `lost` cycles of that.
  void use_banks(const Summary& summary, int unit, const Halves& halves, trace::Range time, Cycles lost,
                 std::int64_t block);

 private:
  const std::map<BankId, BankUse>& banks_of(BodyId body);
  void name(Summary& summary, TaskId task, const Work& work);
  TrackId track_of(BankId bank, int unit, const Halves& halves);

  Rig& rig_;
  Timeline& timeline_;
  std::map<BodyId, std::map<BankId, BankUse>> by_body_;  // in one run
  std::map<TaskId, std::map<Work, Summary>> summaries_;
};

}  // namespace fsim
