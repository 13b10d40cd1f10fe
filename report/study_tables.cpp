#include "report/study_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

// Past so many characters, a column for each key would not fit a page beside the figures.
constexpr int kWidestSettings = 38;

class TableBuilder {
 public:
  TableBuilder(StudyTable& table, const Points& points) : table_(table), points_(points) {
    table.rows.resize(points.size());
  }

  void add(const std::string& heading, char alignment, const std::function<std::string(const StudyPoint&)>& cell) {
    table_.heading.push_back(heading);
    table_.alignment += alignment;
    for (std::size_t row = 0; row < points_.size(); ++row) table_.rows[row].push_back(cell(*points_[row]));
  }
  [[nodiscard]] bool any(const std::function<bool(const StudyPoint&)>& holds) const {
    return std::ranges::any_of(points_, [&](const StudyPoint* point) { return holds(*point); });
  }

 private:
  StudyTable& table_;
  const Points& points_;
};

void add_settings(TableBuilder& builder, const Study& study) {
  const std::vector<std::string> keys = varying_keys(study);
  int width = 0;
  for (const std::string& key : keys) {
    int widest = length_of(key_label(study, key));
    for (const SettingValue& value : values_of(study, key)) widest = std::max(widest, length_of(value_label(value)));
    width += widest + 2;
  }
  if (width > kWidestSettings) {
    builder.add("Settings", 'p', [&](const StudyPoint& point) { return settings_label(study, point, keys); });
    return;
  }
  for (const std::string& key : keys) {
    const bool has_numbers =
        builder.any([&](const StudyPoint& point) { return value_of(point, key).number.has_value(); });
    builder.add(key_label(study, key), has_numbers ? 'r' : 'l',
                [&](const StudyPoint& point) { return value_label(value_of(point, key)); });
  }
}

void add_designs(TableBuilder& builder, const Study& study) {
  const TimeUnit unit = time_unit(study);
  builder.add("#", 'r', [](const StudyPoint& point) { return std::to_string(point.index); });
  add_settings(builder, study);
  builder.add("Cycles", 'r', [](const StudyPoint& point) { return with_commas(point.cycles); });
  builder.add(fmt::format("Time ({})", unit.name), 'r',
              [&](const StudyPoint& point) { return three_digits(point.seconds * unit.per_second); });
  if (builder.any([](const StudyPoint& point) { return point.program_seconds.has_value(); })) {
    builder.add(fmt::format("Program ({})", unit.name), 'r', [&](const StudyPoint& point) {
      return point.program_seconds ? three_digits(*point.program_seconds * unit.per_second) : "";
    });
  }
  for (const ResourceKind& kind : kResourceKinds) {
    if (kind.count == &Resources::uram &&
        !builder.any([](const StudyPoint& point) { return point.resources.uram > 0; }))
      continue;
    builder.add(kind.title, 'r', [&](const StudyPoint& point) { return with_commas(point.resources.*kind.count); });
  }
  if (!study.area_in_luts)
    builder.add("Area (%)", 'r',
                [&](const StudyPoint& point) { return fmt::format("{:.1f}", 100 * study.area(point)); });
  builder.add("Bottleneck", 'l', [](const StudyPoint& point) { return point.bottleneck; });
}

std::string column_notes(const TableBuilder& builder, const Study& study) {
  std::string notes = study.area_in_luts ? " The size of the chip is not known, so area is counted in LUTs."
                                         : " Area is the largest share of any resource of the chip.";
  if (builder.any([](const StudyPoint& point) { return point.program_seconds.has_value(); }))
    notes += " Time is that of the kernels; the program's adds copies and launches.";
  return notes;
}

}  // namespace

StudyTable front_table(const Study& study) {
  StudyTable table{.name = "front-table", .title = "Pareto front"};
  const Points points = distinct_front(study);
  TableBuilder builder(table, points);
  add_designs(builder, study);
  table.caption = "The Pareto front of predicted time against area, the fastest first." + column_notes(builder, study);
  if (points.size() < pareto_front(study).size())
    table.caption += "  Of designs that are equal in time and area, the first is listed.";
  return table;
}

StudyTable points_table(const Study& study) {
  StudyTable table{.name = "points-table", .title = "All designs"};
  Points points = built_points(study);
  std::ranges::sort(points, {}, &StudyPoint::index);
  TableBuilder builder(table, points);
  add_designs(builder, study);
  builder.add("Status", 'l', [](const StudyPoint& point) {
    if (point.pareto) return "Pareto";
    return point.is_usable() ? "" : "too large";
  });
  table.caption =
      "Every design that was built; one that is too large does not fit the budget." + column_notes(builder, study);
  return table;
}

StudyTable failures_table(const Study& study) {
  StudyTable table{.name = "failures-table",
                   .title = "Points that cannot be built",
                   .caption = "The points that cannot be built, by reason.",
                   .heading = {"Points", "First", "Its settings", "Reason"},
                   .alignment = "rrpp"};
  std::map<std::string, Points> by_reason;
  for (const StudyPoint& point : study.points) {
    if (point.error) by_reason[fmt::format("{} [{}]", point.error->text, point.error->id)].push_back(&point);
  }
  std::map<std::int64_t, TableRow> rows;
  for (const auto& [reason, points] : by_reason) {
    const StudyPoint& first = *points.front();
    rows[first.index] = {with_commas(std::ssize(points)), design_label(first), settings_label(study, first, study.keys),
                         reason};
  }
  for (const auto& [index, row] : rows) table.rows.push_back(row);
  return table;
}

}  // namespace fsim
