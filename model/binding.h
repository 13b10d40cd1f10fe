// Chooses the operator that carries out each operation.
#pragma once

#include "model/hardware.h"
#include "model/target.h"

namespace fsim {

// Whether a multiplication by this is one addition or subtraction of shifted copies.
bool is_shift_and_add(const Operation& product, std::uint64_t factor);

// Sets each live operation's `unit` and, except in HLS code, each access's `banks`. Notes the figures that are only
// derived.
void bind_operators(Hardware& hardware, const Target& target);

}  // namespace fsim
