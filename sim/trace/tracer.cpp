#include "sim/trace/tracer.h"

#include <utility>

#include "sim/simulate.h"
#include "sim/simulate_hls.h"
#include "sim/trace/describe.h"
#include "sim/trace/host_timeline.h"
#include "sim/trace/process_probe.h"
#include "sim/trace/slot_probe.h"

namespace fsim {

Tracer::Tracer(std::int64_t most_events, const Limits& limits, bool of_program)
    : logbook_(most_events, limits), of_program_(of_program), passages_([this] {
        logbook_.count(1);
        logbook_.check();
      }) {
  if (of_program) host_track(logbook_);
}

void Tracer::begin_kernel(const Kernel& kernel, const Hardware& hardware, const Target& target) {
  logbook_.made.contents.clock_ns = target.clock_ns;
  rig_.emplace(logbook_, of_program_ ? logbook_.track(kNone, kernel.name) : kNone, kernel, hardware, target);
  launches_.emplace_back();
}

void Tracer::end_kernel(const Totals& totals, const Simulated& simulated, const Prediction& prediction,
                        const Limits& limits) {
  describe_lines(*rig_, totals, simulated, prediction);
  describe_arrays(*rig_, totals, prediction, std::exchange(meetings_, {}));
  describe_loops(*rig_, totals, prediction, limits);
  rig_.reset();
}

std::vector<bool> Tracer::reported_tasks(const Totals& totals) const {
  std::vector<bool> reported;
  reported.reserve(totals.tasks.size());
  for (const Totals::OfTask& task : totals.tasks) reported.push_back(task.calls > 0 || rig_->hardware.fcuda);
  return reported;
}

Simulated Tracer::simulate(const Profile& profile, Workload& workload, const Limits& limits, bool exact) {
  meetings_.insert(workload.meetings().begin(), workload.meetings().end());
  Cycles scheduled = 0;
  for (const Totals::OfTask& task : workload.totals().tasks) scheduled += task.cycles;
  SlotProbe probe(*rig_, launches_.back().emplace_back(logbook_), exact ? scheduled : 0);
  Simulated simulated = fsim::simulate(rig_->hardware, profile, workload, rig_->target, limits, exact, &probe);
  probe.finish(simulated, reported_tasks(workload.totals()));
  return simulated;
}

Simulated Tracer::simulate_hls(const Walked& walked, const Limits& limits) {
  ProcessProbe probe(*rig_, launches_.back().emplace_back(logbook_), walked.timetable);
  Simulated simulated = fsim::simulate_hls(rig_->kernel, rig_->hardware, walked, rig_->target, limits, &probe);
  probe.finish(simulated.cycles, reported_tasks(walked.totals));
  return simulated;
}

void Tracer::end_program(const ProgramProfile& profile, const Target& target, const std::optional<HostLink>& link) {
  place_program(logbook_, profile, launches_, target, link);
}

trace::Trace Tracer::finish() {
  if (!of_program_) place_launch(logbook_, launches_.front().front());
  return std::move(logbook_).finish();
}

}  // namespace fsim
