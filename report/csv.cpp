#include "report/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/text.h"

namespace fsim {
namespace {

bool is_number(std::string_view text) {
  double value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  return fault == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

std::string csv_field(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (trim(text).find_first_of("=+-@") == 0 && !is_number(text)) text.insert(0, "'");
  // Some locales split at semicolons.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string csv_row(const TableRow& fields) {
  std::string line;
  for (const std::string& field : fields) line += (&field == fields.data() ? "" : ",") + csv_field(field);
  return line + '\n';
}

}  // namespace fsim
