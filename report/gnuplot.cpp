#include "report/gnuplot.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "model/text.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLog = "gnuplot.log";

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code fault;
    const fs::path parent = fs::temp_directory_path(fault);
    path_ = ((fault ? "/tmp" : parent) / "fsim-figure-XXXXXX").string();
    if (mkdtemp(path_.data()) == nullptr) refuse(path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  void write(const std::string& name, const std::string& content) const {
    std::ofstream file(path_ + "/" + name, std::ios::binary);
    if (!(file << content << std::flush)) refuse(path_ + "/" + name);
  }
  // Empty if there is no such file.
  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file(path_ + "/" + name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  [[noreturn]] static void refuse(const std::string& path) {
    throw Error(ExitCode::BadConfig, "cannot-write", {},
                fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
  }

  std::string path_;
};

// Whether it ended well. The user's ~/.gnuplot is not read, since it would change the figures.
bool run_gnuplot(const std::string& folder, std::string script) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, kLog, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  std::string program = "gnuplot";
  std::string option = "--default-settings";
  const std::array<char*, 4> arguments{program.data(), option.data(), script.data(), nullptr};
  pid_t child = 0;
  const int fault = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) {
    throw Error(ExitCode::BadConfig, "gnuplot", {},
                fmt::format("cannot run gnuplot: {}; install it (on Debian, gnuplot-nox)",
                            fault == ENOENT ? "it is not on the PATH" : std::strerror(fault)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

// Spaces take the date's place, so that the file's table of offsets stays true.
void blank_date(std::string& pdf) {
  const std::size_t start = pdf.rfind("/CreationDate (");
  const std::size_t end = pdf.find(')', start);
  if (end != std::string::npos) pdf.replace(start, end + 1 - start, end + 1 - start, ' ');
}

}  // namespace

void draw(Figure& figure, const Location& script) {
  const TemporaryFolder folder;
  folder.write(figure.name + ".gp", figure.script);
  folder.write(figure.name + ".csv", figure.csv);
  const bool ended_well = run_gnuplot(folder.path(), figure.name + ".gp");
  std::string pdf = folder.read(figure.name + ".pdf");
  std::string svg = folder.read(figure.name + ".svg");
  // On a full disk gnuplot stops writing, and says nothing.
  if (!ended_well || !trim(pdf).ends_with("%%EOF") || !trim(svg).ends_with("</svg>")) {
    const std::string log(trim(folder.read(kLog)));
    throw Error(ExitCode::BadConfig, "gnuplot", script,
                fmt::format("gnuplot failed: {}",
                            log.empty() ? "it left no whole picture" : trim(log.substr(log.rfind('\n') + 1))));
  }
  blank_date(pdf);
  figure.pdf = std::move(pdf);
  figure.svg = std::move(svg);
}

}  // namespace fsim
