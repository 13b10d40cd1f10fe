// A comparison as text and as JSON.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/comparison.h"
#include "report/json_fields.h"
#include "report/names.h"
#include "report/table.h"

namespace fsim {
namespace {

using Figure = Comparison::Figure;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

const char* match_name(Comparison::Match match) {
  return std::array{"label", "line", "order", "none"}.at(static_cast<std::size_t>(match));
}

std::string count_text(const std::optional<double>& count) { return count ? mean_text(*count) : "?"; }

std::string reported_text(const Figure& figure) {
  if (!figure.reported) return "-";
  const auto& [min, max] = *figure.reported;
  return min == max ? count_text(max) : count_text(min) + " ~ " + count_text(max);
}

std::string predicted_text(const Figure& figure) { return figure.predicted ? count_text(figure.predicted) : "-"; }

std::string error_text(const Figure& figure) {
  const std::optional<double> error = figure.error();
  if (!error) return "-";
  return *error == 0 ? "0%" : fmt::format("{:+.1f}%", 100 * *error);
}

std::string loop_title(const Prediction::LoopRow& loop) {
  return loop.label.empty() ? file_and_line(loop.where) : loop.label;
}

std::string totals_table(const Comparison& comparison) {
  std::vector<TableRow> rows{{"Total", "Report", "fsim", "Error"}};
  const auto add = [&](const char* title, const Figure& figure) {
    rows.push_back({title, reported_text(figure), predicted_text(figure), error_text(figure)});
  };
  add("Cycles", comparison.cycles);
  for (std::size_t kind = 0; kind < kResourceKinds.size(); ++kind)
    add(kResourceKinds[kind].title, comparison.resources[kind]);
  return format_table(rows, "lrrr");
}

// A line for each side of a loop and one for the errors, since twelve columns would not fit a screen.
std::string loops_table(const Comparison& comparison) {
  std::vector<TableRow> rows{{"", "Loop", "Trip", "II", "Depth", "Cycles"}};
  for (const Comparison::Loop& loop : comparison.loops) {
    const auto add = [&](const char* side, const std::string& title, std::string (*text)(const Figure&)) {
      rows.push_back({side, title, text(loop.trip), text(loop.ii), text(loop.depth), text(loop.cycles)});
    };
    if (rows.size() > 1) rows.emplace_back();
    if (loop.reported) add(loop.predicted ? "Report" : "Report only", loop.reported->name, reported_text);
    if (loop.predicted) add(loop.reported ? "fsim" : "fsim only", loop_title(*loop.predicted), predicted_text);
    if (loop.match != Comparison::Match::None)
      add("Error", loop.match == Comparison::Match::Order ? "(paired by order)" : "", error_text);
  }
  return comparison.loops.empty() ? "" : "\n" + format_table(rows, "llrrrr");
}

Json number(const std::optional<double>& value) { return value ? rounded(*value) : Json(); }

Json to_json(const Figure& figure) {
  const SynthesisReport::Range reported = figure.reported.value_or(SynthesisReport::Range{});
  return {{"report", number(reported.max)},
          {"report_min", number(reported.min)},
          {"fsim", number(figure.predicted)},
          {"error", number(figure.error())}};
}

Json to_json(const Comparison::Loop& loop) {
  Json json = {{"report", nullptr},
               {"fsim", nullptr},
               {"match", match_name(loop.match)},
               {"trip", to_json(loop.trip)},
               {"ii", to_json(loop.ii)},
               {"depth", to_json(loop.depth)},
               {"cycles", to_json(loop.cycles)}};
  if (const auto& theirs = loop.reported)
    json["report"] = {{"name", theirs->name}, {"module", theirs->module}, {"level", theirs->level}};
  if (const auto& ours = loop.predicted)
    json["fsim"] = {{"label", ours->label}, {"file", ours->where.file}, {"line", ours->where.line}};
  return json;
}

}  // namespace

std::string comparison_text(const SynthesisReport& report, const Prediction& prediction, const Target& target) {
  const Comparison comparison = compare(report, prediction);
  const std::string clock = report.clock_ns ? fmt::format(" at {:.4g} ns", *report.clock_ns) : "";
  const std::string designs = format_table(
      {{"Report", fmt::format("{} on {}{}, {}-{}", report.top, report.part, clock, report.tool, report.version)},
       {"fsim", fmt::format("{} on {} at {:.4g} ns, {}, {} memory", prediction.kernel, target.part.name,
                            target.clock_ns, name_of(target.tool), name_of(target.memory))}},
      "ll");
  return designs + "\n" + totals_table(comparison) + loops_table(comparison);
}

std::string comparison_json(const SynthesisReport& report, const Prediction& prediction, const Target& target,
                            const std::vector<Diagnostic>& diagnostics) {
  const Comparison comparison = compare(report, prediction);
  Json json = {{"format", kFormat},
               {"report",
                {{"file", report.file},
                 {"top", report.top},
                 {"part", report.part},
                 {"clock_ns", number(report.clock_ns)},
                 {"tool", report.tool + "-" + report.version}}},
               {"fsim",
                {{"top", prediction.kernel},
                 {"part", target.part.name},
                 {"clock_ns", number(target.clock_ns)},
                 {"tool", name_of(target.tool)},
                 {"memory", name_of(target.memory)}}},
               {"cycles", to_json(comparison.cycles)},
               {"resources", Json::object()},
               {"loops", Json::array()},
               {"diagnostics", Json::array()}};
  for (std::size_t kind = 0; kind < kResourceKinds.size(); ++kind)
    json["resources"][kResourceKinds[kind].key] = to_json(comparison.resources[kind]);
  for (const Comparison::Loop& loop : comparison.loops) json["loops"].push_back(to_json(loop));
  for (const Diagnostic& diagnostic : diagnostics) json["diagnostics"].push_back(to_json(diagnostic));
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace fsim
