// Runs a Kernel on real data, with every access checked, and records its Profile.
#pragma once

#include <cstdint>
#include <vector>

#include "model/kernel.h"
#include "model/limits.h"
#include "model/profile.h"

namespace fsim {

using Bytes = std::vector<std::uint8_t>;

struct Arguments {
  std::vector<std::int64_t> scalars;  // by parameter, in the form of an Op's literal
  std::vector<Bytes> buffers;         // by array; execute() fills in those that are not `settable`
};

// `kernel` is specialised on the launch's block. With `exact`, every block is recorded however large the Profile gets.
Profile execute(const Kernel& kernel, const Launch& launch, Arguments& arguments, const Limits& limits, bool exact,
                Warnings& warnings);

}  // namespace fsim
