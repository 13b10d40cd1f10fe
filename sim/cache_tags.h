// Which lines a write-back cache holds. It is set-associative, and evicts the least recently used.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace fsim {

class CacheTags {
 public:
  struct Outcome {
    bool hit = false;
    std::optional<std::uint64_t> written_back;  // the dirty line that had to go
  };

  // Both are powers of two.
  CacheTags(std::int64_t lines, std::int64_t ways) : entries_(lines), ways_(ways), last_set_((lines / ways) - 1) {}

  [[nodiscard]] std::uint64_t set_of(std::uint64_t line) const { return line & last_set_; }

  Outcome access(std::uint64_t line, bool writes) {
    const auto set = entries_.begin() + (static_cast<std::int64_t>(set_of(line)) * ways_);
    const auto way = std::find_if(set, set + ways_ - 1, [&](const Entry& entry) { return entry.line == line; });
    const Entry old = *way;
    const bool hit = old.line == line;
    std::move_backward(set, way, way + 1);
    *set = {line, writes || (hit && old.dirty)};
    return {hit, !hit && old.dirty ? std::optional(old.line) : std::nullopt};
  }

  // In the order of their addresses.
  [[nodiscard]] std::vector<std::uint64_t> dirty_lines() const {
    std::vector<std::uint64_t> lines;
    for (const Entry& entry : entries_) {
      if (entry.dirty) lines.push_back(entry.line);
    }
    std::ranges::sort(lines);
    return lines;
  }

 private:
  struct Entry {
    std::uint64_t line = ~std::uint64_t{0};
    bool dirty = false;
  };

  std::vector<Entry> entries_;  // set by set, the most recently used first
  std::int64_t ways_;
  std::uint64_t last_set_;
};

}  // namespace fsim
