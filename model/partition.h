// Gives every on-chip memory its banks and its kind of ports.
#pragma once

#include "model/hardware.h"
#include "model/profile.h"
#include "model/settings.h"
#include "model/target.h"

namespace fsim {

// An array's own settings come first. `design.partition` then applies to the other shared and staging arrays, each in
// the layout that conflicts least in the launch's commonest block, or with FCUDA's pragmas to the arrays that they
// split.
void partition_memories(Hardware& hardware, const Settings& settings, const Design& design, const Profile& profile,
                        const Target& target, const Limits& limits, Warnings& warnings);

}  // namespace fsim
