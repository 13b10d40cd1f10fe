// From a Kernel and a design point to Hardware.
#pragma once

#include "model/hardware.h"
#include "model/profile.h"
#include "model/target.h"

namespace fsim {

// `kernel` is the one that `profile` was recorded from. The profile gives sizes, and weighs layouts against each other.
Hardware build(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
               const Limits& limits, Warnings& warnings);

}  // namespace fsim
