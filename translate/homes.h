// Which values the printed code needs, and where each thread keeps those that outlive their segment.
#pragma once

#include <set>
#include <vector>

#include "translate/plan.h"

namespace fsim::translation {

// An array with a word for each thread. Values share one if they flow into each other and are never wanted together,
// which makes the assignments between them needless.
struct Home {
  ValueId first = kNone;
  bool of_lanes = false;  // it is used within one trip of one thread loop, so a word for each lane is enough
  bool is_plain = false;  // it holds one value, which one operation gives
  // Giving all threads the same value takes no thread loop: a flag says that it stands for the array's words.
  std::set<ValueId> common_values;
  bool has_formula = false;  // its one such value is a function of the thread's index
};

struct Homes {
  std::vector<bool> live;     // by value
  std::vector<bool> crosses;  // by value: it is used outside the segment that computes it
  std::vector<int> uses;      // by value: the most in one segment or transfer
  std::vector<int> home_of;   // by value, or kNone
  std::vector<Home> all;
  std::set<std::pair<const Part*, ValueId>> common;  // the assignments, by their target, that set such a flag
};

Homes find_homes(const Plan& plan);

// Whether a transfer works the value out by itself, though a thread loop would keep it.
bool is_recomputed_by_transfers(const Plan& plan, ValueId value);

}  // namespace fsim::translation
