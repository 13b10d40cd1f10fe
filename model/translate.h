// Turns what one thread does into tasks, thread loops, lanes and transfers. Nothing is scheduled yet.
#pragma once

#include "model/hardware.h"
#include "model/outline.h"
#include "model/profile.h"

namespace fsim {

// Reads the outline's settings, and fills in the rest of it.
Hardware translate(Outline& outline, const Profile& profile, const Limits& limits, Warnings& warnings);

}  // namespace fsim
