// Picks out of a study the keys and the points that a figure or a table shows.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/study_folder.h"

namespace fsim {

using Points = std::vector<const StudyPoint*>;

// Both have the fastest first, and of equals the smallest.
Points built_points(const Study& study);
Points pareto_front(const Study& study);
// The front, less each design that only equals the one before it.
Points distinct_front(const Study& study);

// "default" where the point does not set the key.
SettingValue value_of(const StudyPoint& point, const std::string& key);
// The default, then numbers in order, then words as they first appear, then maps and lists in order.
std::vector<SettingValue> values_of(const Study& study, const std::string& key);
// Those with more than one value.
std::vector<std::string> varying_keys(const Study& study);
// A varying key that sets `name`: the design's own, or else that of a kernel, a loop or an array. Empty if none does.
std::string find_key(const Study& study, const std::string& name);

// One point for each combination of some keys' values.
struct Slice {
  std::map<std::vector<std::string>, const StudyPoint*> points;  // by the texts of those values
  std::string note;                                              // what became of the other keys; empty if none varies
};

// The other keys are held at the values of the fastest design that fits. Where that would leave gaps, as after a
// search, each combination gets its best point instead.
Slice slice_by(const Study& study, const std::vector<std::string>& keys);

}  // namespace fsim
