// Prints the control code of a core, and the functions that it calls.
#pragma once

#include "translate/context.h"

namespace fsim::translation {

// All that one core does in a launch. With several, it takes its number from the symbol `core_number`.
// Warns of the transfers that overlap other work in the simulated design, but not in this code.
Code print_core(Context& context, Warnings& warnings);

}  // namespace fsim::translation
