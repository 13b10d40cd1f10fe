// The words that both reports use for the model's enums.
#pragma once

#include <array>

#include "model/hardware.h"
#include "model/target.h"

namespace fsim {

inline const char* name_of(TaskKind kind) {
  return std::array{"fetch", "compute", "write"}.at(static_cast<std::size_t>(kind));
}

inline const char* name_of(Limit::Kind kind) {
  return std::array{"none", "recurrence", "ports", "bus", "requested"}.at(static_cast<std::size_t>(kind));
}

inline const char* name_of(MemoryMode mode) {
  return std::array{"board", "cosim", "ideal"}.at(static_cast<std::size_t>(mode));
}

}  // namespace fsim
