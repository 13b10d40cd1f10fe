// Intel's burst-coalesced load-store units. Accesses that are known to be neighbours share one wide unit, and each unit
// gathers those of its successive requests that turn out to be neighbours into a burst.
#pragma once

#include <cstdint>

#include "model/hardware.h"
#include "model/target.h"

namespace fsim {

// Gives every off-chip access its `request_bytes`, and every port its units.
void build_load_store_units(Hardware& hardware, const Design& design, const Tool& tool);

// The burst that a unit is putting together.
class Gathering {
 public:
  Gathering(const Port& port, bool writes, std::int64_t offset, int bytes);

  // Whether the burst can take in these bytes too, in which case it does. Lanes make their request together, so that
  // of a further lane `is_new` no more.
  bool take(std::int64_t offset, int bytes, bool is_new = true);

  [[nodiscard]] std::int64_t start() const { return start_; }
  [[nodiscard]] int bytes() const { return static_cast<int>(end_ - start_); }
  [[nodiscard]] int requests() const { return requests_; }

 private:
  const Port* port_;
  std::int64_t most_bytes_;
  std::int64_t start_;
  std::int64_t end_;
  int requests_ = 1;
};

}  // namespace fsim
