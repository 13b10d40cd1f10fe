// One launch with its data before and after: all that a test bench needs to repeat it.
#pragma once

#include <cstdint>
#include <vector>

#include "model/kernel.h"
#include "model/profile.h"

namespace fsim {

struct LaunchRecord {
  // A whole allocation. It is empty for an array that the launch does not bring.
  struct Data {
    std::vector<std::uint8_t> before;
    std::vector<std::uint8_t> after;
    std::int64_t pointer = 0;  // the byte at which the kernel's array begins
  };
  Kernel kernel;  // as it was executed
  Profile profile;
  std::vector<std::int64_t> scalars;  // by parameter, in the form of an Op's literal
  std::vector<Data> buffers;          // by array
};

}  // namespace fsim
