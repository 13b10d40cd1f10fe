// Accesses to one memory, filed by offset, so that an unrolled loop need not compare each with all the others.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include "model/linear.h"

namespace fsim {

// An offset, and the bytes that are accessed there.
using Extent = std::pair<Linear, int>;

// All entries but those that are a constant distance from the extent and too far to touch it. None is wider than
// `widest` bytes.
template <typename Value>
auto nearby(std::map<Extent, Value>& all, const Extent& extent, int widest) {
  using Ends = std::numeric_limits<std::int64_t>;
  const auto from = [&](std::int64_t constant) { return all.lower_bound({{extent.first.terms, constant}, 0}); };
  const std::int64_t own = std::clamp(extent.first.constant, Ends::min() + widest, Ends::max() - extent.second);
  std::vector<decltype(all.begin())> found;
  for (auto [entry, end] : {std::pair{all.begin(), from(Ends::min())},
                            {from(own - widest), from(own + extent.second)},
                            {from(Ends::max()), all.end()}}) {
    for (; entry != end; ++entry) found.push_back(entry);
  }
  return found;
}

}  // namespace fsim
