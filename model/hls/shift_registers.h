// Intel's compiler keeps the long stretches of a shift register in RAM, so that line buffers cost no flip-flops.
#pragma once

#include "model/hardware.h"

namespace fsim {

// Gives its `stretches` to each array of registers that a pipeline shifts.
void find_shift_registers(Hardware& hardware);

}  // namespace fsim
