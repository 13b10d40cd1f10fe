#include "report/study_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

constexpr std::size_t kMostListed = 12;

std::string some_of(std::vector<std::string> items, const char* separator) {
  if (items.size() > kMostListed) {
    items[kMostListed - 1] = fmt::format("and {} more", items.size() - kMostListed + 1);
    items.resize(kMostListed);
  }
  return fmt::to_string(fmt::join(items, separator));
}

std::string count_points(const Study& study) {
  std::vector<std::string> parts{with_commas(std::ssize(study.points)) + " evaluated"};
  const auto add = [&](const char* words, const auto& holds) {
    if (const auto count = std::ranges::count_if(study.points, holds); count > 0)
      parts.push_back(with_commas(count) + words);
  };
  add(" on the Pareto front", &StudyPoint::pareto);
  add(" too large to fit", [](const StudyPoint& point) { return point.fits == false; });
  add(" that cannot be built", [](const StudyPoint& point) { return point.error.has_value(); });
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string describe_design(const Study& study, const StudyPoint& point) {
  const TimeUnit unit = time_unit(study);
  return fmt::format("{} ({}): {} {} in {}. Bottleneck: {}.", design_label(point),
                     settings_label(study, point, study.keys), three_digits(point.seconds * unit.per_second), unit.name,
                     study.area_in_luts ? with_commas(point.resources.lut) + " LUTs"
                                        : fmt::format("{:.1f}% of the {}s", 100 * study.area(point), point.scarcest),
                     point.bottleneck_text);
}

void add_facts(const Study& study, StudyReport& report) {
  report.facts.emplace_back("Points", count_points(study));
  const Points front = distinct_front(study);
  const Points built = built_points(study);
  if (!front.empty())
    report.facts.emplace_back(front.front()->fits ? "Fastest that fits" : "Fastest",
                              describe_design(study, *front.front()));
  if (front.size() > 1) report.facts.emplace_back("Smallest", describe_design(study, *front.back()));
  if (front.empty() && !built.empty()) report.facts.emplace_back("Fastest that fits", "No design fits.");
  std::set<std::string> targets;
  for (const StudyPoint* point : built) targets.insert(point->target);
  if (!targets.empty()) report.facts.emplace_back("Target", some_of({targets.begin(), targets.end()}, "; "));
  for (const std::string& key : study.keys) {
    std::vector<std::string> labels;
    for (const SettingValue& value : values_of(study, key)) labels.push_back(value_label(value));
    if (!labels.empty()) report.facts.emplace_back(key, some_of(labels, ", "));
  }
}

void add_assumptions(const Study& study, StudyReport& report) {
  std::vector<std::pair<std::string, std::int64_t>> all(study.assumptions.begin(), study.assumptions.end());
  std::ranges::stable_sort(all, std::greater(), [](const auto& entry) { return entry.second; });
  const auto built = std::ssize(built_points(study));
  for (const auto& [text, points] : all)
    report.assumptions.push_back(points >= built ? text : fmt::format("{} ({} of {} designs)", text, points, built));
}

}  // namespace

StudyReport compose_report(const Study& study) {
  StudyReport report{
      .title =
          fmt::format("fsim {}{}{}", study.command, study.kernels.empty() ? "" : " of ", some_of(study.kernels, ", ")),
      .unfinished = unfinished_note(study),
      .figures = {pareto_figure(study), heat_map_figure(study), causes_figure(study), speed_up_figure(study)},
      .tables = {front_table(study), failures_table(study), points_table(study)}};
  // A figure or a table goes into a paper alone, so each must say it.
  if (!study.is_finished()) {
    for (Figure& figure : report.figures) {
      if (figure.left_out.empty()) figure.caption += " " + report.unfinished;
    }
    for (StudyTable& table : report.tables) table.caption += " " + report.unfinished;
  }
  add_facts(study, report);
  add_assumptions(study, report);
  if (!study.version.empty()) report.provenance.emplace_back("fsim", study.version);
  for (const auto& [name, hash] : study.sources) report.provenance.emplace_back(name, "SHA-256 " + hash);
  return report;
}

}  // namespace fsim
