// A study's tables in Markdown, as GitHub and Pandoc read it.
#include <algorithm>

#include "report/escape.h"
#include "report/study_report.h"
#include "report/study_words.h"

namespace fsim {

std::string markdown_table(const StudyTable& table) {
  std::vector<TableRow> rows{table.heading};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<int> widths(table.heading.size(), 3);
  for (TableRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = markdown_text(row[column]);
      widths[column] = std::max(widths[column], length_of(row[column]));
    }
  }
  TableRow rule;
  for (std::size_t column = 0; column < widths.size(); ++column)
    rule.push_back(std::string(widths[column] - 1, '-') + (table.alignment[column] == 'r' ? ":" : "-"));
  rows.insert(rows.begin() + 1, rule);

  std::string text = markdown_text(table.caption) + "\n\n";
  for (const TableRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - length_of(row[column]), ' ');
      text += "| " + (table.alignment[column] == 'r' ? padding + row[column] : row[column] + padding) + " ";
    }
    text += "|\n";
  }
  return text;
}

}  // namespace fsim
