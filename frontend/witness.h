// What a block decided about values that are linear in its index; model/linearity.h says what that proves.
#pragma once

#include <cstdint>
#include <vector>

#include "model/kernel.h"
#include "model/series.h"

namespace fsim {

struct Witness {
  static constexpr std::int64_t kMostBytes = std::int64_t{16} << 20U;

  std::vector<Series> decisions;  // by operation; for an access, on which side of its array's bounds it fell
  std::int64_t bytes = 0;
  bool sound = true;  // no value wrapped, and no decision is missing

  void add(ValueId op, std::int64_t decision) {
    if (!sound) return;
    Series& series = decisions[op];
    bytes -= series.bytes();
    series.push(decision);
    bytes += series.bytes();
    sound = bytes <= kMostBytes;
  }
};

}  // namespace fsim
