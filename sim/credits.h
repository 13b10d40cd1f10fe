// A limit on the requests in flight.
#pragma once

#include <utility>
#include <vector>

#include "sim/picoseconds.h"

namespace fsim {

// Credits are taken in turn, and given back in the same order.
class Credits {
 public:
  void reset(int count) {
    returned_.assign(count, 0);
    count_ = count;
    next_ = oldest_ = 0;
  }
  // kUnanswered if all are out.
  [[nodiscard]] Picoseconds next_free() const { return returned_[next_]; }
  void take() { returned_[advance(next_)] = kUnanswered; }
  void give_back(Picoseconds time) { returned_[advance(oldest_)] = time; }

 private:
  int advance(int& index) const { return std::exchange(index, index + 1 == count_ ? 0 : index + 1); }

  std::vector<Picoseconds> returned_;
  int count_ = 0;
  int next_ = 0;
  int oldest_ = 0;
};

}  // namespace fsim
