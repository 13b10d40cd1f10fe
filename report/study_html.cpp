// A study's report as one web page.
#include <fmt/format.h>

#include <cctype>

#include "report/escape.h"
#include "report/study_report.h"

namespace fsim {
namespace {

// A longer table starts folded.
constexpr std::size_t kMostOpenRows = 40;

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, Helvetica, sans-serif; color: #1b1b1b; background: white; max-width: 64rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2, h3 { color: #12355b; font-weight: 600; }
h2 { border-bottom: 1px solid #c9dcee; margin-top: 2.2rem; }
h3 { margin: 0 0 0.4rem; font-size: 1rem; }
dl { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 0.3rem 1.5rem; }
dt { font-weight: 600; overflow-wrap: anywhere; }
dd, figure { margin: 0; }
img { width: 100%; max-width: 31rem; }
figcaption, .caption { color: #505050; font-size: 0.9rem; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 2rem 2.5rem; }
.unfinished { border-left: 4px solid #d9822b; background: #fdf3e7; padding: 0.6rem 1rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; border-block: 2px solid; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th { border-bottom: 1px solid; }
th, td { padding: 0.2rem 0.6rem; text-align: left; vertical-align: top; white-space: nowrap; }
tbody tr:nth-child(even) { background: #f1f6fb; }
.r { text-align: right; }
.p { white-space: normal; min-width: 14rem; }
summary { cursor: pointer; }
)";

// As an image, a picture can run nothing, and its ids cannot clash with those of the next.
std::string data_url(std::string_view svg) {
  constexpr std::string_view kPlain = " =:/.,;-_()";
  std::string url = "data:image/svg+xml,";
  for (const char byte : svg) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain = (code < 0x80 && std::isalnum(code) != 0) || kPlain.find(byte) != std::string_view::npos;
    url += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return url;
}

std::string definitions(const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string html = "<dl>\n";
  for (const auto& [name, value] : entries)
    html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", html_text(name), html_text(value));
  return html + "</dl>\n";
}

std::string figures_section(const std::vector<Figure>& figures) {
  std::string drawn;
  std::string missing;
  for (const Figure& figure : figures) {
    const std::string title = html_text(figure.title);
    if (figure.svg.empty()) {
      missing += fmt::format("<p class=\"caption\">{} is left out: {}.</p>\n", title,
                             figure.left_out.empty() ? "gnuplot did not draw it" : html_text(figure.left_out));
      continue;
    }
    drawn += fmt::format("<figure><h3>{0}</h3>\n<img alt=\"{0}\" src=\"{1}\">\n<figcaption>{2}</figcaption></figure>\n",
                         title, data_url(figure.svg), html_text(figure.caption));
  }
  return fmt::format("<h2>Figures</h2>\n<div class=\"figures\">\n{}</div>\n{}", drawn, missing);
}

std::string table_section(const StudyTable& table) {
  const auto row_of = [&](const TableRow& row, const char* tag) {
    std::string html = "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      html += fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag, table.alignment[column], html_text(row[column]));
    return html + "</tr>\n";
  };
  std::string html = "<div class=\"scroll\"><table>\n<thead>" + row_of(table.heading, "th") + "</thead>\n<tbody>\n";
  for (const TableRow& row : table.rows) html += row_of(row, "td");
  html += "</tbody>\n</table></div>\n";
  if (table.rows.size() > kMostOpenRows)
    html =
        fmt::format("<details><summary>{} rows</summary>\n{}</details>\n", with_commas(std::ssize(table.rows)), html);
  return fmt::format("<h2>{}</h2>\n<p class=\"caption\">{}</p>\n{}", html_text(table.title), html_text(table.caption),
                     html);
}

}  // namespace

std::string html_report(const StudyReport& report) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
)",
                                 html_text(report.title), kStyle);
  if (!report.unfinished.empty()) html += fmt::format("<p class=\"unfinished\">{}</p>\n", html_text(report.unfinished));
  html += definitions(report.facts) + figures_section(report.figures);
  for (const StudyTable& table : report.tables) {
    if (!table.rows.empty()) html += table_section(table);
  }
  if (!report.assumptions.empty()) {
    html += "<h2>Assumptions</h2>\n<ul>\n";
    for (const std::string& assumption : report.assumptions)
      html += fmt::format("<li>{}</li>\n", html_text(assumption));
    html += "</ul>\n";
  }
  if (!report.provenance.empty()) html += "<h2>Provenance</h2>\n" + definitions(report.provenance);
  return html + "</body>\n</html>\n";
}

}  // namespace fsim
