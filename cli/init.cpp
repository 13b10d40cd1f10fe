#include "cli/init.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/config.h"
#include "cli/sample_launch.h"
#include "frontend/program.h"
#include "report/names.h"

namespace fsim {
namespace {

std::string line(int indent, const std::string& text, const std::string& comment = "") {
  constexpr int kCommentColumn = 40;
  const std::string start = std::string(indent, ' ') + text;
  return comment.empty() ? start + "\n" : fmt::format("{:{}}  # {}\n", start, kCommentColumn, comment);
}

std::string quoted(const std::string& name) {
  const bool plain =
      std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
  if (plain) return name;
  std::string text = "'";
  for (const char letter : name) text += letter == '\'' ? "''" : std::string(1, letter);
  return text + "'";
}

// As comments, since a value here would win over the source's pragmas.
std::string loops_and_arrays(const Kernel& kernel, int indent) {
  std::string loops;
  std::string arrays;
  std::set<std::string> seen;
  for (const Loop& loop : kernel.loops) {
    const std::string name = kernel.loop_name(loop);
    if (loop.copies || !seen.insert("loop " + name).second) continue;
    loops += line(indent, fmt::format("#   {}: {{unroll: 2}}", quoted(name)),
                  loop.label.empty() ? "" : file_and_line(kernel.locate(loop.position)));
  }
  for (const Array& array : kernel.arrays) {
    const bool on_chip = array.space != Space::Global || (kernel.is_hls() && !array.settable);
    if (!on_chip || array.role != Array::Role::Declared || array.dims == std::vector<std::int64_t>{1} ||
        std::ranges::none_of(kernel.ops,
                             [&](const Op& op) {
                               return is_access(op.code) && (&kernel.arrays[op.array] == &array ||
                                                             op.on_chip == &array - kernel.arrays.data());
                             }) ||
        !seen.insert(array.name).second)
      continue;
    arrays += line(indent,
                   fmt::format("#   {}: {{partition: {{type: cyclic, factor: 2, dim: {}}}}}", quoted(array.name),
                               std::max<std::size_t>(array.dims.size(), 1)),
                   array.dims.empty() ? "sized by the launch" : fmt::format("[{}]", fmt::join(array.dims, "][")));
  }
  return (loops.empty() ? "" : line(indent, "# loops:", "each also takes pipeline and ii") + loops) +
         (arrays.empty() ? "" : line(indent, "# arrays:", "each also takes storage") + arrays);
}

std::string common_design() {
  return line(0, "design:", "a key that is set here wins over the source") +
         line(2, "# cores: 2", "copies of a kernel") + line(2, "# unroll: 4", "threads that a core runs side by side") +
         line(2, "# partition: auto", "banks for each shared and staging array") +
         line(2, "# ping_pong: true", "fetch, compute and write overlap");
}

// The options of this command, so that `fsim run` needs only the sources and the config.
std::string heading(const RunOptions& options, const Entry& config) {
  std::string text = fmt::format("# For: fsim run {}{} --config THIS_FILE\n", fmt::join(options.sources, " "),
                                 options.standard == RunOptions().standard ? "" : " -std=" + options.standard) +
                     line(0, "device: " + quoted(config.scalar_or("device", "zcu102").text),
                          "fsim devices lists the boards and chips");
  std::vector<std::string> items;
  items.reserve(options.include_dirs.size());
  for (const std::string& folder : options.include_dirs) items.push_back(quoted(folder));
  if (!items.empty()) text += line(0, fmt::format("include: [{}]", fmt::join(items, ", ")), "from this file's folder");
  items.clear();
  for (const std::string& define : options.defines) {
    const std::size_t equals = define.find('=');
    items.push_back(fmt::format("{}: {}", quoted(define.substr(0, equals)),
                                equals == std::string::npos ? "1" : quoted(define.substr(equals + 1))));
  }
  return items.empty() ? text : text + line(0, fmt::format("define: {{{}}}", fmt::join(items, ", ")));
}

std::string program_config(const std::vector<Kernel>& kernels) {
  std::string text = "\n# The program's host code gives the launches and the data. Its own arguments go after --.\n" +
                     line(0, "# gpu: {multiProcessorCount: 80}", "what cudaGetDeviceProperties tells it") + "\n" +
                     common_design() + line(2, "kernels:", "the same keys, for one kernel");
  std::set<std::string> seen;
  for (const Kernel& kernel : kernels) {
    const std::string name = kernel.name.substr(0, kernel.name.find('<'));
    if (!seen.insert(name).second) continue;
    std::vector<std::string> arguments;
    for (const Array& array : kernel.arrays) {
      if (array.settable) arguments.push_back(array.name);
    }
    for (const Parameter& parameter : kernel.parameters) {
      if (!parameter.name.empty() && std::ranges::count(arguments, parameter.name) == 0)
        arguments.push_back(parameter.name);
    }
    text += line(4, "# " + quoted(name) + ":",
                 fmt::format("{}; takes {}", file_and_line(kernel.locate(kernel.position)),
                             arguments.empty() ? "nothing" : fmt::format("{}", fmt::join(arguments, ", ")))) +
            line(6, "# cores: 2") + loops_and_arrays(kernel, 6);
  }
  return text;
}

std::string kernel_config(const Compiled& compiled, RunOptions options, Warnings& warnings) {
  const Kernel& kernel = compiled.kernel;
  std::vector<std::string> others = compiled.kernel_names;
  std::erase_if(others,
                [&](const std::string& name) { return name == kernel.name || kernel.name.starts_with(name + "<"); });
  std::string text =
      line(0, "kernel: " + quoted(kernel.name),
           others.empty() || kernel.is_hls() ? "" : fmt::format("there is also: {}", fmt::join(others, ", ")));
  options.overrides.push_back("kernel=" + quoted(kernel.name));
  const SampleLaunch sample = find_sample_launch(kernel, options);
  if (!sample.fault.empty()) {
    warnings.add(
        "init-guess", kernel.locate(kernel.position),
        "the kernel runs with none of the guessed arguments, so correct them; the first guess gave: " + sample.fault);
  }
  if (!sample.launch.empty() || !sample.arguments.empty())
    text += "\n# These sizes and values are guesses. The prediction is for them, so put in your own.\n";
  if (!sample.launch.empty()) text += line(0, "launch: " + sample.launch);
  if (!sample.arguments.empty()) text += line(0, "args:", "a buffer also takes file, fill, save and expect");
  for (const auto& [name, value, type] : sample.arguments) text += line(2, quoted(name) + ": " + value, type);
  return text + "\n" +
         (kernel.is_hls() ? line(0, "design:", "a key that is set here wins over the source") : common_design()) +
         loops_and_arrays(kernel, 2);
}

}  // namespace

std::string initial_config(RunOptions options, Warnings& warnings) {
  const Entry config = load_config("", options.overrides);
  for (const Entry& entry : config.members()) {
    if (entry.key != "device" && entry.key != "kernel")
      warnings.add("setting-unused", entry.where,
                   fmt::format("fsim init does not print '{}'; add it to the config yourself", entry.key));
  }
  CompileRequest request = compile_request(options, config);
  if (request.language == Language::Cuda && request.kernel.empty()) {
    if (const auto kernels = kernels_of_program(request, read_limits(config), warnings))
      return heading(options, config) + program_config(*kernels);
  }
  request.any_kernel = true;
  request.work_dims = 3;
  const std::string start = heading(options, config);
  return start + kernel_config(compile(request, warnings), std::move(options), warnings);
}

}  // namespace fsim
