// Intel's compiler pipelines outer loops too: a trip begins while the inner loops of the one before it drain.
#pragma once

#include "model/hls/directives.h"

namespace fsim {

// Marks the loops in which no trip needs what an earlier one is slow to give.
void overlap_outer_loops(Hardware& hardware, const Kernel& kernel, const Choices& choices);

}  // namespace fsim
