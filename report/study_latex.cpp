// A study's tables for LaTeX's booktabs, and a document that shows them with the figures.
#include <fmt/format.h>

#include <algorithm>

#include "report/escape.h"
#include "report/study_report.h"
#include "report/study_words.h"

namespace fsim {
namespace {

// A float must fit on one page.
constexpr int kMostFloatLines = 45;
constexpr int kWrappedCharacters = 22;

std::string latex_row(const StudyTable& table, const TableRow& row) {
  std::vector<std::string> cells;
  cells.reserve(row.size());
  for (std::size_t column = 0; column < row.size(); ++column)
    cells.push_back((table.alignment[column] == 'p' ? "\\raggedright " : "") + latex_text(row[column]));
  // \raggedright takes over the usual end of a row.
  return fmt::format("{} {}\n", fmt::join(cells, " & "), table.alignment.ends_with('p') ? "\\tabularnewline" : "\\\\");
}

std::string column_types(const StudyTable& table) {
  const char* wrapped = std::ranges::count(table.alignment, 'p') > 1 ? "p{0.4\\textwidth}" : "p{0.18\\textwidth}";
  std::string types;
  for (const char alignment : table.alignment) types += alignment == 'p' ? wrapped : std::string(1, alignment);
  return "@{}" + types + "@{}";
}

int lines_of(const StudyTable& table) {
  int lines = 0;
  for (const TableRow& row : table.rows) {
    int longest = 0;
    for (const std::string& cell : row) longest = std::max(longest, length_of(cell));
    lines += 1 + (longest / kWrappedCharacters);
  }
  return lines;
}

}  // namespace

std::string latex_table(const StudyTable& table) {
  const std::string head = "\\toprule\n" + latex_row(table, table.heading) + "\\midrule\n";
  std::string body;
  for (const TableRow& row : table.rows) body += latex_row(table, row);
  const std::string caption = fmt::format(R"(\caption{{{}}}\label{{tab:{}}})", latex_text(table.caption), table.name);
  const char* style = R"(\footnotesize\setlength{\tabcolsep}{4pt})";
  if (lines_of(table) <= kMostFloatLines) {
    return fmt::format(R"(% Needs \usepackage{{booktabs}}.
\begin{{table*}}
\centering
{}
\smallskip{}
\begin{{tabular}}{{{}}}
{}{}\bottomrule
\end{{tabular}}
\end{{table*}}
)",
                       caption, style, column_types(table), head, body);
  }
  return fmt::format(R"(% Needs \usepackage{{booktabs,longtable}}, and pages of one column.
\begingroup{0}
\begin{{longtable}}{{{1}}}
{2} \\
{3}\endfirsthead
{3}\endhead
\bottomrule
\endfoot
{4}\end{{longtable}}
\endgroup
)",
                     style, column_types(table), caption, head, body);
}

std::string latex_report(const StudyReport& report) {
  std::string text = fmt::format(R"(% Run it in this folder: pdflatex report.tex
\documentclass{{article}}
\usepackage[margin=0.6in,bottom=0.9in]{{geometry}}
\usepackage{{booktabs,graphicx,longtable}}
\begin{{document}}
\twocolumn[\section*{{{}}}]
)",
                                 latex_text(report.title));
  if (!report.unfinished.empty()) text += fmt::format("\\noindent\\textbf{{{}}}\n", latex_text(report.unfinished));
  text += "\\begin{description}\\raggedright\n";
  for (const auto& [name, value] : report.facts)
    text += fmt::format("\\item[{}] {}\n", latex_text(name), latex_text(value));
  text += "\\end{description}\n";
  for (const Figure& figure : report.figures) {
    if (figure.pdf.empty()) continue;
    text += fmt::format(R"(
\begin{{figure}}[!htb]
\centering
\includegraphics{{{0}.pdf}}
\caption{{{1}}}\label{{fig:{0}}}
\end{{figure}}
)",
                        figure.name, latex_text(figure.caption));
  }
  text += "\n\\onecolumn\n";
  for (const StudyTable& table : report.tables) {
    if (!table.rows.empty()) text += fmt::format("\\input{{{}.tex}}\n", table.name);
  }
  return text + "\\end{document}\n";
}

}  // namespace fsim
