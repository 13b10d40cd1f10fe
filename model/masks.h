// Sets of threads by number, with the few operations on them that following a block's record needs.
#pragma once

#include <map>
#include <vector>

#include "model/hardware.h"
#include "model/profile.h"

namespace fsim {

// The outcomes that a Profile records for a branch are such numbers, but for "every active thread".
using MaskId = int;

class MaskTable {
 public:
  static constexpr MaskId kEmpty = SiteRecord::kNoThread;
  static constexpr MaskId kFull = SiteRecord::kEveryActiveThread;

  struct Groups {
    std::vector<bool> active;  // by group of lanes
    int count = 0;
    int threads = 0;
  };

  explicit MaskTable(const Profile& profile);

  const Mask& operator[](MaskId mask) const { return *masks_[mask]; }
  // `removed` is part of `mask`.
  MaskId without(MaskId mask, MaskId removed);
  const Groups& groups(MaskId mask, const LaneMap& map);

 private:
  std::vector<const Mask*> masks_;
  std::map<Mask, MaskId> made_;
  std::map<std::pair<MaskId, MaskId>, MaskId> differences_;
  std::map<std::pair<MaskId, int>, Groups> groups_;
};

// One execution of an access by the block.
struct Instance {
  const Step* step = nullptr;
  MaskId mask = MaskTable::kEmpty;
  int pattern = 0;
  std::int64_t base = 0;
  std::int64_t elements = 1;  // for each thread
};

}  // namespace fsim
