// Works out which buffers pass between tasks, and with ping-pong, which of them are doubled.
#pragma once

#include "model/hardware.h"
#include "model/settings.h"

namespace fsim {

void plan_overlap(Hardware& hardware, const Settings& settings, const Design& design, Warnings& warnings);

}  // namespace fsim
