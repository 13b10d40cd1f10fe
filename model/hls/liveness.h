// Drops what has no effect on the outside: operations, local arrays that nothing reads, loops and calls.
#pragma once

#include "model/hardware.h"

namespace fsim {

// A loop or a branch that goes becomes a cue, so that its entries in the Profile are still read.
void remove_dead_hardware(Hardware& hardware);

// Moves the operations and the cues of one Run to the end of another.
void merge_runs(Hardware& hardware, Control& into, Control& from);

}  // namespace fsim
