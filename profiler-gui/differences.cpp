#include "profiler-gui/differences.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <array>
#include <map>

#include "model/causes.h"
#include "model/target.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using Pairs = std::map<QString, std::array<QString, 2>>;

void flatten(const QString& key, const QJsonValue& value, int side, Pairs& pairs) {
  if (value.isObject()) {
    const QJsonObject object = value.toObject();
    for (const QString& name : object.keys())
      flatten(key.isEmpty() ? name : key + "." + name, object[name], side, pairs);
  } else if (value.isArray()) {
    pairs[key][side] = QJsonDocument(value.toArray()).toJson(QJsonDocument::Compact);
  } else {
    pairs[key][side] = value.toVariant().toString();
  }
}

void add_settings(Sheet& sheet, const QJsonValue& a, const QJsonValue& b) {
  Pairs pairs;
  for (const int side : {0, 1}) {
    const QJsonValue& provenance = side == 0 ? a : b;
    flatten("", provenance["config"], side, pairs);
    for (const char* key : {"version", "arguments"}) flatten(key, provenance[key], side, pairs);
  }
  std::vector<Cells> rows;
  const auto shown = [](const QString& value) { return Cell{.text = value.isEmpty() ? "default" : value}; };
  for (const auto& [key, values] : pairs) {
    if (values[0] != values[1]) rows.push_back({{.text = key}, shown(values[0]), shown(values[1])});
  }
  sheet.add_heading("Settings");
  if (rows.empty()) sheet.add_note("The settings are the same.");
  sheet.add_table({"Key", "A", "B"}, rows);
  // By their contents, wherever they lay.
  const auto hashes = [](const QJsonValue& provenance) {
    QStringList all = QVariant(provenance["sources"].toObject().toVariantMap().values()).toStringList();
    all.sort();
    return all;
  };
  sheet.add_note(hashes(a) == hashes(b) ? "The sources are the same." : "The sources differ.");
}

// Less is better in every figure.
Cells figure_row(const Theme& theme, const QString& name, double a, double b, QString (*text)(double) = count_text) {
  Cell change = number_cell(a == b ? "" : a == 0 ? "new" : (b < a ? "−" : "+") + percent_text(std::abs(b - a) / a));
  change.colour = b < a ? theme.accent : theme.vermilion;
  return {{.text = name}, number_cell(text(a)), number_cell(text(b)), change};
}

void add_figures(Sheet& sheet, const QJsonObject& a, const QJsonObject& b) {
  std::vector<Cells> rows;
  const auto add = [&](const QString& name, const char* group, const char* key, QString (*text)(double) = count_text) {
    const auto figure = [&](const QJsonObject& report) {
      return (group ? report[group][key] : report[key]).toDouble();
    };
    if (figure(a) > 0 || figure(b) > 0) rows.push_back(figure_row(sheet.theme(), name, figure(a), figure(b), text));
  };
  const auto end_table = [&](const QString& heading) {
    if (!rows.empty()) sheet.add_heading(heading);
    sheet.add_table({"", "A", "B", "Change"}, std::exchange(rows, {}));
  };
  add("Time", nullptr, "seconds", time_text);
  add("Cycles", nullptr, "cycles");
  add("Whole program", "program", "seconds", time_text);
  add("Conflicts", "bank_conflicts", "accesses");
  end_table("Figures");
  for (const Cause& cause : kCauses) add(cause.title, "cycles_by_cause", cause.key);
  end_table("Cycles by cause");
  for (const ResourceKind& kind : kResourceKinds) add(kind.title, "resources", kind.key);
  end_table("Resources");
}

}  // namespace

void write_differences(Sheet& sheet, const QJsonObject& a, const QJsonObject& b) {
  const double speed_up = a["seconds"].toDouble() / b["seconds"].toDouble();
  sheet.add_title(speed_up > 1   ? QString("B is %1 times as fast as A").arg(speed_up, 0, 'f', 2)
                  : speed_up < 1 ? QString("B takes %1 times as long as A").arg(1 / speed_up, 0, 'f', 2)
                                 : "A and B take the same time");
  add_settings(sheet, a["provenance"], b["provenance"]);
  add_figures(sheet, a, b);
  sheet.add_heading("Bottlenecks");
  for (const QJsonObject* report : {&a, &b}) {
    sheet.add_line({{.text = report == &a ? "A  " : "B  ", .is_strong = true},
                    {.text = (*report)["bottleneck"]["text"].toString()},
                    {.text = (*report)["fits"] == false ? "; it does not fit" : ""}});
  }
}

}  // namespace fsim::viewer
