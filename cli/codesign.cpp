// `fsim codesign`
#include <fmt/format.h>

#include <algorithm>

#include "cli/codesign_output.h"
#include "cli/config.h"
#include "cli/study_summary.h"
#include "cli/warnings.h"

namespace fsim {
namespace {

// The points are the best split, all in software, all in hardware, and the best at each tighter budget.
constexpr int kFirstTighter = 3;

std::unique_ptr<WholeProgram> run_whole_program(const PointRunner& runner, Warnings& warnings) {
  const Entry& config = runner.config();
  const CompileRequest request = compile_request(runner.options(), config);
  for (const char* key : {"launch", "args"}) {
    if (const Entry* entry = config.find(key))
      throw entry->error(fmt::format("'{}' is for one kernel, but fsim codesign runs a whole program", key));
  }
  if (const Entry* link = config.find("link"))
    warnings.add("setting-unused", link->where, "the soft cores share the kernels' memory, so 'link' has no effect");
  if (request.language == Language::Cuda) {
    if (auto program = prepare_program(runner.options(), config, request, read_limits(config), warnings))
      return program;
  }
  throw Error(ExitCode::BadConfig, "command-line", {request.source},
              "fsim codesign needs a whole CUDA program, with a main() that launches its kernels");
}

// A loop or an array that is not there must not pass for a design that cannot be built, or for another kernel's.
void check_names(WholeProgram& program, const std::vector<CodesignKernel>& kernels, const PointRunner& runner,
                 Warnings& warnings) {
  PointSettings smallest;
  for (const CodesignKernel& kernel : kernels)
    std::ranges::copy(settings_of(kernel.grid, Choice(kernel.grid.size())), std::back_inserter(smallest));
  Warnings all;
  try {
    program.evaluate(runner.config_with(smallest), read_limits(runner.config()), all);
  } catch (const Error& error) {
    if (error.first().id == "unknown-name") throw;
  }
  for (const Diagnostic& warning : all.all()) {
    if (warning.text.ends_with("is never launched")) warnings.add(warning.id, warning.where, warning.text);
  }
}

void store_points(const Findings& findings, const CodesignSearch::Setup& setup, const Warnings& warnings,
                  StudyStore& store) {
  const auto add = [&](std::int64_t index, const std::optional<System>& system, Pin all) {
    if (store.lines().contains(index)) return;
    store.add(index, system ? system_line(index, *system, setup, warnings)
                            : no_system_line(index, all, findings.failures.at(all), setup));
  };
  add(0, findings.best, Pin::Free);
  add(1, findings.software, Pin::Software);
  add(2, findings.hardware, Pin::Hardware);
  for (int step = 0; step < count_of(findings.tighter); ++step)
    add(kFirstTighter + step, findings.tighter[step], Pin::Free);
  store.finish();
}

}  // namespace

std::string codesign(const RunOptions& options, const StudyOptions& study, Warnings& warnings) {
  const PointRunner runner(options, study.workers, warnings);
  const CodesignSettings settings = read_codesign(runner);
  const std::unique_ptr<WholeProgram> program = run_whole_program(runner, warnings);
  const Target& target = program->target_for(runner.config(), warnings);
  if (!target.part.capacity) {
    throw runner.config()["device"].error(fmt::format(
        "fsim codesign must know the size of {}; give a device file with its 'resources'", target.part.name));
  }
  const std::vector<CodesignKernel> kernels = read_kernels(runner, settings, *program);
  check_names(*program, kernels, runner, warnings);

  StudyStore store(study.folder, {"codesign", system_keys(kernels), kFirstTighter + Findings::kTighterBudgets}, runner,
                   *program, {});
  KernelJournal journal(study.folder);
  const CodesignSearch::Setup setup{runner, *program, target, settings, kernels, study};
  CodesignSearch search(setup, journal);
  const Findings findings = search.run();
  journal.finish();

  store_points(findings, setup, warnings, store);
  close_study(study.folder);
  for (const System::Placed& placed : findings.best.kernels) {
    add_all(warnings, placed.timing->warnings);
  }
  return codesign_text(findings, setup);
}

}  // namespace fsim
