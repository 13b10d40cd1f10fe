// Plays the Timetable of HLS code: each dataflow process is a SystemC thread, which FIFOs and off-chip memory stall.
#pragma once

#include "model/hls/walk.h"
#include "model/simulated.h"

namespace fsim {

class ProcessProbe;

// Fails on a deadlock, naming the streams.
Simulated simulate_hls(const Kernel& kernel, const Hardware& hardware, const Walked& walked, const Target& target,
                       const Limits& limits, ProcessProbe* probe = nullptr);

}  // namespace fsim
