// How a study's figures and tables write keys, values, designs and numbers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/study_folder.h"

namespace fsim {

// design.loops.dot.unroll → dot.unroll, unless the study has another key that would read the same.
std::string key_label(const Study& study, const std::string& key);
// {"type": "cyclic", "factor": 4, "dim": 2} → cyclic 4 dim 2
std::string value_label(const SettingValue& value);
// "cores 4, unroll 8", of those keys that the point sets.
std::string settings_label(const Study& study, const StudyPoint& point, const std::vector<std::string>& keys);
// "#12"
std::string design_label(const StudyPoint& point);

// "a, b and c"
std::string listed(const std::vector<std::string>& items);
// In characters, not bytes.
int length_of(std::string_view text);
// Its middle gives way, since names that are alike differ at one end or the other.
std::string shortened(const std::string& text, int most_characters);

// With no exponent, and with at least three significant digits: 0.0123, 1.20, 1,234.
std::string three_digits(double value);

struct TimeUnit {
  const char* name;
  double per_second;
};
// One for the whole study, in which its fastest design takes at least a tenth.
TimeUnit time_unit(const Study& study);

// The sentence that every caption of an unfinished study ends with; empty for a finished one.
std::string unfinished_note(const Study& study);

}  // namespace fsim
