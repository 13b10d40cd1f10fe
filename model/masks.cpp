#include "model/masks.h"

#include <algorithm>

namespace fsim {

MaskTable::MaskTable(const Profile& profile) {
  for (const MaskId plain : {kEmpty, kFull}) {
    masks_.push_back(&made_.emplace(Mask(volume(profile.launch.block), plain == kFull ? 1 : 0), plain).first->first);
  }
  for (const Mask& mask : profile.masks) masks_.push_back(&mask);
}

MaskId MaskTable::without(MaskId mask, MaskId removed) {
  if (mask == removed) return kEmpty;
  const auto [difference, unseen] = differences_.try_emplace({mask, removed});
  if (unseen) {
    Mask rest = *masks_[mask];
    std::ranges::transform(rest, *masks_[removed], rest.begin(), std::bit_xor());
    const auto [entry, fresh] = made_.emplace(std::move(rest), count_of(masks_));
    if (fresh) masks_.push_back(&entry->first);
    difference->second = entry->second;
  }
  return difference->second;
}

const MaskTable::Groups& MaskTable::groups(MaskId mask, const LaneMap& map) {
  const auto [entry, fresh] = groups_.try_emplace({mask, map.lanes});
  Groups& found = entry->second;
  if (!fresh) return found;
  found.active.resize(map.groups);
  for (int thread = 0; thread < count_of(map.group); ++thread) {
    if ((*masks_[mask])[thread] == 0) continue;
    ++found.threads;
    if (!found.active[map.group[thread]]) ++found.count;
    found.active[map.group[thread]] = true;
  }
  return found;
}

}  // namespace fsim
