#include "cli/text_numbers.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"

namespace fsim {
namespace {

struct Line {
  int number;
  std::string_view text;
};

// Quotes are dropped, and keep a separator within its cell.
std::vector<std::string> cells_of(std::string_view line, std::string_view separators) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (!quoted && separators.find(letter) != std::string_view::npos) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  return cells;
}

bool has_number(std::string_view line) {
  return std::ranges::any_of(split(line, ','), [](const std::string& part) {
    return std::ranges::any_of(cells_of(part, "; \t|"),
                               [](const auto& word) { return parse_number(word).has_value(); });
  });
}

// Lines with no number in them may come first, as a title or column names. A comment needs a space after its `#`, or a
// spreadsheet's #N/A would be one.
std::vector<Line> data_lines(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = trim(line.substr(0, line.find("# ")));
    if (line.ends_with('#')) line = trim(line.substr(0, line.size() - 1));
    if (line.find_first_not_of(",;|\"") != std::string_view::npos && (!lines.empty() || has_number(line)))
      lines.push_back({number, line});
  }
  return lines;
}

// As in 1,200 or -12,000,000.5
bool may_group_thousands(std::string_view word) {
  const std::size_t first = word.find_first_not_of("+-");
  if (first == std::string_view::npos || word[first] == '0') return false;
  const std::vector<std::string> groups = split(word.substr(first, word.find('.') - first), ',');
  return groups.size() > 1 && groups[0].size() <= 3 &&
         std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) { return group.size() == 3; });
}

class TextReader {
 public:
  TextReader(const std::string& text, const std::string& file) : file_(file), lines_(data_lines(text)) {
    const auto has = [&](const char* part) {
      return std::ranges::any_of(lines_, [&](const Line& line) { return line.text.find(part) != std::string::npos; });
    };
    separator_ = has(";") ? ';' : has("|") ? '|' : has("\t") && !has(",\t") ? '\t' : ',';
    has_points_ = has(".");
  }

  std::vector<Number> run() {
    for (const Line& line : lines_) read(line);
    for (const auto& [line, width] : open_ends_) {
      if (width == full_width_) throw fault(line, "the last field is empty");
    }
    if (doubtful_ && !has_decimal_comma_ && separator_ != ';') throw Error(*doubtful_);
    return std::move(numbers_);
  }

 private:
  [[nodiscard]] Error fault(int line, const std::string& text) const {
    return {ExitCode::BadConfig, "bad-data", {file_, line}, text};
  }

  void read(const Line& line) {
    std::vector<std::string> cells = cells_of(line.text, {&separator_, 1});
    // A list may end each line with a separator, but a table's row that is as wide as the others lacks a value.
    if (trim(cells.back()).empty()) {
      open_ends_.emplace_back(line.number, cells.size());
    } else {
      full_width_ = std::max(full_width_, cells.size());
    }
    while (!cells.empty() && trim(cells.back()).empty()) cells.pop_back();
    for (const std::string& cell : cells) {
      // Tabs may be there to line up columns.
      if (trim(cell).empty() && separator_ != '\t') throw fault(line.number, "a field is empty");
      std::vector<std::string> words = cells_of(cell, " \t");
      std::erase(words, "");
      for (const std::string& word : words) numbers_.push_back(number_in(word, line.number));
      if (separator_ == '\t' || cells.size() == 1) continue;
      const bool like_decimals = separator_ == ',' && &cell != cells.data() && cell.size() > 1 && cell[0] == '0' &&
                                 cell.find_first_not_of("0123456789") == std::string::npos;
      if (words.size() > 1 || like_decimals) {
        throw fault(line.number, fmt::format("the field '{:.40}' may be part of a number with a decimal comma or "
                                             "grouped digits; write numbers as 1200.5, with one kind of separator",
                                             trim(cell)));
      }
    }
  }

  Number number_in(const std::string& word, int line) {
    std::string plain = word.starts_with("\u2212") ? "-" + word.substr(3) : word;
    const bool has_comma = plain.find(',') != std::string::npos;
    const bool grouped = has_comma && may_group_thousands(plain);
    if (grouped && has_points_ && separator_ != ';') {
      std::erase(plain, ',');
    } else if (has_comma && has_points_) {
      throw fault(line, fmt::format("'{:.40}' has a comma, and the file has points too, so either may be the decimal "
                                    "sign; write numbers as 1200.5",
                                    word));
    } else if (has_comma) {
      std::ranges::replace(plain, ',', '.');
      has_decimal_comma_ = has_decimal_comma_ || !grouped;
      if (grouped && !doubtful_)
        doubtful_ = fault(line, fmt::format("the comma of '{}' may be a decimal sign or group thousands; write "
                                            "numbers as 1200.5",
                                            word));
    }
    if (const auto number = parse_number(plain)) return *number;
    throw fault(line, fmt::format("'{:.40}' is not a number{}", word,
                                  line == lines_[0].number ? "; a title that has one needs '# ' before it" : ""));
  }

  const std::string& file_;
  std::vector<Line> lines_;
  char separator_;
  bool has_points_;
  bool has_decimal_comma_ = false;
  std::optional<Error> doubtful_;
  std::size_t full_width_ = 0;
  std::vector<std::pair<int, std::size_t>> open_ends_;  // lines that end in a separator, and their widths
  std::vector<Number> numbers_;
};

}  // namespace

std::vector<Number> parse_text_numbers(const std::string& text, const std::string& file) {
  return TextReader(text, file).run();
}

}  // namespace fsim
