// Simulates a run as simulate() and simulate_hls() do, and records it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "model/hls/walk.h"
#include "model/program_prediction.h"
#include "model/workload.h"
#include "sim/trace/rig.h"
#include "sim/trace/timeline.h"

namespace fsim {

class Tracer {
 public:
  Tracer(std::int64_t most_events, const Limits& limits, bool of_program);

  // The launches of each kernel, or each variant in a program, stand between these two, and so must their arguments.
  void begin_kernel(const Kernel& kernel, const Hardware& hardware, const Target& target);
  void end_kernel(const Totals& totals, const Simulated& simulated, const Prediction& prediction, const Limits& limits);

  // The workload must be a traced one.
  Simulated simulate(const Profile& profile, Workload& workload, const Limits& limits, bool exact);
  // The walk must have had passage_log().
  Simulated simulate_hls(const Walked& walked, const Limits& limits);
  PassageLog* passage_log() { return &passages_; }

  void end_program(const ProgramProfile& profile, const Target& target, const std::optional<HostLink>& link);
  // It has no title and no report yet, and its sources have no texts.
  trace::Trace finish();

 private:
  [[nodiscard]] std::vector<bool> reported_tasks(const Totals& totals) const;

  Logbook logbook_;
  bool of_program_;
  PassageLog passages_;
  std::optional<Rig> rig_;
  std::map<MemoryId, Meeting> meetings_;
  std::deque<std::deque<Timeline>> launches_;  // by kernel
};

}  // namespace fsim
