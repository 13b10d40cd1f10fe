// A limit on the requests in flight.
#pragma once

#include <vector>

#include "sim/picoseconds.h"

namespace fsim {

// Each request takes the credit that was taken longest ago.
class Credits {
 public:
  void reset(int count) {
    returned_.assign(count, 0);
    next_ = 0;
  }
  [[nodiscard]] Picoseconds next_free() const { return returned_[next_]; }
  void take_until(Picoseconds time) {
    returned_[next_] = time;
    if (++next_ == returned_.size()) next_ = 0;
  }

 private:
  std::vector<Picoseconds> returned_;
  std::size_t next_ = 0;
};

}  // namespace fsim
