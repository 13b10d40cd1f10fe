#include "cli/slurm.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "cli/files.h"
#include "model/text.h"
#include "report/escape.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

std::string job_script(const RunOptions& options, const StudyOptions& study, int count) {
  std::vector<std::string> words{fs::read_symlink("/proc/self/exe").string(), "sweep"};
  words.insert(words.end(), options.sources.begin(), options.sources.end());
  words.insert(words.end(), {"--out", study.folder});
  if (options.standard != RunOptions().standard) words.insert(words.end(), {"--std", options.standard});
  if (!options.config.empty()) words.insert(words.end(), {"--config", options.config});
  for (const auto& [flag, values] :
       {std::pair{"--set", &options.overrides}, {"-I", &options.include_dirs}, {"-D", &options.defines}}) {
    for (const std::string& value : *values) words.insert(words.end(), {flag, value});
  }
  if (options.execution.exact) words.emplace_back("--exact");
  if (options.execution.check_races) words.emplace_back("--check-races");
  if (options.execution.timing_only) words.emplace_back("--timing-only");
  std::string command;
  for (const std::string& word : words) command += shell_word(word) + " ";
  command += fmt::format(R"(--shard "$SLURM_ARRAY_TASK_ID/{}" -j {})", count,
                         study.workers > 0 ? std::to_string(study.workers) : R"("${SLURM_CPUS_PER_TASK:-1}")");
  if (!options.program_arguments.empty()) command += " --";
  for (const std::string& word : options.program_arguments) command += " " + shell_word(word);
  return fmt::format("#!/bin/sh\ncd {} && exec {}\n", shell_word(fs::current_path().string()), command);
}

// In the names of its output files, Slurm gives % a meaning.
std::string literal(const fs::path& path) {
  std::string text;
  for (const char letter : path.string()) text += letter == '%' ? "%%" : std::string(1, letter);
  return text;
}

}  // namespace

void run_shards_on_slurm(const RunOptions& options, const StudyOptions& study, const std::vector<int>& shards,
                         int count) {
  const fs::path folder = fs::absolute(study.folder) / "slurm";
  fs::create_directories(folder);
  write_file(folder / "job.sh", job_script(options, study, count), {});
  std::vector<std::string> words{"sbatch",
                                 "--wait",
                                 "--parsable",
                                 "--job-name=fsim",
                                 "--open-mode=append",
                                 fmt::format("--array={}", fmt::join(shards, ",")),
                                 "--output=" + literal(folder) + "/shard-%a.log"};
  if (study.workers > 0) words.push_back(fmt::format("--cpus-per-task={}", study.workers));
  words.insert(words.end(), study.sbatch_options.begin(), study.sbatch_options.end());
  words.push_back((folder / "job.sh").string());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  // The job's number shows that it was submitted, since a shard that fails also makes sbatch fail.
  const fs::path number = folder / "job-id";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, number.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  pid_t sbatch = 0;
  const int fault = posix_spawnp(&sbatch, "sbatch", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0)
    throw Error(ExitCode::BadConfig, "slurm", {}, fmt::format("cannot run sbatch: {}", std::strerror(fault)));
  waitpid(sbatch, nullptr, 0);
  if (trim(read_file(number, {})).empty())
    throw Error(ExitCode::BadConfig, "slurm", {}, "sbatch has not accepted the job");
}

}  // namespace fsim
