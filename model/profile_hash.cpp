#include "model/profile_hash.h"

namespace fsim {
namespace {

class Hasher {
 public:
  template <typename... Parts>
  void put(const Parts&... parts) {
    (add(parts), ...);
  }

  std::uint64_t hash = 0;

 private:
  void add(std::int64_t number) { hash = hash_combine(hash, number); }
  void add(const Series& series) { hash = series.hash(hash); }
  template <std::ranges::sized_range Range>
  void add(const Range& range) {
    add(std::ssize(range));
    for (const auto& part : range) add(part);
  }
  void add(const Copies& copies) { put(copies.count, copies.bytes); }
  void add(const SiteRecord& site) { put(site.outcomes, site.bases); }
  void add(const BlockRecord& record) { put(record.sites); }
  void add(const KernelVariant& variant) { put(variant.symbol, variant.groups); }
  void add(const LaunchGroup& group) {
    const Profile& profile = group.profile;
    put(group.launches, profile.launch.grid, profile.launch.block, profile.launch.shared_bytes, profile.array_bytes,
        profile.masks, profile.patterns, profile.records, profile.record_of, profile.origins);
  }
};

}  // namespace

std::uint64_t hash_of(const ProgramProfile& program) {
  Hasher hasher;
  hasher.put(program.variants, program.traffic.to_device, program.traffic.from_device, program.traffic.within_device,
             program.device_bytes);
  return hasher.hash;
}

}  // namespace fsim
