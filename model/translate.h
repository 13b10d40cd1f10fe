// Turns what one thread does into tasks, thread loops, lanes and transfers. Nothing is scheduled yet.
#pragma once

#include "model/hardware.h"
#include "model/profile.h"
#include "model/settings.h"

namespace fsim {

Hardware translate(const Settings& settings, const Profile& profile, const Limits& limits, Warnings& warnings);

}  // namespace fsim
