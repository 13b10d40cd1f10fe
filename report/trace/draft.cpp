#include "report/trace/draft.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

namespace fsim::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGTERM};

// A signal handler can be given nothing.
std::atomic<const char*> unfinished = nullptr;

void remove_and_end(int signal) {
  unlink(unfinished);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A signal that is ignored, or has another handler, stays so.
void replace_handlers(void (*old)(int), void (*fresh)(int)) {
  for (const int signal : kEndingSignals) {
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler == old)
      std::signal(signal, fresh);
  }
}

}  // namespace

Draft::Draft(fs::path target) : target_(std::move(target)) {
  std::error_code error;
  resolved_ = fs::weakly_canonical(fs::absolute(target_, error), error);
  if (error) throw cannot_write(error.message());
  if (fs::exists(resolved_, error) && !fs::is_regular_file(resolved_, error))
    throw cannot_write("it is not a plain file");
  path_ = fmt::format("{}.{}.part", resolved_.string(), getpid());
  if (!std::ofstream(path_)) throw cannot_write(std::strerror(errno));
  unfinished = path_.c_str();
  replace_handlers(SIG_DFL, remove_and_end);
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove(path_, ignored);
  replace_handlers(remove_and_end, SIG_DFL);
}

Error Draft::cannot_write(const std::string& reason) const {
  return {ExitCode::BadConfig, "cannot-write", {}, fmt::format("cannot write '{}': {}", target_.string(), reason)};
}

void Draft::finish() {
  std::error_code error;
  fs::rename(path_, resolved_, error);
  if (error) throw cannot_write(error.message());
}

}  // namespace fsim::trace
