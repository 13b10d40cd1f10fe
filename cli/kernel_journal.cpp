#include "cli/kernel_journal.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/files.h"
#include "report/report.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

std::string line_of(const std::string& kernel, const PointSettings& settings, const Json& rest) {
  Json line = {{"kernel", kernel}, {"settings", Json::parse(as_json(settings))}};
  line.update(rest);
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Diagnostic diagnostic_in(const Json& json, Severity severity) {
  return {json.at("id"), severity, {json.at("file"), json.at("line")}, json.at("text")};
}

KernelTiming timing_in(const Json& line) {
  if (line.contains("error")) return {diagnostic_in(line["error"], Severity::Error)};
  KernelTiming timing{.rows = line.at("kernels").dump()};
  Prediction& total = timing.total;
  total.cycles = line.at("cycles");
  total.exact = line.at("exact");
  total.launches = 0;
  for (const Json& row : line["kernels"]) total.launches += row.at("launches").get<std::int64_t>();
  for (const ResourceKind& kind : kResourceKinds) {
    total.resources.*kind.count = line.at("resources").at(kind.key).get<std::uint32_t>();
    total.unreported.*kind.count = line.at("unreported_resources").at(kind.key).get<std::uint32_t>();
  }
  total.conflicts = {line.at("bank_conflicts").at("accesses"), line["bank_conflicts"].at("stall_cycles")};
  total.bottleneck = {line.at("bottleneck").at("kind"), line["bottleneck"].at("text")};
  for (const Cause& cause : kCauses) total.causes.*cause.cycles = line.at("cycles_by_cause").at(cause.key);
  total.assumptions = line.at("assumptions");
  for (const Json& warning : line.at("diagnostics"))
    timing.warnings.push_back(diagnostic_in(warning, Severity::Warning));
  if (const Json& row = line["kernels"].at(0); row.contains("cache"))
    timing.miss_rate =
        row["cache"].at("misses").get<double>() / std::max(row["cache"].at("accesses").get<double>(), 1.0);
  return timing;
}

}  // namespace

std::string timing_line(const std::string& kernel, const PointSettings& settings, const ProgramPrediction& prediction,
                        const CacheCounts* cache, const Target& target, const Warnings& warnings) {
  Json report = Json::parse(json_report(prediction, target, warnings.all(), {.config = "{}"}));
  for (const char* key : {"program", "provenance", "target", "fits"}) report.erase(key);
  // Those of the total tell of a host and its link too.
  report["assumptions"] = Json::array();
  for (const Prediction& instance : prediction.kernels) {
    for (const std::string& assumption : instance.assumptions) report["assumptions"].push_back(assumption);
  }
  for (Json& row : report["kernels"]) {
    row["runs_in"] = cache == nullptr ? "hardware" : "software";
    if (cache == nullptr) continue;
    row["cache"] = {{"accesses", std::llround(cache->accesses)},
                    {"misses", std::llround(cache->misses)},
                    {"write_backs", std::llround(cache->write_backs)}};
  }
  return line_of(kernel, settings, report);
}

std::string failure_line(const std::string& kernel, const PointSettings& settings, const Error& error) {
  const Diagnostic& first = error.first();
  const Json failure = {{"id", first.id},
                        {"exit_code", static_cast<int>(error.code())},
                        {"file", first.where.file},
                        {"line", first.where.line},
                        {"text", first.text}};
  return line_of(kernel, settings, {{"error", failure}});
}

KernelJournal::KernelJournal(const std::filesystem::path& folder)
    : path_(folder / "kernels.jsonl"), file_(path_, O_WRONLY | O_CREAT | O_APPEND) {
  const std::string text = read_file(path_, {});
  const std::size_t whole = text.rfind('\n') + 1;
  Location where{path_.string()};
  for (std::size_t start = 0; start < whole; start = text.find('\n', start) + 1) {
    ++where.line;
    take(text.substr(start, text.find('\n', start) - start), where);
  }
  // A line that was cut short would run into the next.
  std::filesystem::resize_file(path_, whole);
}

void KernelJournal::take(const std::string& line, const Location& where) {
  try {
    const Json json = Json::parse(line);
    stored_.try_emplace({json.at("kernel"), json.at("settings").dump()}, Stored{line, timing_in(json)});
  } catch (const Json::exception&) {
    throw Error(ExitCode::BadConfig, "bad-study", where, "this line is not the time of a kernel; remove it");
  }
}

const KernelTiming* KernelJournal::find(const std::string& kernel, const PointSettings& settings) const {
  const auto found = stored_.find({kernel, as_json(settings)});
  return found == stored_.end() ? nullptr : &found->second.timing;
}

void KernelJournal::add(const std::string& line) {
  if (const Json json = Json::parse(line); json.contains("error")) {
    const Diagnostic error = diagnostic_in(json["error"], Severity::Error);
    const auto code = static_cast<ExitCode>(json["error"]["exit_code"].get<int>());
    if (code == ExitCode::Internal || (code == ExitCode::Limit && error.id != "unroll-limit"))
      throw Error(code, {error});
  }
  file_.append(line + "\n");
  take(line, {path_.string()});
}

void KernelJournal::finish() const {
  std::string text;
  for (const auto& [key, stored] : stored_) text.append(stored.line).append("\n");
  write_file(path_, text, {});
}

}  // namespace fsim
