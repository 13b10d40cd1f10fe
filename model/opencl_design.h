// The design of an OpenCL kernel: the config's keys over what its attributes and pragmas ask for.
#pragma once

#include "model/hardware.h"

namespace fsim {

// Any other kernel's is the config's as it stands.
Design with_opencl_controls(const Kernel& kernel, const Design& config);

// Makes each memory that has a `bankwidth` one row of words of that width. Call it before banks are chosen.
void set_word_widths(Hardware& hardware, const Design& design);

}  // namespace fsim
