// `fsim explore`
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "cli/config.h"
#include "cli/data_file.h"
#include "cli/design_space.h"
#include "cli/devices.h"
#include "cli/files.h"
#include "cli/study_commands.h"
#include "cli/study_store.h"
#include "cli/study_summary.h"
#include "study/progress.h"

namespace fsim {
namespace {

// Whether `key` is that of the derived axis, or the common key for it.
bool is_key_for(const std::string& key, const Axis& derived) {
  constexpr std::string_view kKernels = "design.kernels.";
  return key == derived.key || (derived.key.starts_with(kKernels) &&
                                key == "design" + derived.key.substr(derived.key.find('.', kKernels.size())));
}

bool is_held(const Axis& derived, const Entry& entry) {
  if (is_key_for(entry.path, derived)) return entry.is_override();
  return std::ranges::any_of(entry.items, [&](const Entry& item) { return is_held(derived, item); });
}

// A list of the config takes the place of the one that fsim would derive, and so does a value of --set.
Grid space_of(PointRunner& runner, Warnings& warnings) {
  std::vector<Grid> own = read_sweep(runner);
  if (own.size() > 1) throw runner.config()["sweep"].must_be("one map for fsim explore");
  warn_of_replaced_options(runner.options(), own, warnings);
  own.resize(1);
  const PointSettings first = settings_of(own[0], Choice(own[0].size()));
  Subject& subject = runner.subject(first);
  Warnings given_later;
  Grid grid = derive_space(subject, runner.config(), subject.target_for(runner.config_with(first), given_later).tool);
  std::erase_if(grid, [&](const Axis& axis) {
    return is_held(axis, runner.config()["design"]) ||
           std::ranges::any_of(own[0], [&](const Axis& list) { return is_key_for(list.key, axis); });
  });
  grid.insert(grid.end(), own[0].begin(), own[0].end());
  if (grid.empty())
    throw Error(ExitCode::BadConfig, "missing-key", runner.config().where,
                "the code has no loop or array that is left to vary; give 'sweep'");
  return grid;
}

std::int64_t evaluations_for(double size, const StudyOptions& study) {
  constexpr double kFewest = 32;
  constexpr double kMost = 600;
  const double wanted = study.exhaustive        ? size
                        : study.evaluations > 0 ? static_cast<double>(study.evaluations)
                                                : std::clamp(std::floor(size / 10), kFewest, kMost);
  return static_cast<std::int64_t>(std::min(wanted, size));
}

// With no known chip, any design fits.
std::optional<Outcome> outcome_in(const std::string& line, const Target& target) {
  constexpr double kEndlessLuts = 1e9;
  const nlohmann::json point = nlohmann::json::parse(line);
  if (point.contains("error")) return std::nullopt;
  Outcome outcome{point["seconds"], point["resources"]["lut"].get<double>() / kEndlessLuts};
  if (point["fits"].is_null()) return outcome;
  for (const nlohmann::json& share : point["utilization"])
    outcome.area = std::max(outcome.area, share.get<double>() / std::max(target.budget, 1e-6));
  // Cores that the tool does not report count against the budget too.
  if (!point["fits"].get<bool>()) outcome.area = std::max(outcome.area, 1.05);
  return outcome;
}

// Its file names start from the study's folder.
void move_paths(Entry& entry, const std::filesystem::path& folder) {
  // A scalar argument may have the name of one of these keys.
  const bool in_args = entry.path.starts_with("args.") &&
                       (entry.key == "file" || entry.key == "expect" || entry.key == "save") &&
                       is_data_file(entry.text);
  const bool is_path =
      in_args || entry.path.starts_with("include") || (entry.path == "device" && is_device_file(entry.text));
  if (entry.kind == Entry::Kind::Scalar && is_path)
    entry.text = std::filesystem::proximate(entry.file(), folder).string();
  for (Entry& item : entry.items) move_paths(item, folder);
}

void write_best(const PointRunner& runner, const PointSettings& settings, const std::filesystem::path& folder) {
  Entry config = runner.config_with(settings);
  for (const std::string& define : runner.options().defines) {
    if (is_set_over(define, config)) continue;
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    set_key(config, fmt::format("define.{}={}", define.substr(0, equals), nlohmann::json(value).dump()));
  }
  move_paths(config, folder);
  nlohmann::json includes;
  for (const Entry& include : config["include"].as_list()) includes.push_back(include.word());
  for (const std::string& include : runner.options().include_dirs)
    includes.push_back(std::filesystem::proximate(include, folder).string());
  if (!includes.empty()) set_key(config, "include=" + includes.dump());
  std::string text = "# The fastest design that fsim explore found to fit.\n";
  for (const Entry& entry : config.members()) text += fmt::format("{}: {}\n", entry.key, to_yaml_line(entry));
  write_file(folder / "best.yaml", text, {});
}

}  // namespace

std::string explore(const RunOptions& options, const StudyOptions& study, Warnings& warnings) {
  PointRunner runner(options, study.workers, warnings);
  const Grid grid = space_of(runner, warnings);
  if (study.exhaustive) check_points(size_of(grid), runner.config());
  StudyPlan plan{"explore", {}, evaluations_for(size_of(grid), study)};
  for (const Axis& axis : grid) plan.keys.push_back(axis.key);
  const PointSettings first = settings_of(grid, Choice(grid.size()));
  Subject& subject = runner.subject(first);
  const Target target = subject.target_for(runner.config_with(first), warnings);
  StudyStore store(study.folder, plan, runner, subject, {});

  // The search repeats, so a study that was stopped finds its first points stored.
  std::optional<Progress> progress(std::in_place, std::ssize(store.lines()), plan.points, !study.quiet);
  std::int64_t next = 0;
  const EvaluateChoices evaluate = [&](const std::vector<Choice>& choices) {
    const std::int64_t start = next;
    std::vector<Point> points;
    for (const Choice& choice : choices) {
      if (!store.lines().contains(next)) points.push_back({next, settings_of(grid, choice)});
      ++next;
    }
    runner.run(points, [&](const Point& point, const std::string& line) {
      store.add(point.index, line);
      progress->advance();
    });
    std::vector<std::optional<Outcome>> outcomes;
    for (std::int64_t index = start; index < next; ++index)
      outcomes.push_back(outcome_in(store.lines().at(index), target));
    return outcomes;
  };
  search_grid(grid, plan.points, evaluate);
  progress.reset();
  store.finish();

  const Study found = close_study(study.folder);
  std::string text =
      fmt::format("The space has {:.10g} designs.\n", size_of(grid)) + study_summary(found, study.folder);
  const StudyPoint* best = fastest_point(found);
  if (best == nullptr) return text;
  relay_warnings({{best->index, store.lines().at(best->index)}}, warnings);
  write_best(runner, settings_of(found, *best), study.folder);
  return text + fmt::format("It is written to {}.\n", (std::filesystem::path(study.folder) / "best.yaml").string());
}

}  // namespace fsim
