// Runs single blocks on the side, with no effect on the Profile or the warnings, to find out whether they are alike.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "frontend/runtime.h"

namespace fsim {

struct Probe {
  int record = kNone;  // kNone if the block proves nothing: it failed, or a value wrapped
  int decisions = kNone;
  std::vector<std::optional<std::int64_t>> origins;  // by site: of the global accesses that the block reached

  [[nodiscard]] bool agrees_with(const Probe& other) const {
    return record != kNone && record == other.record && decisions == other.decisions;
  }
};

class BlockProber {
 public:
  // `code` must write no memory. All that is passed must outlive this.
  BlockProber(const Kernel& kernel, const Launch& launch, const Binding& binding, const CompiledCode& code,
              int mask_depths, const Execution& execution);

  // Runs the block, unless it has done so before. Throws only if the time is up.
  const Probe& probe(const Dim3& block);
  // Whether probing has cost so much time or memory that the remaining blocks had better just run.
  [[nodiscard]] bool exhausted() const;

 private:
  Probe run(const Dim3& block);
  int intern(Witness witness);

  const Kernel& kernel_;
  const Binding& binding_;
  const CompiledCode& code_;
  int mask_depths_;
  const Execution& execution_;
  Profile profile_;
  Recorder recorder_;
  std::map<Dim3, Probe> probes_;
  std::vector<std::vector<Series>> decisions_;
  std::unordered_multimap<std::uint64_t, int> decisions_index_;
  std::int64_t bytes_ = 0;
};

}  // namespace fsim
