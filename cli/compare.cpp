#include "cli/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/config.h"
#include "cli/files.h"
#include "report/comparison.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

class Loader {
 public:
  Loader(const fs::path& file, Warnings& warnings) : folder_(file.parent_path()), warnings_(warnings) {
    const SynthesisReport top = read(file);
    loaded_.report = top;
    seen_.insert(top.top);
    add_callees(top);
  }

  [[nodiscard]] const LoadedReport& loaded() const { return loaded_; }

 private:
  SynthesisReport read(const fs::path& file) {
    loaded_.files.push_back(file);
    return parse_synthesis_report(read_text(file, {}), file.string());
  }

  [[nodiscard]] std::optional<fs::path> report_of(const std::string& module, const char* extension) const {
    const fs::path file = folder_ / (module + "_csynth" + extension);
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) ? std::optional(file) : std::nullopt;
  }

  // The modules that Vitis has made of this one's pipelined loops, going by the names of the files.
  [[nodiscard]] std::vector<std::string> pipelines_of(const std::string& module) const {
    constexpr std::string_view kEnding = "_csynth.xml";
    std::vector<std::string> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / ".", ignored)) {
      const std::string name = entry.path().filename().string();
      if (name.starts_with(module + "_Pipeline_") && name.ends_with(kEnding))
        found.push_back(name.substr(0, name.size() - kEnding.size()));
    }
    std::ranges::sort(found);
    return found;
  }

  // A module's XML report does not list its calls, but its twin in text does.
  std::vector<std::string> callees_of(const SynthesisReport& report) {
    if (report.scope != SynthesisReport::Scope::ModuleUnnamed) return report.callees;
    const std::optional<fs::path> twin = report_of(report.top, ".rpt");
    return twin ? read(*twin).callees : pipelines_of(report.top);
  }

  void add_callees(const SynthesisReport& caller) {
    const bool xml = caller.scope == SynthesisReport::Scope::ModuleUnnamed;
    for (const std::string& module : callees_of(caller)) {
      if (!seen_.insert(module).second) continue;
      std::optional<fs::path> file = report_of(module, xml ? ".xml" : ".rpt");
      if (!file) file = report_of(module, xml ? ".rpt" : ".xml");
      if (!file) {
        warnings_.add("report-incomplete", {caller.file},
                      fmt::format("there is no {0}_csynth.rpt or .xml beside this report, so any loops of '{0}' are "
                                  "left out",
                                  module));
        continue;
      }
      const SynthesisReport callee = read(*file);
      std::ranges::copy(callee.loops, std::back_inserter(loaded_.report.loops));
      add_callees(callee);
    }
  }

  fs::path folder_;
  Warnings& warnings_;
  LoadedReport loaded_;
  std::set<std::string> seen_;
};

void protect(const std::vector<fs::path>& reports, const fs::path& output, const Location& where) {
  if (std::ranges::any_of(reports, [&](const fs::path& report) { return same_file(output, report); })) {
    throw Error(ExitCode::BadConfig, "cannot-write", where,
                fmt::format("writing '{}' would overwrite a synthesis report", output.string()));
  }
}

}  // namespace

LoadedReport load_synthesis_report(const fs::path& file, Warnings& warnings) { return Loader(file, warnings).loaded(); }

Reports run_and_compare(RunOptions options, const std::string& against, Warnings& warnings) {
  const auto [report, files] = load_synthesis_report(against, warnings);
  const Entry config = load_config(options.config, options.overrides);
  if (!options.json.empty() && options.json != "-") protect(files, options.json, {});
  for (const Entry& argument : config["args"].members()) {
    const Entry* save = argument.kind == Entry::Kind::Map ? argument.find("save") : nullptr;
    if (save != nullptr) protect(files, save->file(), save->where);
  }
  // A synthesis report counts no stalls.
  if (config.find("memory") == nullptr && config.find("count") == nullptr)
    options.overrides.emplace_back("memory=ideal");

  options.one_kernel = true;
  Reports reports = run(options, warnings);
  check_same_design(report, reports.prediction, reports.target, warnings);
  reports.text = comparison_text(report, reports.prediction, reports.target);
  reports.json = comparison_json(report, reports.prediction, reports.target, warnings.all());
  return reports;
}

}  // namespace fsim
