// What the blocks of one launch do as software: their cycles, and their accesses in the order in which a core makes
// them.
#pragma once

#include <vector>

#include "model/masks.h"
#include "model/soft_code.h"

namespace fsim {

struct SoftWork {
  Cycles cycles = 0;          // outside the cache
  std::int64_t accesses = 0;  // of one word, through the cache
};

struct SoftTrace {
  struct Access {
    Cycles before = 0;        // since the last one ended
    std::int64_t offset = 0;  // from the block's origin for the site
    SiteId site = kNone;
    bool writes = false;
  };
  std::vector<Access> accesses;
  Cycles after = 0;
};

class SoftLaunch {
 public:
  // Both must outlive it.
  SoftLaunch(const SoftCode& code, const Profile& profile, const Limits& limits);

  [[nodiscard]] const SoftCode& code() const { return code_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] std::int64_t blocks() const { return profile_.record_of.size(); }
  [[nodiscard]] const SoftWork& total() const { return total_; }
  [[nodiscard]] const SoftWork& of_record(std::int64_t record) const { return work_[record]; }

  // It may end after `most_accesses`.
  SoftTrace trace(std::int64_t record, std::int64_t most_accesses, const Limits& limits);

 private:
  const SoftCode& code_;
  const Profile& profile_;
  MaskTable masks_;
  std::vector<int> threads_;  // by mask
  std::vector<SoftWork> work_;
  SoftWork total_;
};

}  // namespace fsim
