#include "cli/report_command.h"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "cli/files.h"
#include "report/gnuplot.h"
#include "report/study_report.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

// Every name that a report may have, with no content if this one lacks it.
std::map<std::string, std::string> files_of(const StudyReport& report) {
  std::map<std::string, std::string> files{{"report.html", html_report(report)}, {"report.tex", latex_report(report)}};
  for (const Figure& figure : report.figures) {
    files[figure.name + ".gp"] = figure.script;
    files[figure.name + ".csv"] = figure.csv;
    files[figure.name + ".pdf"] = figure.pdf;
    files[figure.name + ".svg"] = figure.svg;
  }
  for (const StudyTable& table : report.tables) {
    files[table.name + ".tex"] = table.rows.empty() ? "" : latex_table(table);
    files[table.name + ".md"] = table.rows.empty() ? "" : markdown_table(table);
  }
  return files;
}

void check_written(const fs::path& path, const std::error_code& fault) {
  if (fault)
    throw Error(ExitCode::BadConfig, "cannot-write", {},
                fmt::format("cannot write '{}': {}", path.string(), fault.message()));
}

// What an earlier report left under a name is removed, so it cannot pass for part of this one. A study may come
// from someone else, so a link in it is replaced, not written through.
void replace_file(const fs::path& path, const std::string& content) {
  std::error_code fault;
  if (content.empty() || !fs::is_regular_file(fs::symlink_status(path, fault))) fs::remove(path, fault);
  check_written(path, fault);
  if (!content.empty()) write_file(path, content, {});
}

std::string listing(const StudyReport& report, const fs::path& out) {
  std::vector<TableRow> rows{{"  report.html, report.tex", "Everything, in one page or one document"}};
  std::string left_out;
  for (const Figure& figure : report.figures) {
    if (figure.left_out.empty()) {
      rows.push_back({fmt::format("  {}.{{pdf,svg,gp,csv}}", figure.name), figure.title});
    } else {
      left_out += fmt::format("{} is left out: {}.\n", figure.title, figure.left_out);
    }
  }
  for (const StudyTable& table : report.tables) {
    if (!table.rows.empty()) rows.push_back({fmt::format("  {}.{{tex,md}}", table.name), table.title});
  }
  return fmt::format("Wrote {}/\n{}{}", out.string(), format_table(rows, "ll"), left_out);
}

}  // namespace

std::string report_study(const fs::path& folder, Warnings& warnings) {
  const Study study = read_study(folder);
  if (!study.is_finished()) {
    warnings.add(
        "unfinished-study", {folder.string()},
        fmt::format("this study is unfinished, with {} of its {} points; run the same fsim {} again to finish it",
                    study.points.size(), study.planned, study.command));
  }
  const fs::path out = folder / "report";
  std::error_code fault;
  fs::create_directory(out, fault);
  check_written(out, fault);

  StudyReport report = compose_report(study);
  std::optional<Diagnostic> not_drawn;
  for (Figure& figure : report.figures) {
    try {
      if (figure.left_out.empty()) draw(figure, {(out / (figure.name + ".gp")).string()});
    } catch (const Error& error) {
      if (!not_drawn) not_drawn = error.first();
    }
  }
  for (const auto& [name, content] : files_of(report)) replace_file(out / name, content);
  if (not_drawn) {
    throw Error(ExitCode::BadConfig, not_drawn->id, not_drawn->where,
                fmt::format("{}. The tables, scripts and CSVs are in '{}'", not_drawn->text, out.string()));
  }
  return listing(report, out);
}

}  // namespace fsim
