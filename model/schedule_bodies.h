// Schedules every body of the Hardware, and explains what holds each back.
#pragma once

#include "model/hardware.h"
#include "model/target.h"

namespace fsim {

// Every schedule goes through verify(); one that fails is an internal error.
void schedule_bodies(Hardware& hardware, const Kernel& kernel, const Target& target, const Limits& limits);

}  // namespace fsim
