// The bound that cycles of dependences put on a pipeline's II.
#pragma once

#include <vector>

#include "model/schedule.h"

namespace fsim {

struct Recurrence {
  int ii = 0;  // counts latencies only: chained delays may need more
  std::vector<int> operations;
};

Recurrence tightest_recurrence(const Problem& problem);

}  // namespace fsim
