// Carries out the `save` and `expect` keys of `args`, once the kernel has run.
#pragma once

#include "cli/arguments.h"

namespace fsim {

// Saves first, so that a buffer which is not as expected can be looked at.
void save_and_check(const Data& data, const Kernel& kernel);

}  // namespace fsim
