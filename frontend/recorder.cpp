#include "frontend/recorder.h"

#include <algorithm>
#include <string_view>

namespace fsim {
namespace {

void push_run(Series& series, std::uint64_t first, std::uint64_t stride, std::int64_t count) {
  // Whatever came before, the last run has this stride after three values.
  const std::int64_t singly = std::min<std::int64_t>(count, 3);
  for (std::int64_t index = 0; index < singly; ++index)
    series.push(static_cast<std::int64_t>(first + (stride * index)));
  series.extend(count - singly);
}

}  // namespace

Recorder::Recorder(const Kernel& kernel, Profile& profile, const std::vector<Buffer>& buffers, double blocks,
                   double budget_bytes)
    : profile_(profile),
      blocks_(blocks),
      budget_bytes_(budget_bytes),
      sites_(kernel.sites),
      mask_(volume(profile.launch.block)),
      pattern_(mask_.size()) {
  profile.origins.resize(kernel.sites);
  for (const Op& op : kernel.ops) {
    if (op.site == kNone) continue;
    sites_[op.site].global = kernel.arrays[op.array].space == Space::Global;
    sites_[op.site].before = buffers[op.array].before;
  }
}

bool Recorder::has_room() const {
  const double progress = static_cast<double>(profile_.record_of.size()) / blocks_;
  return static_cast<double>(stored_bytes_) <= budget_bytes_ * (0.25 + (0.75 * progress));
}

void Recorder::begin_block() {
  recording_ = has_room();
  profile_.sampled = profile_.sampled || !recording_;
}

void Recorder::end_block() {
  if (recording_) record_ = intern_record();
  ++profile_.records[record_].blocks;
  profile_.record_of.push(record_);
  for (int site = 0; site < count_of(sites_); ++site) {
    if (sites_[site].global) profile_.origins[site].push(sites_[site].origin + sites_[site].before);
  }
  drop_block();
}

void Recorder::drop_block() {
  for (Site& site : sites_) {
    site.record.outcomes.clear();
    site.record.bases.clear();
  }
}

void Recorder::repeat(int record, std::int64_t blocks, const std::vector<OriginRun>& origins) {
  record_ = record;
  profile_.records[record].blocks += blocks;
  push_run(profile_.record_of, record, 0, blocks);
  auto reached = origins.begin();
  for (SiteId site = 0; site < count_of(sites_); ++site) {
    Site& state = sites_[site];
    if (!state.global) continue;
    const OriginRun run = reached != origins.end() && reached->site == site
                              ? *reached++
                              : OriginRun{site, static_cast<std::uint64_t>(state.origin), 0};
    push_run(profile_.origins[site], run.first + state.before, run.stride, blocks);
    state.origin = static_cast<std::int64_t>(run.first + (run.stride * (blocks - 1)));
  }
}

std::vector<std::optional<std::int64_t>> Recorder::origins() const {
  std::vector<std::optional<std::int64_t>> found;
  found.reserve(sites_.size());
  for (const Site& site : sites_)
    found.push_back(site.global && site.record.bases.size() > 0 ? std::optional(site.origin) : std::nullopt);
  return found;
}

int Recorder::intern_record() {
  std::uint64_t hash = 0;
  for (const Site& site : sites_) hash = site.record.bases.hash(site.record.outcomes.hash(hash));
  for (auto [entry, end] = record_index_.equal_range(hash); entry != end; ++entry) {
    if (std::ranges::equal(profile_.records[entry->second].sites, sites_, {}, {}, &Site::record)) return entry->second;
  }
  BlockRecord& record = profile_.records.emplace_back();
  record.sites.reserve(sites_.size());
  for (const Site& site : sites_) {
    record.sites.push_back(site.record);
    stored_bytes_ += site.record.outcomes.bytes() + site.record.bases.bytes() + std::int64_t{sizeof(SiteRecord)};
  }
  return record_index_.emplace(hash, count_of(profile_.records) - 1)->second;
}

template <typename Vector>
int Recorder::intern(const Vector& vector, std::vector<Vector>& known, Index& index) {
  const std::string_view bytes(reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(vector[0]));
  const std::uint64_t hash = std::hash<std::string_view>{}(bytes);
  for (auto [entry, end] = index.equal_range(hash); entry != end; ++entry) {
    if (known[entry->second] == vector) return entry->second;
  }
  known.push_back(vector);
  stored_bytes_ += std::ssize(bytes) + std::int64_t{sizeof(Vector) + sizeof(Index::value_type)};
  return index.emplace(hash, count_of(known) - 1)->second;
}

void Recorder::mask(SiteId site, const std::uint8_t* threads) {
  if (!recording_) return;
  int& last = sites_[site].last;
  if (last == kNone || !std::equal(threads, threads + mask_.size(), profile_.masks[last].begin())) {
    std::copy_n(threads, mask_.size(), mask_.begin());
    last = intern(mask_, profile_.masks, mask_index_);
  }
  outcome(site, SiteRecord::kFirstMask + last);
}

void Recorder::choose_affine_pattern(Site& site, const Dim3& strides) {
  const auto [entry, fresh] = affine_patterns_.try_emplace(strides);
  if (fresh) {
    const Dim3& block = profile_.launch.block;
    for (std::uint64_t thread = 0; thread < pattern_.size(); ++thread) {
      const std::uint64_t row = thread / block[0];
      pattern_[thread] = static_cast<std::int64_t>((thread % block[0] * strides[0]) + (row % block[1] * strides[1]) +
                                                   (row / block[1] * strides[2]));
    }
    entry->second = intern(pattern_, profile_.patterns, pattern_index_);
  }
  site.strides = strides;
  site.last = entry->second;
}

void Recorder::varying_access(SiteId site, const std::int64_t* offsets, const std::uint8_t* active) {
  if (!recording_) return;
  const std::size_t threads = pattern_.size();
  const auto base =
      static_cast<std::uint64_t>(offsets[active == nullptr ? 0 : std::find(active, active + threads, 1) - active]);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    const auto relative = static_cast<std::int64_t>(offsets[thread] - base);
    pattern_[thread] = active == nullptr || active[thread] != 0 ? relative : 0;
  }
  Site& state = sites_[site];
  if (state.last == kNone || profile_.patterns[state.last] != pattern_) {
    state.last = intern(pattern_, profile_.patterns, pattern_index_);
  }
  add_access(state, static_cast<std::int64_t>(base));
}

std::int64_t Recorder::bytes() const {
  std::int64_t total = stored_bytes_ + profile_.record_of.bytes();
  for (const Series& origins : profile_.origins) total += origins.bytes();
  for (const Site& site : sites_) total += site.record.outcomes.bytes() + site.record.bases.bytes();
  return total;
}

}  // namespace fsim
