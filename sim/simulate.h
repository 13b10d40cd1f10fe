// Times a launch: SystemC task processes on shared buffers, ports and memory.
#pragma once

#include "model/simulated.h"
#include "model/target.h"
#include "model/workload.h"

namespace fsim {

class SlotProbe;

// With `exact`, nothing is fast-forwarded. SystemC's state is global, so only one thread may call this at a time.
// Whatever it reads of the Hardware and the Target must be in SimulationCache's key.
Simulated simulate(const Hardware& hardware, const Profile& profile, Workload& workload, const Target& target,
                   const Limits& limits, bool exact, SlotProbe* probe = nullptr);

}  // namespace fsim
