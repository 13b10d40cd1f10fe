// HLS C++ and a design point in, Hardware out.
#pragma once

#include "model/design.h"
#include "model/hardware.h"
#include "model/limits.h"
#include "model/profile.h"

namespace fsim {

Hardware build_hls(const Kernel& kernel, const Profile& profile, const Design& config, const Target& target,
                   const Limits& limits, Warnings& warnings);

}  // namespace fsim
