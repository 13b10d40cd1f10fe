// The partitions and replications that the tool makes unasked.
#pragma once

#include "model/hardware.h"

namespace fsim {

// Whether the body is that of a pipeline that the tool chose to make.
bool is_unasked(const Hardware& hardware, BodyId body);

// Changes only local arrays as far as the user has left them open.
void partition_unasked(Hardware& hardware, const Habits& habits);

}  // namespace fsim
