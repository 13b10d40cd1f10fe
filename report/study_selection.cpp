#include "report/study_selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "report/study_words.h"

namespace fsim {
namespace {

// The less, the better.
auto rank(const Study& study, const StudyPoint& point) {
  return std::tuple{point.error.has_value(), !point.is_usable(), point.seconds, study.area(point), point.index};
}

std::vector<std::string> texts_of(const StudyPoint& point, const std::vector<std::string>& keys) {
  std::vector<std::string> texts;
  texts.reserve(keys.size());
  for (const std::string& key : keys) texts.push_back(value_of(point, key).text);
  return texts;
}

// Orders maps and lists by their text, with a factor of 4 before one of 16. Words are all alike to it.
std::string natural_order(const std::string& text) {
  constexpr std::size_t kDigits = 20;
  if (text.find_first_of("{[") != 0) return "";
  std::string padded;
  for (std::size_t place = 0; place < text.size();) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789", place), text.size()) - place;
    if (digits > 0 && digits < kDigits) padded.append(kDigits - digits, '0');
    padded += text.substr(place, std::max<std::size_t>(digits, 1));
    place += std::max<std::size_t>(digits, 1);
  }
  return padded;
}

}  // namespace

Points built_points(const Study& study) {
  Points points;
  for (const StudyPoint& point : study.points) {
    if (!point.error) points.push_back(&point);
  }
  std::ranges::sort(points, {}, [&](const StudyPoint* point) {
    return std::tuple{point->seconds, study.area(*point), point->index};
  });
  return points;
}

Points pareto_front(const Study& study) {
  Points points = built_points(study);
  std::erase_if(points, [](const StudyPoint* point) { return !point->pareto; });
  return points;
}

Points distinct_front(const Study& study) {
  Points points = pareto_front(study);
  const auto ties = std::ranges::unique(points, {}, &StudyPoint::seconds);
  points.erase(ties.begin(), ties.end());
  return points;
}

SettingValue value_of(const StudyPoint& point, const std::string& key) {
  const auto found = point.settings.find(key);
  return found == point.settings.end() ? SettingValue{"default"} : found->second;
}

std::vector<SettingValue> values_of(const Study& study, const std::string& key) {
  std::vector<SettingValue> values;
  std::set<std::string> seen;
  for (const StudyPoint& point : study.points) {
    const SettingValue value = value_of(point, key);
    if (seen.insert(value.text).second) values.push_back(value);
  }
  std::ranges::stable_sort(values, {}, [](const SettingValue& value) {
    return std::tuple{value.text != "default", !value.number, value.number.value_or(0), natural_order(value.text)};
  });
  return values;
}

std::vector<std::string> varying_keys(const Study& study) {
  std::vector<std::string> keys = study.keys;
  std::erase_if(keys, [&](const std::string& key) { return values_of(study, key).size() < 2; });
  return keys;
}

std::string find_key(const Study& study, const std::string& name) {
  std::string found;
  std::size_t most_values = 0;
  for (const std::string& key : varying_keys(study)) {
    if (key == "design." + name) return key;
    const bool sets_it =
        key.starts_with("design.") && (key.ends_with("." + name) || key.ends_with("." + name + ".factor"));
    if (!sets_it || values_of(study, key).size() <= most_values) continue;
    found = key;
    most_values = values_of(study, key).size();
  }
  return found;
}

Slice slice_by(const Study& study, const std::vector<std::string>& keys) {
  std::vector<std::string> others = varying_keys(study);
  std::erase_if(others, [&](const std::string& key) { return std::ranges::find(keys, key) != keys.end(); });
  if (study.points.empty()) return {};
  const auto by_rank = [&](const StudyPoint& point) { return rank(study, point); };
  const StudyPoint& fastest = *std::ranges::min_element(study.points, {}, by_rank);
  const std::vector<std::string> held_values = texts_of(fastest, others);
  Slice best;
  Slice held;
  for (const StudyPoint& point : study.points) {
    const auto offer = [&](Slice& slice) {
      const StudyPoint*& known = slice.points[texts_of(point, keys)];
      if (known == nullptr || by_rank(point) < by_rank(*known)) known = &point;
    };
    offer(best);
    if (texts_of(point, others) == held_values) offer(held);
  }
  if (others.empty()) return best;

  std::vector<std::string> names;
  std::vector<std::string> settings;
  for (const std::string& key : others) {
    names.push_back(key_label(study, key));
    settings.push_back(names.back() + " " + value_label(value_of(fastest, key)));
  }
  held.note = fmt::format("Held fixed, as in the fastest design{}: {}.",
                          fastest.is_usable() && fastest.fits ? " that fits" : "", listed(settings));
  best.note = fmt::format("Each is the best over {}: the fastest that fits, or else the fastest.", listed(names));
  return held.points.size() == best.points.size() ? held : best;
}

}  // namespace fsim
