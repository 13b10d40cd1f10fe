// `fsim advise`
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/config.h"
#include "cli/cures.h"
#include "cli/study_commands.h"
#include "report/table.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

// Below this, a gain may be the error of fast-forwarding.
constexpr double kLeastGain = 1.02;

// By cure, its line as a point of a study. An edited source is run anew, in silence.
std::vector<Json> simulate_cures(const std::vector<Cure>& cures, PointRunner& runner, int workers) {
  std::vector<Json> lines(cures.size());
  const auto take = [&](const Point& point, const std::string& line) { lines[point.index] = Json::parse(line); };
  std::map<std::map<std::string, std::string>, std::vector<Point>> by_sources;
  for (int index = 0; index < count_of(cures); ++index)
    by_sources[cures[index].edited_sources].push_back({index, cures[index].settings});
  for (const auto& [sources, points] : by_sources) {
    if (sources.empty()) {
      runner.run(points, take);
      continue;
    }
    RunOptions edited = runner.options();
    edited.edited_sources = sources;
    edited.execution.output = kNone;
    Warnings repeated;
    PointRunner(edited, workers, repeated).run(points, take);
  }
  return lines;
}

Json change_of(const Cure& cure, const Json& point, const Prediction& before) {
  Json change = {
      {"what", cure.what}, {"options", as_options(cure.settings)}, {"edits_source", !cure.edited_sources.empty()}};
  if (point.contains("error")) {
    change["error"] = point["error"];
    return change;
  }
  change.update({{"gain", before.seconds / point["seconds"].get<double>()},
                 {"cycles", point["cycles"]},
                 {"resources", point["resources"]},
                 {"fits", point["fits"]},
                 {"bottleneck", point["bottleneck"]}});
  return change;
}

std::string list_changes(const std::vector<Json>& changes, const Prediction& before) {
  std::vector<TableRow> table{{"", "Gain", "Cycles", "BRAM18K", "DSP", "LUT", "Fits", "Then bound by", "Change"}};
  std::string options;
  std::vector<std::string> in_vain;
  for (const Json& change : changes) {
    if (change.value("gain", 0.0) < kLeastGain) {
      in_vain.push_back(change["what"]);
      continue;
    }
    const auto more = [&](const char* key, std::int64_t was) {
      return fmt::format("{:+}", change["resources"][key].get<std::int64_t>() - was);
    };
    const std::string number = std::to_string(table.size());
    table.push_back({number, fmt::format("{:.2f}x", change["gain"].get<double>()), with_commas(change["cycles"]),
                     more("bram18k", before.resources.bram18k), more("dsp", before.resources.dsp),
                     more("lut", before.resources.lut),
                     change["fits"].is_null() ? "?"
                     : change["fits"] == true ? "yes"
                                              : "NO",
                     change["bottleneck"]["kind"], change["what"]});
    const std::string words = change["options"];
    options += fmt::format(
        "{}  {}{}\n", number,
        change["edits_source"] == true ? words.empty() ? "edit the source" : "edit the source, and " : "", words);
  }
  return (table.size() == 1 ? "\nNo change that was tried gains 2%.\n"
                            : "\n" + format_table(table, "rrrrrrlll") + "\n" + options) +
         (in_vain.empty() ? "" : fmt::format("\nTried in vain: {}.\n", fmt::join(in_vain, "; ")));
}

}  // namespace

Reports advise(const RunOptions& options, const StudyOptions& study, Warnings& warnings) {
  PointRunner runner(options, study.workers, warnings);
  if (const Entry* sweep = runner.config().find("sweep"))
    warnings.add("setting-unused", sweep->where, "fsim advise starts from one design point; fsim sweep reads 'sweep'");
  const Entry config = runner.config_with({});
  Subject& subject = runner.subject({});
  const Evaluated now = subject.evaluate(config, read_limits(config), warnings);
  const Prediction& before = now.prediction;
  const Prediction& slowest = now.program ? now.program->slowest() : before;
  const Kernel& kernel = *std::ranges::max(subject.kernels(), {}, [&](const Subject::Launched& one) {
                            return one.kernel->name == slowest.kernel;
                          }).kernel;
  const std::vector<Cure> cures = cures_for(subject, kernel, slowest, config);
  const std::string lead =
      format_table({{"Time", fmt::format("{} ({} cycles)", duration(before.seconds), with_commas(before.cycles))},
                    {"Bottleneck", fmt::format("{}: {}", before.bottleneck.kind, before.bottleneck.text)}},
                   "ll");

  const std::vector<Json> points = simulate_cures(cures, runner, study.workers);
  std::vector<Json> changes;
  changes.reserve(cures.size());
  for (int index = 0; index < count_of(cures); ++index) {
    Json change = change_of(cures[index], points[index], before);
    // The simpler of two ways to the same design comes first.
    const auto is_same = [&](const Json& other) {
      return other.value("gain", 0.0) >= kLeastGain && other["cycles"] == change.value("cycles", Json()) &&
             other["resources"] == change["resources"];
    };
    if (std::ranges::none_of(changes, is_same)) changes.push_back(std::move(change));
  }
  std::ranges::stable_sort(changes, std::greater(), [](const Json& change) {
    return std::pair{change.value("fits", Json()) != false, change.value("gain", 0.0)};
  });
  const Json report = {{"format", 1},
                       {"cycles", before.cycles},
                       {"bottleneck", {{"kind", before.bottleneck.kind}, {"text", before.bottleneck.text}}},
                       {"changes", changes}};
  return {lead + list_changes(changes, before), report.dump(1, ' ', false, Json::error_handler_t::replace) + "\n"};
}

}  // namespace fsim
