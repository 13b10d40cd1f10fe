// The scheduling problem of a Body.
#pragma once

#include <vector>

#include "model/hardware.h"

namespace fsim {

// Operation i of the problem is operation i of the body.
struct BodyProblem {
  Problem problem;
  std::vector<MemoryId> pool_memories;  // by pool; none for the units that an allocation limits
};

// With `unlimited_ports`, on-chip memories serve any number of accesses and lanes never wait for each other.
BodyProblem make_problem(const Hardware& hardware, const Body& body, const Target& target, bool unlimited_ports,
                         const Limits& limits);

}  // namespace fsim
