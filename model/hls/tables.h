// Finds the local arrays that are tables of constants.
#pragma once

#include "model/hardware.h"

namespace fsim {

// The tool runs the code that fills a local array with constants, if nothing else writes it, and builds a ROM.
void fill_tables(Hardware& hardware);

}  // namespace fsim
