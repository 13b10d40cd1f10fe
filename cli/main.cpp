// The command line: arguments in, reports and an exit code out.
#include <CLI/CLI.hpp>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "cli/compare.h"
#include "cli/devices.h"
#include "cli/init.h"
#include "cli/run.h"

namespace fsim {
namespace {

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
  command.add_option("--std", options.standard, "The C++ standard, also as -std=c++17")->type_name("NAME");
}

void add_run_options(CLI::App& command, RunOptions& options, bool& quiet) {
  add_source_options(command, options);
  command.add_option("--config", options.config, "The launch, the arguments, the design and the device, in YAML")
      ->type_name("FILE");
  command.add_option("--json", options.json, "Writes the full report; - is standard output")->type_name("FILE");
  command.add_flag("--exact", options.execution.exact, "Simulates every block, with no fast-forwarding or sampling");
  command.add_flag("--check-races", options.execution.check_races, "Warns of races on shared and global memory");
  command.add_flag("--quiet", quiet, "Prints only diagnostics");
  command.footer(
      "Example: fsim run benchmarks/matmul/kernel.cu --config benchmarks/matmul/config.yaml --set design.unroll=8\n"
      "A whole program's own arguments come last: fsim run main.cu kernels.cu util.c -I include -- -n 256");
}

// Returns what goes to standard output.
std::string dispatch(std::vector<std::string> arguments, Warnings& warnings) {
  CLI::App app("Predicts the time, bank conflicts and resources of CUDA, OpenCL or HLS C++ code on an FPGA.", "fsim");
  app.set_version_flag("--version", "fsim " FSIM_VERSION);
  app.require_subcommand(0, 1);
  RunOptions options;
  bool quiet = false;
  CLI::App* run_command = app.add_subcommand("run", "Predicts one design point");
  add_run_options(*run_command, options, quiet);
  std::string against;
  CLI::App* compare_command = app.add_subcommand("compare", "Puts a prediction beside a real synthesis report");
  add_run_options(*compare_command, options, quiet);
  compare_command->add_option("--against", against, "A csynth.rpt or csynth.xml of Vitis HLS or Vivado HLS")
      ->type_name("REPORT")
      ->required();
  compare_command->footer("Example: fsim compare kernel.cpp --config config.yaml --against syn/report/csynth.rpt");
  CLI::App* init_command = app.add_subcommand("init", "Prints a commented config for the sources");
  add_source_options(*init_command, options);
  init_command->footer("Example: fsim init kernel.cu > config.yaml");
  const CLI::App* devices_command = app.add_subcommand("devices", "Lists the boards and chips");

  if (const auto own = std::ranges::find(arguments, "--"); own != arguments.end()) {
    options.program_arguments.assign(own + 1, arguments.end());
    arguments.erase(own, arguments.end());
  }
  for (std::string& argument : arguments) {
    if (argument.starts_with("-std=")) argument.insert(0, "-");
  }
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& asked) {
    app.exit(asked);
    return "";
  } catch (const CLI::ParseError& fault) {
    throw Error(ExitCode::BadConfig, "command-line", {}, std::string(fault.what()) + "; see fsim --help");
  }
  if (devices_command->parsed()) return DeviceCatalog(data_folder() / "configs").listing();
  if (init_command->parsed()) return initial_config(options, warnings);
  if (!run_command->parsed() && !compare_command->parsed())
    throw Error(ExitCode::BadConfig, "command-line", {},
                "name a command, run, init, compare or devices; see fsim --help");

  if (options.json == "-") options.execution.output = STDERR_FILENO;
  const Reports reports =
      compare_command->parsed() ? run_and_compare(options, against, warnings) : run(options, warnings);
  if (options.json == "-") return reports.json;
  if (!options.json.empty()) write_file(options.json, reports.json, {});
  return quiet ? "" : reports.text;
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
