// Names what costs a design most of its time.
#pragma once

#include "model/prediction.h"

namespace fsim {

// Of the mean core, so that they add up to the run's cycles.
CyclesByCause cycles_by_cause(const Hardware& hardware, const Totals& totals, const Simulated& simulated);

// `prediction` has all its rows.
Prediction::Bottleneck find_bottleneck(const Prediction& prediction, const Target& target, const Hardware& hardware,
                                       const Totals& totals, const Simulated& simulated);

}  // namespace fsim
