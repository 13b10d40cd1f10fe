// Finds the fetch and write tasks of a stage: the global accesses that can leave its thread loop as bursts.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "model/kernel.h"
#include "model/shapes.h"

namespace fsim {

struct Burst {
  // Loads or stores that together cover each thread's bytes, such as the fields of a struct; the first is the lowest.
  std::vector<ValueId> accesses;
  std::vector<std::int64_t> offsets;  // of each, from the first
  std::int64_t thread_bytes = 0;
  // If the kernel only copies the data to or from a shared array: that access, and the stores of a constant that stand
  // in for it where its guard fails.
  ValueId on_chip = kNone;
  std::vector<ValueId> fills;
};

struct Staging {
  std::vector<Burst> bursts;
  std::set<ValueId> early_loads;  // uniform loads that can be done once, before the thread loop
};

class StagingFinder {
 public:
  // Without `moves`, every global access stays in its thread loop.
  StagingFinder(const Kernel& kernel, const Shapes& shapes, const Dim3& block, bool moves);

  [[nodiscard]] Staging find(std::span<const Node> stage) const;
  // Whether a branch or a global address depends on the value.
  [[nodiscard]] bool steers(ValueId value) const { return steers_[value]; }

 private:
  friend class StageSurvey;

  const Kernel& kernel_;
  const Shapes& shapes_;
  bool moves_;
  int neighbour_dim_ = 0;  // along which consecutive threads lie
  std::vector<int> uses_;
  std::vector<bool> steers_;
};

}  // namespace fsim
