// Tells one execution of a program from another.
#pragma once

#include "model/program_profile.h"

namespace fsim {

// Equal for two runs of the same sources that did the same, as far as timing depends on it.
std::uint64_t hash_of(const ProgramProfile& program);

}  // namespace fsim
