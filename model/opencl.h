// What the attributes and pragmas of an OpenCL kernel ask for.
#pragma once

#include <array>
#include <cstdint>

#include "model/design.h"

namespace fsim {

struct OpenCl {
  Setting<std::array<std::int64_t, 3>> required_size;  // of a work-group
  Setting<std::array<std::int64_t, 3>> largest_size;   // likewise, in each dimension
  Setting<std::int64_t> most_work_items;               // likewise, in all
  Setting<int> most_dimensions;
  Design design;  // the config wins over it
};

}  // namespace fsim
