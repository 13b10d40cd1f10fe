// Spares a study the simulations that it has run already.
#pragma once

#include <string>
#include <unordered_map>

#include "sim/simulate.h"

namespace fsim {

// Many designs differ only in what the simulator does not see: banks beyond those that the lanes can use, or a burst
// length that no row reaches. A result is reused only if all that the simulator reads is equal, so the cache never
// changes one.
class SimulationCache {
 public:
  // The profile must outlive the cache, unchanged.
  explicit SimulationCache(const Profile& profile) : profile_(profile) {}

  // As fsim::simulate(), for that profile.
  Simulated simulate(const Hardware& hardware, Workload& workload, const Target& target, const Limits& limits,
                     bool exact);

  [[nodiscard]] std::int64_t hits() const { return hits_; }

 private:
  const Profile& profile_;
  std::unordered_map<std::string, Simulated> known_;
  std::size_t key_bytes_ = 0;
  std::int64_t hits_ = 0;
};

}  // namespace fsim
