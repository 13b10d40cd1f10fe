#include "model/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace fsim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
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

std::string suggest(std::string_view name, std::vector<std::string> valid) {
  if (valid.empty()) return "; there are none";
  const auto distance = [&](const std::string& other) { return edit_distance(lower_case(name), lower_case(other)); };
  std::ranges::sort(valid);
  valid.erase(std::unique(valid.begin(), valid.end()), valid.end());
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
