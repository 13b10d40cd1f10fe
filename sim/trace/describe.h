// The parts of a trace that have no time: the figures of source lines, the arrays and the schedules of loops.
#pragma once

#include <map>

#include "model/prediction.h"
#include "model/work.h"
#include "sim/trace/rig.h"

namespace fsim {

void describe_lines(Rig& rig, const Totals& totals, const Simulated& simulated, const Prediction& prediction);
// `meetings` has what was seen at arbitrated banks.
void describe_arrays(Rig& rig, const Totals& totals, const Prediction& prediction,
                     const std::map<MemoryId, Meeting>& meetings);
void describe_loops(Rig& rig, const Totals& totals, const Prediction& prediction, const Limits& limits);

}  // namespace fsim
