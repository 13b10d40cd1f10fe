// `fsim sweep`
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cli/design_space.h"
#include "cli/slurm.h"
#include "cli/study_commands.h"
#include "cli/study_store.h"
#include "cli/study_summary.h"
#include "study/progress.h"

namespace fsim {
namespace {

Shard read_shard(const std::string& text) {
  if (text.empty()) return {};
  std::smatch parts;
  const Shard shard = std::regex_match(text, parts, std::regex(R"((\d{1,6})/(\d{1,6}))"))
                          ? Shard{std::stoi(parts[1]), std::stoi(parts[2])}
                          : Shard{};
  if (shard.number >= 1 && shard.number <= shard.count) return shard;
  throw Error(ExitCode::BadConfig, "command-line", {},
              fmt::format("--shard must be I/N, with I from 1 to N, but is '{}'", text));
}

// The first point that runs stands for the sources. If none of the first few does, the fault is not the settings'.
Subject& first_subject(PointRunner& runner, const std::vector<Point>& points) {
  constexpr std::size_t kMostTries = 8;
  std::optional<Error> first;
  std::set<std::string> tried;
  for (auto point = points.begin(); point != points.end() && tried.size() < kMostTries; ++point) {
    if (!tried.insert(execution_key(runner.options(), runner.config_with(point->settings))).second) continue;
    try {
      return runner.subject(point->settings);
    } catch (const Error& error) {
      if (!first) first = error;
    }
  }
  throw Error(*first);
}

std::vector<Point> unfinished(std::vector<Point> points, const StudyStore& store, Shard shard) {
  std::erase_if(points,
                [&](const Point& point) { return !shard.holds(point.index) || store.lines().contains(point.index); });
  return points;
}

// The folder is left to the shards while they run.
void run_on_slurm(const std::vector<Point>& points, const StudyPlan& plan, PointRunner& runner, const Subject& subject,
                  const StudyOptions& study) {
  constexpr int kAttempts = 3;
  constexpr std::int64_t kPointsInShard = 250;
  constexpr std::int64_t kMostShards = 100;
  const auto count = static_cast<int>(
      study.slurm_shards > 0 ? study.slurm_shards : std::min(ceil_div(plan.points, kPointsInShard), kMostShards));
  for (int attempt = 0;; ++attempt) {
    std::set<int> shards;
    for (const Point& point : unfinished(points, StudyStore(study.folder, plan, runner, subject, {}), {}))
      shards.insert(static_cast<int>(point.index % count) + 1);
    if (shards.empty()) return;
    if (attempt == kAttempts) {
      throw Error(
          ExitCode::RunFailed, "slurm", {study.folder},
          fmt::format(
              "shard {} has failed {} times; see slurm/shard-{}.log. The same command goes on from the finished points",
              *shards.begin(), kAttempts, *shards.begin()));
    }
    run_shards_on_slurm(runner.options(), study, {shards.begin(), shards.end()}, count);
  }
}

}  // namespace

std::string sweep(const RunOptions& options, const StudyOptions& study, Warnings& warnings) {
  const Shard shard = read_shard(study.shard);
  PointRunner runner(options, study.workers, warnings);
  StudyPlan plan{"sweep"};
  std::vector<Point> points;
  const std::vector<Grid> grids = read_sweep(runner);
  warn_of_replaced_options(options, grids, warnings);
  for (const Grid& grid : grids) {
    for (const Axis& axis : grid) {
      if (std::ranges::find(plan.keys, axis.key) == plan.keys.end()) plan.keys.push_back(axis.key);
    }
    for (std::int64_t index = 0; static_cast<double>(index) < size_of(grid); ++index)
      points.push_back({plan.points++, settings_of(grid, choice_at(grid, index))});
  }
  if (points.empty()) {
    throw Error(ExitCode::BadConfig, "missing-key", runner.config().where,
                "the config needs 'sweep', such as sweep: {design.unroll: [1, 2, 4]}; fsim explore needs none");
  }
  const Subject& subject = first_subject(runner, points);
  if (study.slurm) run_on_slurm(points, plan, runner, subject, study);

  StudyStore store(study.folder, plan, runner, subject, shard);
  const auto own = std::ranges::count_if(points, [&](const Point& point) { return shard.holds(point.index); });
  points = unfinished(std::move(points), store, shard);
  {
    Progress progress(own - std::ssize(points), own, !study.quiet);
    runner.run(points, [&](const Point& point, const std::string& line) {
      store.add(point.index, line);
      progress.advance();
    });
  }
  if (!store.finish())
    return fmt::format("Shard {} is done. Once all are, the same command without --shard merges them.\n", study.shard);
  relay_warnings(store.lines(), warnings);
  return study_summary(close_study(study.folder), study.folder);
}

}  // namespace fsim
