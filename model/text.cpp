#include "model/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace fsim {
namespace {

// Two neighbours that are swapped count as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggest(std::string_view name, std::vector<std::string> valid) {
  if (valid.empty()) return "; there are none";
  const auto distance = [&](const std::string& other) { return edit_distance(lower_case(name), lower_case(other)); };
  std::ranges::sort(valid);
  valid.erase(std::ranges::unique(valid).begin(), valid.end());
  std::ranges::stable_sort(valid, {}, distance);
  if (distance(valid.front()) <= std::min<std::size_t>(2, name.size() / 2)) {
    return fmt::format("; did you mean '{}'?", valid.front());
  }
  constexpr std::size_t kMostShown = 8;
  const bool cut = valid.size() > kMostShown;
  if (cut) valid.resize(kMostShown);
  return fmt::format("; {}: {}", cut ? "the nearest are" : "there are", fmt::join(valid, ", "));
}

}  // namespace fsim
