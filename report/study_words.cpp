#include "report/study_words.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <span>

#include "report/table.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

std::string without_section(std::string key) {
  for (const std::string_view section : {"codesign.", "design.", "kernels.", "loops.", "arrays."}) {
    if (key.starts_with(section)) key.erase(0, section.size());
  }
  return key;
}

std::string in_words(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_primitive() || value.empty()) return value.dump();
  std::vector<std::string> parts;
  if (value.is_array()) {
    for (const Json& item : value) parts.push_back(in_words(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  // A partition's type and factor need no names.
  const bool is_partition = value.contains("type");
  for (const char* key : {"type", "factor"}) {
    if (is_partition && value.contains(key)) parts.push_back(in_words(value[key]));
  }
  for (const auto& item : value.items()) {
    if (!is_partition || (item.key() != "type" && item.key() != "factor"))
      parts.push_back(item.key() + " " + in_words(item.value()));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::string key_label(const Study& study, const std::string& key) {
  const std::string label = without_section(key);
  return std::ranges::count(study.keys, label, without_section) > 1 ? key : label;
}

std::string value_label(const SettingValue& value) {
  // A string that only looks like JSON has not had its depth checked.
  constexpr std::size_t kLongestParsed = 1000;
  if (value.text.find_first_of("{[") != 0 || value.text.size() > kLongestParsed) return value.text;
  const Json json = Json::parse(value.text, nullptr, false);
  return json.is_discarded() ? value.text : in_words(json);
}

std::string settings_label(const Study& study, const StudyPoint& point, const std::vector<std::string>& keys) {
  std::vector<std::string> parts;
  for (const std::string& key : keys) {
    if (point.settings.contains(key))
      parts.push_back(key_label(study, key) + " " + value_label(point.settings.at(key)));
  }
  return parts.empty() ? "defaults" : fmt::to_string(fmt::join(parts, ", "));
}

std::string design_label(const StudyPoint& point) { return fmt::format("#{}", point.index); }

std::string listed(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(std::span(items).first(items.size() - 1), ", "), items.back());
}

int length_of(std::string_view text) { return static_cast<int>(std::ranges::count_if(text, starts_character)); }

std::string shortened(const std::string& text, int most_characters) {
  if (length_of(text) <= most_characters) return text;
  std::vector<std::size_t> starts;
  for (std::size_t place = 0; place < text.size(); ++place) {
    if (starts_character(text[place])) starts.push_back(place);
  }
  const int tail = std::max((most_characters - 1) / 2, 1);
  return text.substr(0, starts[std::max(most_characters - 1 - tail, 0)]) + "…" +
         text.substr(starts[starts.size() - tail]);
}

std::string three_digits(double value) {
  constexpr double kLargestWhole = 1e18;
  if (!std::isfinite(value) || value >= kLargestWhole) return fmt::format("{:.3g}", value);
  if (value >= 99.95 || value <= 0) return with_commas(std::llround(value));
  // 9.996 rounds to 10.0, which has a decimal less.
  return fmt::format("{:.{}f}", value, 2 - static_cast<int>(std::floor(std::log10(value / 0.9995))));
}

TimeUnit time_unit(const Study& study) {
  double least = 1;
  for (const StudyPoint& point : study.points) {
    if (!point.error && point.seconds > 0) least = std::min(least, point.seconds);
  }
  if (least >= 0.1) return {"s", 1};
  return least >= 1e-4 ? TimeUnit{"ms", 1e3} : TimeUnit{"µs", 1e6};
}

std::string unfinished_note(const Study& study) {
  if (study.is_finished()) return "";
  return fmt::format("The study is unfinished: it has {} of its {} points.", with_commas(std::ssize(study.points)),
                     with_commas(study.planned));
}

}  // namespace fsim
