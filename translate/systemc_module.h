// The kernel as a module for a virtual platform.
#pragma once

#include "translate/bench.h"

namespace fsim::translation {

// Adds the module and its test bench. `source` has been printed with fsim::Pointer for its pointers.
void add_systemc(const Chosen& chosen, const KernelSource& source, const Bench& bench, Project& project);

}  // namespace fsim::translation
