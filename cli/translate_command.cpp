#include "cli/translate_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "cli/config.h"
#include "cli/files.h"
#include "cli/program_design.h"
#include "cli/project_folder.h"
#include "cli/subject.h"
#include "model/hls/build.h"
#include "model/text.h"
#include "sim/simulate.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

// The keys that give the target, with the defaults that would be others for HLS C++.
std::string target_yaml(const Entry& config, const Target& target, const fs::path& folder) {
  Entry kept = config;
  if (config["tool"].find("name") == nullptr)
    apply_override(kept, fmt::format("tool.name={}-{}", target.tool.name, target.tool.version));
  if (target.memory == MemoryMode::Ideal && target.count == CountMode::Executed) apply_override(kept, "count=executed");
  std::string text;
  for (const std::string& key : split("device clock_ns clock_mhz tool memory count budget limits", ' ')) {
    if (kept.find(key) == nullptr) continue;
    Entry entry = kept[key];
    if (key == "device" && entry.kind == Entry::Kind::Scalar && fs::is_regular_file(entry.file()))
      entry.text = fs::relative(fs::absolute(entry.file()), fs::absolute(folder)).string();
    text += fmt::format("{}: {}\n", key, to_yaml_line(entry));
  }
  return text;
}

// Each kernel of a program has a folder of its own.
std::string folder_name(const std::string& kernel, std::set<std::string>& taken) {
  std::string stem = kernel;
  std::ranges::replace_if(stem, [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) == 0; }, '_');
  while (stem.size() > 1 && stem.ends_with('_')) stem.pop_back();
  std::string name = stem;
  for (int number = 2; !taken.insert(lower_case(name)).second; ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

// A template's name stands for all its instances.
void keep_wanted(std::vector<LaunchRecord>& launches, const std::vector<std::string>& wanted) {
  const auto names = [](const std::string& name, const std::string& kernel) {
    return kernel == name || kernel.starts_with(name + "<");
  };
  std::vector<std::string> all;
  all.reserve(launches.size());
  for (const LaunchRecord& launch : launches) all.push_back(launch.kernel.name);
  for (const std::string& name : wanted) {
    if (std::ranges::any_of(all, [&](const std::string& kernel) { return names(name, kernel); })) continue;
    throw Error(ExitCode::BadConfig, "unknown-kernel", {},
                fmt::format("no kernel '{}' was launched{}", name, suggest(name, all)));
  }
  std::erase_if(launches, [&](const LaunchRecord& launch) {
    return !wanted.empty() &&
           std::ranges::none_of(wanted, [&](const std::string& name) { return names(name, launch.kernel.name); });
  });
}

struct Job {
  const Entry& config;
  const Target& target;
  const Limits& limits;
  bool exact;
  bool systemc;
  Cycles cycles;  // of the whole run
};

std::pair<Project, Cycles> translate_launch(const Job& job, const LaunchRecord& launch, const Design& design,
                                            const fs::path& folder, Warnings& warnings) {
  const Kernel& kernel = launch.kernel;
  Warnings given_already;
  Outline outline;
  const Hardware hardware = kernel.is_hls()
                                ? build_hls(kernel, launch.profile, design, job.target, job.limits, given_already)
                                : build(kernel, launch.profile, design, job.target, job.limits, given_already, outline);
  Chosen chosen{launch, design, job.target, hardware, outline, job.cycles, target_yaml(job.config, job.target, folder)};
  if (!kernel.is_hls()) {
    Workload workload(kernel, hardware, launch.profile, job.target, job.limits, given_already);
    chosen.cycles = simulate(hardware, launch.profile, workload, job.target, job.limits, job.exact).cycles;
  }
  for (const Entry& command : job.config["tool"]["commands"].as_list()) chosen.commands.push_back(command.word());
  chosen.systemc = job.systemc;
  return {kernel.is_hls() && !kernel.opencl ? translate_directives(chosen) : translate_kernel(chosen, warnings),
          chosen.cycles};
}

}  // namespace

std::string translate_design(RunOptions options, const TranslateOptions& asked, Warnings& warnings) {
  const auto& [folder, systemc, wanted] = asked;
  const Entry config = load_config(options.config, options.overrides);
  if (options.execution.timing_only)
    throw Error(ExitCode::BadConfig, "command-line", {},
                "--timing-only computes no results, and the test bench needs them");
  if (systemc && compile_request(options, config).language == Language::Hls)
    throw Error(ExitCode::BadConfig, "command-line", {options.sources.front()},
                "--systemc is for CUDA and OpenCL kernels");
  if (const Entry* sweep = config.find("sweep"))
    warnings.add("setting-unused", sweep->where, "fsim translate writes one design point; fsim sweep reads 'sweep'");
  const Limits limits = read_limits(config);
  std::vector<LaunchRecord> launches;
  options.records = &launches;
  const std::unique_ptr<Subject> subject = prepare(options, config, limits, warnings);
  const Evaluated found = subject->evaluate(config, limits, warnings);
  keep_wanted(launches, wanted);
  const Job job{config, *found.target, limits, options.execution.exact, systemc, found.prediction.cycles};

  // The evaluation has checked the names of the kernels.
  std::vector<std::string> kernels;
  for (const Entry& own : config["design"]["kernels"].members()) kernels.push_back(own.key);
  Warnings given_already;
  ProgramDesign designs(config, kernels, given_already);
  std::vector<ProjectFile> files;
  std::set<std::string> taken{"makefile"};
  std::vector<std::string> folders;
  std::string text;
  for (const LaunchRecord& launch : launches) {
    const fs::path own = folders.emplace_back(subject->is_program ? folder_name(launch.kernel.name, taken) : "");
    auto [project, cycles] = translate_launch(job, launch, designs.of(launch.kernel), folder / own, warnings);
    for (const std::string& header : project.support)
      project.files.push_back({header, read_file(data_folder() / "support" / header, {})});
    for (ProjectFile& file : project.files) files.push_back({(own / file.path).string(), std::move(file.content)});
    text +=
        fmt::format("{}: {} cycles predicted, written to {}\n", launch.kernel.name, cycles, (folder / own).string());
  }
  if (subject->is_program && !folders.empty()) files.push_back(program_makefile(folders, systemc));
  write_project(folder, files);
  return text;
}

}  // namespace fsim
