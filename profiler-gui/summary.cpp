#include "profiler-gui/summary.h"

#include <QJsonArray>
#include <array>
#include <map>

#include "model/causes.h"
#include "model/target.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

Cell count_cell(const QJsonValue& value) { return number_cell(value.isDouble() ? count_text(value.toDouble()) : "–"); }

QString sentence(QString text) { return text.isEmpty() ? text : text.replace(0, 1, text[0].toUpper()) + "."; }

void add_verdict(Sheet& sheet, const QJsonObject& report) {
  static const std::map<QString, QString> titles{{"banks", "bank conflicts"}, {"imbalance", "idle cores"}};
  QString kind = report["bottleneck"]["kind"].toString();
  sheet.add_title("Bottleneck: " + (titles.contains(kind) ? titles.at(kind) : kind.replace('-', ' ')));
  sheet.add_text(sentence(report["bottleneck"]["text"].toString()));
  const QJsonValue target = report["target"];
  sheet.add_line({{.text = time_text(report["seconds"].toDouble()), .is_strong = true},
                  {.text = ", " + counted(report["cycles"].toDouble(), "cycle") + " at " +
                           QString::number(1000 / target["clock_ns"].toDouble(), 'g', 4) + " MHz on " +
                           target["board"].toString(target["part"].toString())}});
  if (const QJsonValue program = report["program"]; program.isObject()) {
    sheet.add_note(QString("The whole program takes %1, with %2 of copies and %3 to start %4 launches.")
                       .arg(time_text(program["seconds"].toDouble()), time_text(program["copy_seconds"].toDouble()),
                            time_text(program["launch_seconds"].toDouble()),
                            count_text(program["launches"].toDouble())));
  }
}

void add_causes(Sheet& sheet, const QJsonObject& causes) {
  const Theme& theme = sheet.theme();
  const std::array<QColor, kCauses.size()> colours{theme.blue, theme.green,  theme.vermilion,
                                                   theme.sky,  theme.purple, theme.grey};
  double all = 0;
  for (const Cause& cause : kCauses) all += causes[cause.key].toDouble();
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < kCauses.size(); ++i) {
    const double cycles = causes[kCauses[i].key].toDouble();
    if (cycles <= 0) continue;
    rows.push_back({{.text = kCauses[i].title},
                    {.bar = {{cycles / all, colours[i]}}},
                    number_cell(count_text(cycles)),
                    number_cell(percent_text(cycles / all))});
  }
  if (!rows.empty()) sheet.add_heading("Cycles by cause");
  sheet.add_table({}, rows);
}

void add_resources(Sheet& sheet, const QJsonObject& report) {
  const QJsonValue fits = report["fits"];
  sheet.add_heading(!fits.isBool()  ? "Resources, of an unknown chip"
                    : fits.toBool() ? "Resources: the design fits"
                                    : "Resources: the design does not fit");
  const double budget = report["provenance"]["config"]["budget"].toDouble(0.8);
  std::vector<Cells> rows;
  for (const ResourceKind& kind : kResourceKinds) {
    const QJsonValue share = report["utilization"][kind.key];
    rows.push_back({{.text = kind.title}, {}, count_cell(report["resources"][kind.key]), {}});
    if (!share.isDouble()) continue;
    rows.back()[1].bar = {
        {share.toDouble(), share.toDouble() > budget ? sheet.theme().vermilion : sheet.theme().faint}};
    rows.back()[3] = number_cell(percent_text(share.toDouble()));
  }
  sheet.add_table({}, rows);
}

void add_ports(Sheet& sheet, const QJsonArray& ports) {
  std::vector<Cells> rows;
  for (const QJsonValue port : ports) {
    const double busy = port["busy"].toDouble();
    const QString buffers = port["buffers"].toVariant().toStringList().join(", ");
    rows.push_back({{.text = port["name"].toString() + (buffers.isEmpty() ? "" : " (" + buffers + ")")},
                    load_cell(busy, sheet.theme()),
                    number_cell(count_text(port["read_bytes"].toDouble() + port["written_bytes"].toDouble())),
                    number_cell(percent_text(busy))});
  }
  sheet.add_table({"Port", "", "Bytes", "Busy"}, rows);
}

void add_conflicts(Sheet& sheet, const QJsonArray& arrays, const ShowLine& show_line) {
  std::multimap<double, Cells, std::greater<>> by_cycles;
  for (const QJsonValue array : arrays) {
    for (const QJsonValue line : array["conflict_lines"].toArray()) {
      by_cycles.emplace(line["stall_cycles"].toDouble(),
                        Cells{place_cell(line["file"].toString(), line["line"].toInt(), show_line),
                              {.text = array["name"].toString()},
                              count_cell(line["accesses"]),
                              count_cell(line["stall_cycles"])});
    }
  }
  std::vector<Cells> rows;
  for (const auto& [cycles, row] : by_cycles) rows.push_back(row);
  sheet.add_table({"Conflicts at", "Array", "Accesses", "Stall cycles"}, rows);
}

void add_kernel(Sheet& sheet, const QJsonObject& kernel, bool is_alone, const ShowLine& show_line) {
  const auto table = [&](const QStringList& headings, const char* key, const auto& cells) {
    std::vector<Cells> rows;
    for (const QJsonValue row : kernel[key].toArray()) rows.push_back(cells(row));
    sheet.add_table(headings, rows);
  };
  sheet.add_heading(kernel["name"].toString() + ": " + counted(kernel["cores"].toDouble(), "core") + " of " +
                    counted(kernel["lanes"].toDouble(), "lane"));
  if (!is_alone)
    sheet.add_note(counted(kernel["cycles"].toDouble(), "cycle") + ". " +
                   sentence(kernel["bottleneck"]["text"].toString()));
  add_conflicts(sheet, kernel["arrays"].toArray(), show_line);
  add_ports(sheet, kernel["ports"].toArray());
  table({"Task", "Calls", "Busy cycles", "Stall cycles"}, "tasks", [](const QJsonValue& task) {
    return Cells{{.text = task["name"].toString()},
                 count_cell(task["calls"]),
                 count_cell(task["busy_cycles"]),
                 count_cell(task["stall_cycles"])};
  });
  table({"Loop", "At", "Trips", "II", "Cycles"}, "loops", [&](const QJsonValue& loop) {
    return Cells{{.text = loop["label"].toString()},
                 place_cell(loop["file"].toString(), loop["line"].toInt(), show_line),
                 count_cell(loop["trip"]),
                 count_cell(loop["ii"]),
                 count_cell(loop["cycles"])};
  });
  table({"Array", "Layout", "Banks", "BRAM18K"}, "arrays", [](const QJsonValue& array) {
    return Cells{{.text = array["name"].toString()},
                 {.text = array["layout"].toString() + (array["doubled"].toBool() ? ", doubled" : "")},
                 count_cell(array["banks"]),
                 count_cell(array["bram18k"])};
  });
}

}  // namespace

Cell place_cell(const QString& file, int line, const ShowLine& show_line) {
  Cell cell{.text = place_text(file, line)};
  if (show_line && line > 0) cell.on_click = [=] { show_line(file, line); };
  return cell;
}

Cell load_cell(double busy, const Theme& theme) {
  return {.bar = {{busy, busy >= kSaturated ? theme.vermilion : theme.sky}}};
}

void write_summary(Sheet& sheet, const QJsonObject& report, const ShowLine& show_line, const Sheet::Writer& more) {
  add_verdict(sheet, report);
  add_causes(sheet, report["cycles_by_cause"].toObject());
  add_resources(sheet, report);
  if (more) more(sheet);
  const QJsonArray kernels = report["kernels"].toArray();
  for (const QJsonValue kernel : kernels) add_kernel(sheet, kernel.toObject(), kernels.size() == 1, show_line);

  const QJsonArray warnings = report["diagnostics"].toArray();
  if (!warnings.empty()) sheet.add_heading("Warnings");
  for (const QJsonValue warning : warnings) {
    sheet.add_line({place_cell(warning["file"].toString(), warning["line"].toInt(), show_line),
                    {.text = " " + warning["text"].toString()}});
  }
  const QJsonArray assumptions = report["assumptions"].toArray();
  if (!assumptions.empty()) sheet.add_heading("Assumptions");
  for (const QJsonValue assumption : assumptions) sheet.add_note(assumption.toString());
}

}  // namespace fsim::viewer
