#include "cli/text_numbers.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"

namespace fsim {
namespace {

struct Line {
  int number;
  std::string_view text;
  bool ends_in_tab;
};

struct Lines {
  std::string_view heading;  // the last line before the numbers
  std::vector<Line> data;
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
Lines lines_of(std::string_view text) {
  Lines lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const bool ends_in_tab = line.ends_with('\t') || line.ends_with("\t\r");
    line = trim(line.substr(0, line.find("# ")));
    if (line.ends_with('#')) line = trim(line.substr(0, line.size() - 1));
    if (line.find_first_not_of(",;|\"") == std::string_view::npos) continue;
    if (lines.data.empty() && !has_number(line)) {
      lines.heading = line;
    } else {
      lines.data.push_back({number, line, ends_in_tab});
    }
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

// As in 12 or -1,25 or 1,5e-3
bool may_be_one_number(const Line& line) {
  const std::size_t comma = line.text.find(',');
  if (comma == std::string_view::npos) return parse_number(std::string(line.text)).has_value();
  const std::string_view rest = line.text.substr(comma + 1);
  std::string whole(line.text.substr(0, comma));
  if (whole.starts_with("\u2212")) whole.replace(0, 3, "-");
  return !rest.empty() && parse_number(whole + "." + std::string(rest)).has_value();
}

class TextReader {
 public:
  TextReader(Lines lines, const std::string& file, const Wanted& wanted)
      : file_(file), wanted_(wanted), heading_(lines.heading), lines_(std::move(lines.data)) {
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
    if (!lines_.empty() && std::ssize(numbers_) != wanted_.values) {
      check_single_column();
      check_last_column();
    }
    return std::move(numbers_);
  }

 private:
  [[nodiscard]] Error fault(int line, const std::string& text) const {
    return {ExitCode::BadConfig, "bad-data", {file_, line}, text};
  }

  [[nodiscard]] std::int64_t named_columns() const {
    return std::ranges::count_if(cells_of(heading_, {&separator_, 1}),
                                 [](const std::string& name) { return !trim(name).empty(); });
  }

  // One column with decimal commas looks like two of whole numbers.
  void check_single_column() const {
    if (separator_ != ',' || has_points_ || !wanted_.fractions || numbers_.size() == lines_.size()) return;
    const bool in_pairs = numbers_.size() == 2 * lines_.size();
    if (in_pairs && wanted_.values == 0 && (wanted_.fields == 2 || named_columns() == 2)) return;
    if (!std::ranges::all_of(lines_, may_be_one_number)) return;
    const Line& first =
        *std::ranges::find_if(lines_, [](const Line& line) { return line.text.find(',') != std::string_view::npos; });
    throw fault(
        first.number,
        fmt::format("'{:.40}' may be one number with a decimal comma, or two numbers, so the file has {} values "
                    "or {}; write decimals as 1.5, or put a space after a comma that separates",
                    first.text, lines_.size(), numbers_.size()));
  }

  // A list may end every line with a separator, and so does a table whose last column has no values.
  void check_last_column() const {
    const auto is_open = [&](const Line& line) {
      return separator_ == '\t' ? line.ends_in_tab : line.text.ends_with(separator_);
    };
    if (numbers_.size() % lines_.size() != 0 || !std::ranges::all_of(lines_, is_open)) return;
    const std::int64_t filled = std::ssize(numbers_) / std::ssize(lines_);
    const bool named = named_columns() > filled;
    const bool lacks_field = filled > 1 && filled + 1 == wanted_.fields;
    if (!named && !lacks_field) return;
    throw fault(
        lines_[0].number,
        fmt::format("the last column is empty in every row, though {}; fill it in, or remove the separator that "
                    "ends each row",
                    named ? "it has a name" : fmt::format("an element has {} fields", wanted_.fields)));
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
  Wanted wanted_;
  std::string_view heading_;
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

std::vector<Number> parse_text_numbers(const std::string& text, const std::string& file, const Wanted& wanted) {
  return TextReader(lines_of(text), file, wanted).run();
}

}  // namespace fsim
