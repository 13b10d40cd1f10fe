// The designs that have no counterpart in Vitis HLS.
#pragma once

#include "translate/project.h"

namespace fsim::translation {

// Fails with every reason, each at the setting or the line that is its cause.
void refuse_inexpressible(const Chosen& chosen);

}  // namespace fsim::translation
