// Which banks each access of HLS code may reach, and which accesses share a port.
#pragma once

#include "model/hardware.h"

namespace fsim {

// A loop of unknown length cannot take an index beyond its array, which may leave an access only one bank to reach.
void bound_counters(Hardware& hardware);

// Sets each access's banks, and marks those that need no port because another access has the same word.
void assign_banks(Hardware& hardware);

}  // namespace fsim
