#include "cli/study_summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "cli/files.h"
#include "model/text.h"
#include "report/table.h"

namespace fsim {
namespace {

// The fastest first, and one of those that are equal.
std::vector<const StudyPoint*> front_of(const Study& study) {
  std::vector<const StudyPoint*> front;
  for (const StudyPoint& point : study.points) {
    if (point.pareto) front.push_back(&point);
  }
  std::ranges::stable_sort(front, {},
                           [](const StudyPoint* point) { return std::pair{point->seconds, point->resources.lut}; });
  front.erase(std::ranges::unique(front, {}, &StudyPoint::seconds).begin(), front.end());
  return front;
}

std::string front_table(const Study& study, const std::vector<const StudyPoint*>& front) {
  constexpr std::size_t kMostRows = 12;
  constexpr std::size_t kMostKeys = 8;
  const std::size_t keys = study.keys.size() > kMostKeys ? 0 : study.keys.size();
  std::vector<TableRow> table{{"Point"}};
  for (std::size_t key = 0; key < keys; ++key)
    table[0].push_back(study.keys[key].substr(study.keys[key].starts_with("design.") ? 7 : 0));
  table[0].insert(table[0].end(), {"Cycles", "ms", "BRAM18K", "DSP", "LUT", "Bottleneck"});
  const std::size_t rows = std::min(front.size(), kMostRows);
  for (std::size_t row = 0; row < rows; ++row) {
    const StudyPoint& point = *front[rows == 1 ? 0 : row * (front.size() - 1) / (rows - 1)];
    TableRow& cells = table.emplace_back(1, std::to_string(point.index));
    for (std::size_t key = 0; key < keys; ++key)
      cells.push_back(point.settings.contains(study.keys[key]) ? point.settings.at(study.keys[key]).text : "-");
    cells.insert(cells.end(), {with_commas(point.cycles), fmt::format("{:.3f}", point.seconds * 1e3),
                               with_commas(point.resources.bram18k), with_commas(point.resources.dsp),
                               with_commas(point.resources.lut), point.bottleneck});
  }
  return fmt::format("\nThe Pareto front of time against area{}:\n",
                     rows < front.size() ? fmt::format(", {} of its {} designs", rows, front.size()) : "") +
         format_table(table, std::string(keys + 6, 'r') + "l");
}

}  // namespace

const StudyPoint* fastest_point(const Study& study) {
  const std::vector<const StudyPoint*> front = front_of(study);
  return front.empty() ? nullptr : front.front();
}

PointSettings settings_of(const Study& study, const StudyPoint& point) {
  PointSettings settings;
  for (const std::string& key : study.keys) {
    if (point.settings.contains(key)) settings.push_back({key, point.settings.at(key).text});
  }
  return settings;
}

Study close_study(const std::filesystem::path& folder) {
  Study study = read_study(folder);
  write_file(folder / "points.csv", points_csv(study), {});
  if (std::ranges::any_of(study.points, [](const StudyPoint& point) { return !point.error; })) return study;
  const StudyPoint::Failure& first = *study.points.front().error;
  throw Error(ExitCode::BadConfig, first.id, {(folder / "points.csv").string()},
              "no point can be built; of the first: " + first.text);
}

std::string study_summary(const Study& study, const std::filesystem::path& folder) {
  const auto failed = [](const StudyPoint& point) { return point.error.has_value(); };
  const auto usable = std::ranges::count_if(study.points, &StudyPoint::is_usable);
  const auto unbuilt = std::ranges::count_if(study.points, failed);
  std::string text =
      fmt::format("{} in {}: {} fit, {} do not, and {} cannot be built.\n", counted(std::ssize(study.points), "point"),
                  folder.string(), usable, std::ssize(study.points) - usable - unbuilt, unbuilt);
  if (const auto first = std::ranges::find_if(study.points, failed); first != study.points.end())
    text += fmt::format("The first of those is point {}: {}\n", first->index, first->error->text);
  const std::vector<const StudyPoint*> front = front_of(study);
  if (front.empty()) return text;
  const std::string options = as_options(settings_of(study, *front.front()));
  return text + front_table(study, front) +
         fmt::format("\nThe fastest that fits: {}\n", options.empty() ? "the design as it is" : options);
}

void relay_warnings(const std::map<std::int64_t, std::string>& lines, Warnings& warnings) {
  constexpr int kMostKinds = 8;
  // Warnings that differ only in their numbers are of one kind.
  std::map<std::string, std::pair<Diagnostic, std::set<std::int64_t>>> kinds;
  for (const auto& [index, line] : lines) {
    if (line.find(R"("diagnostics":[{)") == std::string::npos) continue;
    const nlohmann::json point = nlohmann::json::parse(line);
    for (const nlohmann::json& one : point.value("diagnostics", nlohmann::json::array())) {
      const Diagnostic warning{one["id"], Severity::Warning, {one["file"], one["line"]}, one["text"]};
      std::string kind = warning.text;
      std::erase_if(kind, [](unsigned char letter) { return std::isdigit(letter) != 0; });
      kinds.try_emplace(kind, warning, std::set<std::int64_t>{}).first->second.second.insert(index);
    }
  }
  int shown = 0;
  for (const auto& [kind, found] : kinds) {
    const auto& [warning, points] = found;
    if (std::ranges::find(warnings.all(), warning.text, &Diagnostic::text) != warnings.all().end() ||
        ++shown > kMostKinds)
      continue;
    warnings.add(warning.id, warning.where,
                 fmt::format("{} (point {}{})", warning.text, *points.begin(),
                             points.size() > 1 ? fmt::format(", and {} more", points.size() - 1) : ""));
  }
}

}  // namespace fsim
