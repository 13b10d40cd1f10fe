// YAML as a tree in which every entry knows where it was written, with checked conversions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

// Wide enough for every 64-bit integer and every double.
using Number = long double;
std::optional<Number> parse_number(std::string_view text);

struct Entry {
  enum class Kind : std::uint8_t { Empty, Scalar, List, Map };
  Kind kind = Kind::Empty;
  std::string key;
  std::string path;  // dotted, from the root
  std::string text;
  std::vector<Entry> items;
  Location where;
  std::filesystem::path folder;  // that its file names start from

  // Whether --set or a study's point gave it, and not a file.
  [[nodiscard]] bool is_override() const { return where.line == 0 && where.file.starts_with("--set "); }

  // Null if the key is absent. This entry must be a map, or empty.
  [[nodiscard]] const Entry* find(const std::string& name) const;
  // An empty entry if the key is absent.
  [[nodiscard]] const Entry& operator[](const std::string& name) const;
  [[nodiscard]] Entry scalar_or(const std::string& name, const std::string& fallback) const {
    return find(name) != nullptr ? *find(name) : Entry{.kind = Kind::Scalar, .text = fallback};
  }
  [[nodiscard]] const Entry& required(const std::string& name) const;
  [[nodiscard]] const std::vector<Entry>& members() const;
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<Entry> as_list() const;
  // Fails on any key but these, which are separated by spaces.
  void allow_only(std::string_view keys) const;

  [[nodiscard]] const std::string& word() const;
  [[nodiscard]] Number number() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] int small_integer(int least, int most) const { return static_cast<int>(integer(least, most)); }
  [[nodiscard]] bool flag() const;
  // The index of the word among `choices`, which are separated by spaces. Letter case does not count.
  [[nodiscard]] int choice(std::string_view choices) const;
  [[nodiscard]] std::filesystem::path file() const { return folder / word(); }

  // "<path> must be <wanted>, but is ..."
  [[nodiscard]] Error must_be(const std::string& wanted) const;
  [[nodiscard]] Error error(const std::string& message) const;
};

Entry load_yaml(const std::filesystem::path& path, const Location& wanted_at);
// Applies `KEY=VALUE`, with a dotted key and a YAML value.
void apply_override(Entry& root, const std::string& assignment, const std::filesystem::path& folder = {});
// In the style of {key: [1, 2]}.
std::string to_yaml_line(const Entry& entry);
std::string to_json_text(const Entry& entry);

}  // namespace fsim
