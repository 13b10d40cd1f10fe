#include "frontend/launch_sampler.h"

#include <algorithm>
#include <cmath>

namespace fsim {
namespace {

constexpr int kGroupsBeforeSampling = 128;
// A group stands for at most this share of the launches so far, so that the sample follows a program that changes.
constexpr std::int64_t kLeastGroupsInSample = 32;

std::uint64_t hash_of(const Executed& executed) {
  std::uint64_t hash = executed.profile.record_of.hash(hash_combine(executed.entries, executed.branch_takers));
  for (const Series& origins : executed.profile.origins) hash = origins.hash(hash);
  for (const Pattern& pattern : executed.profile.patterns) hash = hash_combine(hash, pattern.back());
  return hash;
}

bool same_work(const Profile& a, const Profile& b) {
  return a.launch.grid == b.launch.grid && a.record_of == b.record_of && a.origins == b.origins && a.masks == b.masks &&
         a.patterns == b.patterns &&
         std::ranges::equal(a.records, b.records, {}, &BlockRecord::sites, &BlockRecord::sites);
}

std::int64_t step_of(std::int64_t amount) {
  return std::llround(std::log1p(static_cast<double>(amount)) / std::log(1.01));
}

}  // namespace

int LaunchSampler::add(Executed executed, bool crowded, KernelVariant& variant) {
  ++launches_;
  const std::uint64_t hash = hash_of(executed);
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    LaunchGroup& group = variant.groups[entry->second];
    if (!same_work(group.profile, executed.profile)) continue;
    ++group.launches;
    return entry->second;
  }
  Open& open = by_size_[{step_of(volume(executed.profile.launch.grid)), step_of(executed.entries),
                         step_of(executed.branch_takers)}];
  const bool samples = count_of(variant.groups) >= kGroupsBeforeSampling && open.room > 0;
  if (!exact_ && open.group != kNone && (samples || crowded)) {
    --open.room;
    ++variant.groups[open.group].launches;
    variant.sampled = true;
    return open.group;
  }
  open = {count_of(variant.groups), launches_ / kLeastGroupsInSample};
  by_hash_.emplace(hash, open.group);
  variant.groups.push_back({std::move(executed.profile)});
  return open.group;
}

}  // namespace fsim
