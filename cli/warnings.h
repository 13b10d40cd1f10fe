// Passes on warnings that were gathered apart, such as those kept with a cached result.
#pragma once

#include <vector>

#include "model/diagnostic.h"

namespace fsim {

inline void add_all(Warnings& warnings, const std::vector<Diagnostic>& more) {
  for (const Diagnostic& warning : more) warnings.add(warning.id, warning.where, warning.text);
}

}  // namespace fsim
