// Builds the Profile from what the running blocks report.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "frontend/executable.h"
#include "model/profile.h"

namespace fsim {

// The origins of a global access in consecutive blocks.
struct OriginRun {
  SiteId site = kNone;
  std::uint64_t first = 0;
  std::uint64_t stride = 0;
};

class Recorder {
 public:
  // Past `budget_bytes`, spread evenly over the `blocks`, it keeps only a sample of them.
  Recorder(const Kernel& kernel, Profile& profile, const std::vector<Buffer>& buffers, double blocks,
           double budget_bytes);

  void begin_block();
  void end_block();
  // Forgets the running block.
  void drop_block();
  // Adds blocks that share a record without running. `origins` has the global accesses that they reach, by site.
  void repeat(int record, std::int64_t blocks, const std::vector<OriginRun>& origins);
  // Whether the next block will be recorded, and not stand under the record before it.
  [[nodiscard]] bool has_room() const;
  [[nodiscard]] int last_record() const { return record_; }
  // By site: of the global accesses that the running block has reached.
  [[nodiscard]] std::vector<std::optional<std::int64_t>> origins() const;

  void outcome(SiteId site, std::int64_t which) {
    if (recording_) sites_[site].record.outcomes.push(which);
  }
  void mask(SiteId site, const std::uint8_t* threads);
  void affine_access(SiteId site, std::int64_t base, const Dim3& strides) {
    if (!recording_) return;
    Site& state = sites_[site];
    // Element by element, since comparing the arrays whole calls memcmp, and this runs for nearly every access.
    const bool same =
        state.strides[0] == strides[0] && state.strides[1] == strides[1] && state.strides[2] == strides[2];
    if (state.last == kNone || !same) choose_affine_pattern(state, strides);
    add_access(state, base);
  }
  // `active` may be null, for all threads.
  void varying_access(SiteId site, const std::int64_t* offsets, const std::uint8_t* active);

  // Of the Profile and the running block together.
  [[nodiscard]] std::int64_t bytes() const;

 private:
  struct Site {
    SiteRecord record;
    bool global = false;
    std::int64_t before = 0;  // as in its Buffer
    std::int64_t origin = 0;
    int last = kNone;  // the mask or the pattern that it had last
    Dim3 strides{};
  };
  using Index = std::unordered_multimap<std::uint64_t, int>;

  void choose_affine_pattern(Site& site, const Dim3& strides);
  static void add_access(Site& site, std::int64_t base) {
    if (site.global && site.record.bases.size() == 0) site.origin = base;
    site.record.outcomes.push(site.last);
    site.record.bases.push(static_cast<std::int64_t>(static_cast<std::uint64_t>(base) - site.origin));
  }
  template <typename Vector>
  int intern(const Vector& vector, std::vector<Vector>& known, Index& index);
  int intern_record();

  Profile& profile_;
  double blocks_;
  double budget_bytes_;
  std::vector<Site> sites_;
  Mask mask_;
  Pattern pattern_;
  Index mask_index_;
  Index pattern_index_;
  Index record_index_;
  std::map<Dim3, int> affine_patterns_;
  std::int64_t stored_bytes_ = 0;
  int record_ = kNone;
  bool recording_ = true;
};

}  // namespace fsim
