// Kernel-to-Kernel rewrites. Sites survive them, so a Profile of the original also describes the result.
#pragma once

#include <vector>

#include "model/kernel.h"
#include "model/limits.h"

namespace fsim {

constexpr std::int64_t kWarpThreads = 32;

// Makes the block shape a constant, and turns each counter that starts at a thread's index into that index plus a
// uniform counter; afterwards every Affine value has a closed form. Drops repeated global loads, and moves one that
// gives the same in every trip out of its loop, as any compiler would. The `fixed` parameters become constants, and
// the branches that they decide go.
Kernel specialise(const Kernel& kernel, const Dim3& block, const std::map<int, std::int64_t>& fixed = {});

struct Unrolled {
  Kernel kernel;
  std::vector<int> origin;   // by loop of `kernel`: the loop that it is a copy of
  std::vector<int> refused;  // original loops that cannot be unrolled fully, since their trip count is no constant
};

// `factors` has, by loop, a factor or Loop::kFully. Fails past `limits.operations`.
Unrolled unroll(const Kernel& kernel, const std::vector<int>& factors, const Limits& limits);

// Drops the operations that nothing uses.
void remove_dead_code(Kernel& kernel);

}  // namespace fsim
