// The cycles that a soft core takes for each operation of a Kernel.
#pragma once

#include <vector>

#include "model/soft_core.h"

namespace fsim {

// Whether the array is reached through the data cache. The others lie in the scratchpad.
inline bool is_cached(const Array& array) { return array.space == Space::Global || array.space == Space::Constant; }

inline int words_of(Type type) { return static_cast<int>(ceil_div(type.bytes(), SoftCore::kWordBytes)); }

// By value. The time that an access spends in the cache is not included, and a Copy's is that for each word.
std::vector<Cycles> operation_cycles(const Kernel& kernel, const SoftCore& core, const Target& target);

}  // namespace fsim
