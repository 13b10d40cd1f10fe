// The collisions that really happen at the banks of an arbitrated memory, and at FCUDA's lane-chosen banks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/masks.h"
#include "model/work.h"

namespace fsim {

struct Collisions {
  Cycles stall = 0;
  std::vector<std::int64_t> waited;  // by instance: its accesses that did

  // Only if they are asked for.
  std::map<BankId, BankUse> banks;
  std::map<MemoryId, Meeting> meetings;  // the first at each memory
};

// For one pass of a body over the block. A crossbar serves each bank's accesses in turn, and one read serves all
// lanes that want the same word. A pipeline has its II to do that in; other code has the cycle of the access.
Collisions arbitrate(const Hardware& hardware, const Body& body, const LaneMap& map,
                     std::span<const Instance> instances, const MaskTable& masks, const Profile& profile,
                     bool by_bank = false);

struct StrayAccess {
  int lane = 0;
  std::int64_t own_bank = 0;
  std::int64_t element = 0;
  std::int64_t bank = 0;
};

// The first access of an instance to an element outside its lane's own slice of an array that FCUDA splits.
std::optional<StrayAccess> find_stray_access(const Memory& memory, const LaneMap& map, const Instance& instance,
                                             const MaskTable& masks, const Profile& profile);

}  // namespace fsim
