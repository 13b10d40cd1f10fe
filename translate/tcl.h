// The Tcl that states a target to Vitis HLS.
#pragma once

#include "translate/code.h"
#include "translate/project.h"

namespace fsim::translation {

// The part, the clock and the config's own commands.
Code target_commands(const Chosen& chosen);
const char* storage_name(Storage storage);

}  // namespace fsim::translation
