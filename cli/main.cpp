// The command line: arguments in, reports and an exit code out.
#include <CLI/CLI.hpp>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <limits>

#include "cli/compare.h"
#include "cli/devices.h"
#include "cli/init.h"
#include "cli/report_command.h"
#include "cli/study_commands.h"
#include "cli/trace_commands.h"
#include "cli/translate_command.h"
#include "frontend/standards.h"

namespace fsim {
namespace {

// The parser would read 010 as octal.
std::string as_decimal(std::string number) {
  while (number.size() > 1 && number[0] == '0' && std::isdigit(static_cast<unsigned char>(number[1])) != 0)
    number.erase(0, 1);
  return number;
}

void add_source_options(CLI::App& command, RunOptions& options) {
  command
      .add_option("source", options.sources,
                  "The sources of a CUDA kernel or program, an OpenCL kernel or a Vitis HLS design")
      ->required();
  command.add_option("--set", options.overrides, "Sets one dotted key, over the config")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("-I", options.include_dirs, "Searches a folder for headers")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("-D", options.defines, "Defines a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  command
      .add_option("--std", options.standard,
                  "A standard of C++, C or OpenCL C, for the sources in that language; also as -std=c++17")
      ->type_name("NAME");
}

void add_run_options(CLI::App& command, RunOptions& options, StudyOptions& study) {
  add_source_options(command, options);
  command.add_option("--config", options.config, "The launch, the arguments, the design and the device, in YAML")
      ->type_name("FILE");
  command.add_flag("--exact", options.execution.exact, "Simulates every block, with no fast-forwarding or sampling");
  command.add_flag("--check-races", options.execution.check_races, "Warns of races on shared and global memory");
  command
      .add_flag("--timing-only", options.execution.timing_only,
                "Executes only what the timing depends on, and computes no results")
      ->excludes("--check-races");
  command.add_flag("--quiet", study.quiet, "Prints only diagnostics");
  command.add_option("-j", study.workers, "The most cores to use; by default all. One point takes one")
      ->transform(as_decimal)
      ->check(CLI::Range(1, 4096));
}

// What the command line asks for.
struct Request {
  RunOptions options;
  StudyOptions study;
  std::string against;
  ExportOptions exported;
  std::vector<std::string> viewed;
  TranslateOptions translation;
};

CLI::App& add_command(CLI::App& app, const char* name, const char* purpose, const std::string& example) {
  return *app.add_subcommand(name, purpose)->footer("Example: fsim " + std::string(name) + " " + example);
}

void add_translate(CLI::App& app, Request& request) {
  CLI::App& command = add_command(app, "translate", "Writes the design as a Vitis HLS project",
                                  "kernel.cu --config config.yaml --out project, then make -C project");
  add_run_options(command, request.options, request.study);
  command.add_option("--out", request.translation.folder, "The project's folder")->type_name("DIR")->required();
  command.add_flag("--systemc", request.translation.systemc, "Also writes the kernel as a SystemC module");
  command.add_option("--only", request.translation.kernels, "Writes only this kernel of a program; may be repeated")
      ->type_name("KERNEL")
      ->allow_extra_args(false);
}

void add_trace_commands(CLI::App& app, ExportOptions& exported, std::vector<std::string>& viewed) {
  add_command(app, "view", "Opens a trace, two traces side by side, or a study's folder", "run.fsim")
      .add_option("path", viewed, "The file of --trace, or the folder of --out")
      ->expected(0, 2);
  CLI::App& command = add_command(app, "export", "Writes a trace for Perfetto or GTKWave, or as a picture",
                                  "run.fsim --to timeline.pdf --until 20000 --tracks 'core 0'");
  command.add_option("trace", exported.trace, "The file of fsim run --trace")->required();
  command.add_option("--to", exported.to, "A .json, .vcd, .svg, .pdf or .png file")->type_name("FILE")->required();
  const CLI::Validator cycle = CLI::Range(Cycles{0}, std::numeric_limits<Cycles>::max()).description("");
  command.add_option("--from", exported.from, "The first cycle")
      ->type_name("CYCLE")
      ->transform(as_decimal)
      ->check(cycle);
  command.add_option("--until", exported.until, "The cycle after the last")
      ->type_name("CYCLE")
      ->transform(as_decimal)
      ->check(cycle);
  command.add_option("--track,--tracks", exported.tracks, "Keeps the tracks with this in their path; * is any text")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
}

void add_commands(CLI::App& app, Request& request) {
  auto& [options, study, against, exported, viewed, translation] = request;
  CLI::App& run =
      add_command(app, "run", "Predicts one design point",
                  "kernel.cu --config config.yaml --set design.unroll=8\n"
                  "A whole program's own arguments come last: fsim run main.cu kernels.cu util.c -I include -- -n 256");
  add_source_options(add_command(app, "init", "Prints a commented config for the sources", "kernel.cu > config.yaml"),
                     options);
  CLI::App& sweep = add_command(app, "sweep", "Predicts every point of the config's 'sweep'",
                                "kernel.cu --config sweep.yaml --out study");
  CLI::App& explore = add_command(app, "explore", "Searches for the best designs that fit",
                                  "kernel.cu --config config.yaml --out study");
  CLI::App& codesign = add_command(app, "codesign", "Splits a program's kernels between soft cores and hardware",
                                   "main.cu --set device=pynq-z2 --set budget=0.5 --out study");
  CLI::App& advise = add_command(app, "advise", "Simulates the changes that should cure the bottleneck",
                                 "kernel.cu --config config.yaml");
  CLI::App& compare = add_command(app, "compare", "Puts a prediction beside a real synthesis report",
                                  "kernel.cpp --config config.yaml --against syn/report/csynth.rpt");
  add_command(app, "report", "Writes the tables and figures of a study", "study, then open study/report/report.html")
      .add_option("folder", study.folder, "The --out folder of fsim sweep, explore or codesign")
      ->required();
  add_trace_commands(app, exported, viewed);
  add_translate(app, request);
  add_command(app, "devices", "Lists the boards and chips", "| grep zcu");

  for (CLI::App* command : {&run, &sweep, &explore, &codesign, &advise, &compare})
    add_run_options(*command, options, study);
  for (CLI::App* command : {&run, &advise, &compare})
    command->add_option("--json", options.json, "Writes the full report; - is standard output")->type_name("FILE");
  for (CLI::App* command : {&sweep, &explore, &codesign})
    command->add_option("--out", study.folder, "The study's folder; a study that was stopped goes on")
        ->type_name("DIR")
        ->required();
  run.add_option("--trace", options.trace, "Writes a trace for fsim view and fsim export")->type_name("FILE.fsim");
  compare.add_option("--against", against, "A csynth.rpt or csynth.xml of Vitis HLS or Vivado HLS")
      ->type_name("REPORT")
      ->required();

  CLI::Option* slurm = sweep.add_flag("--slurm", study.slurm, "Runs the shards as a Slurm job array, and merges them");
  sweep.add_option("--shard", study.shard, "Runs only every Nth point, from the Ith")
      ->type_name("I/N")
      ->excludes(slurm);
  sweep.add_option("--shards", study.slurm_shards, "The size of the job array")
      ->transform(as_decimal)
      ->check(CLI::Range(1, 1000))
      ->needs(slurm);
  sweep.add_option("--sbatch", study.sbatch_options, "An option for sbatch, as in --sbatch=--partition=short")
      ->allow_extra_args(false)
      ->needs(slurm);
  CLI::Option* all = explore.add_flag("--exhaustive", study.exhaustive, "Evaluates the whole space");
  explore
      .add_option("--evaluations", study.evaluations,
                  "The points to evaluate; by default a tenth of the space, from 32 to 600")
      ->transform(as_decimal)
      ->check(CLI::Range(1, 5000))
      ->excludes(all);
}

// Returns what goes to standard output.
std::string carry_out(const std::string& command, Request& request, Warnings& warnings) {
  auto& [options, study, against, exported, viewed, translation] = request;
  if (command == "view") view(viewed);
  if (command == "export") {
    export_trace(exported);
    return "";
  }
  if (command == "devices") return DeviceCatalog(data_folder() / "configs").listing();
  if (command == "report") return report_study(study.folder, warnings);
  if (command == "init") return initial_config(options, warnings);
  if (command == "translate") {
    const std::string text = translate_design(options, translation, warnings);
    return study.quiet ? "" : text;
  }
  if (options.json == "-") options.execution.output = STDERR_FILENO;
  const Reports reports = command == "sweep"      ? Reports{sweep(options, study, warnings)}
                          : command == "explore"  ? Reports{explore(options, study, warnings)}
                          : command == "codesign" ? Reports{codesign(options, study, warnings)}
                          : command == "advise"   ? advise(options, study, warnings)
                          : command == "compare"  ? run_and_compare(options, against, warnings)
                                                  : run(options, warnings);
  if (options.json == "-") return reports.json;
  if (!options.json.empty()) write_file(options.json, reports.json, {});
  return study.quiet ? "" : reports.text;
}

// An unset variable of a script gives one. The parser would take it for no option, or `--json=` for `--json NEXT`.
void refuse_empty_values(const std::vector<std::string>& arguments) {
  std::string before = "fsim";
  for (const std::string& argument : arguments) {
    const bool cut_short = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    if (cut_short || argument.empty()) {
      throw Error(ExitCode::BadConfig, "command-line", {},
                  "the value after '" + (cut_short ? argument : before) + "' is empty");
    }
    before = argument;
  }
}

void check_standard(const CLI::App& command, const RunOptions& options, Warnings& warnings) {
  const CLI::Option* option = command.get_option_no_throw("--std");
  const auto takes_it = [&](const std::string& source) { return is_standard_for(options.standard, source); };
  if (option != nullptr && !option->empty() && std::ranges::none_of(options.sources, takes_it))
    warnings.add("setting-unused", {},
                 "-std=" + options.standard + " has no effect, since no source is in its language");
}

std::string dispatch(std::vector<std::string> arguments, Warnings& warnings) {
  CLI::App app("Predicts the time, bank conflicts and resources of CUDA, OpenCL or HLS C++ code on an FPGA.", "fsim");
  app.set_version_flag("--version", "fsim " FSIM_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Start with `fsim init kernel.cu > config.yaml`. `fsim COMMAND --help` has each command's options.");
  Request request;
  add_commands(app, request);

  if (const auto own = std::ranges::find(arguments, "--"); own != arguments.end()) {
    request.options.program_arguments.assign(own + 1, arguments.end());
    arguments.erase(own, arguments.end());
  }
  for (std::string& argument : arguments) {
    if (argument.starts_with("-std=")) argument.insert(0, "-");
  }
  refuse_empty_values(arguments);
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& asked) {
    app.exit(asked);
    return "";
  } catch (const CLI::ParseError& fault) {
    throw Error(ExitCode::BadConfig, "command-line", {}, std::string(fault.what()) + "; see fsim --help");
  }
  if (app.get_subcommands().empty())
    throw Error(ExitCode::BadConfig, "command-line", {}, "name a command, such as run; see fsim --help");
  const CLI::App& command = *app.get_subcommands().front();
  if (!request.options.program_arguments.empty() && command.get_option_no_throw("source") == nullptr) {
    throw Error(ExitCode::BadConfig, "command-line", {},
                "the arguments after -- are for a whole CUDA program, and fsim " + command.get_name() + " runs none");
  }
  check_standard(command, request.options, warnings);
  return carry_out(command.get_name(), request, warnings);
}

// A crash is a fault in fsim, and gets that exit code. The stack is widened for the recursion over unrolled code.
void guard_process() {
  constexpr rlim_t kStackBytes = rlim_t{100} << 20U;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) == 0) {
    stack.rlim_cur = std::min(std::max(stack.rlim_cur, kStackBytes), stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  static std::array<char, 1U << 16U> spare_stack;
  const stack_t spare{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int /*signal*/) {
    constexpr std::string_view kMessage = "fsim: error: fsim crashed; the fault is its own [internal]\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(static_cast<int>(ExitCode::Internal));
  };
  // A file that reaches its limit is then an error that can be reported.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) sigaction(signal, &action, nullptr);
}

ExitCode execute_command(const std::vector<std::string>& arguments) {
  guard_process();
  Warnings warnings;
  std::string output;
  std::optional<Error> failure;
  try {
    output = dispatch(arguments, warnings);
  } catch (const Error& error) {
    failure = error;
  } catch (const std::bad_alloc&) {
    failure = Error(ExitCode::Limit, "memory-limit", {},
                    "this machine ran out of memory before limits.memory_mb was reached");
  } catch (const std::filesystem::filesystem_error& error) {
    failure = Error(ExitCode::BadConfig, "cannot-write", {error.path1().string()}, error.code().message());
  } catch (const std::exception& error) {
    failure = Error(ExitCode::Internal, "internal", {}, error.what());
  }
  for (const Diagnostic& warning : warnings.all()) std::cerr << to_string(warning) << '\n';
  if (!(std::cout << output << std::flush))
    failure = Error(ExitCode::BadConfig, "cannot-write", {}, "cannot write to standard output");
  if (!failure) return ExitCode::Ok;
  std::cerr << failure->what() << '\n';
  return failure->code();
}

}  // namespace
}  // namespace fsim

int main(int argc, char** argv) { return static_cast<int>(fsim::execute_command({argv + 1, argv + argc})); }
