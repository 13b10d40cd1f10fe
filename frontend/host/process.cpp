#include "frontend/host/process.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "frontend/host/host.h"

namespace fsim {
namespace {

// A crash is then the program's own, and leaves no core file.
void leave_fsim_behind(int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int signal = 1; signal < SIGRTMIN; ++signal) std::signal(signal, SIG_DFL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  if (output != STDOUT_FILENO) dup2(output, STDOUT_FILENO);
  // So that a program that is stopped, or crashes, has lost no whole line.
  static std::array<char, BUFSIZ> line;
  std::setvbuf(stdout, line.data(), _IOLBF, line.size());
}

}  // namespace

HostProcess::HostProcess(const ProgramRequest& request, const Limits& limits) {
  const auto check = [](bool good) {
    if (!good) throw std::system_error(errno, std::generic_category(), "cannot start the program's process");
  };
  void* shared = mmap(nullptr, sizeof(HostStatus), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  check(shared != MAP_FAILED);
  status_ = new (shared) HostStatus;
  std::array<int, 2> sockets{};
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0);
  std::cout.flush();
  std::fflush(nullptr);
  pid_ = fork();
  check(pid_ >= 0);
  close(sockets[pid_ == 0 ? 0 : 1]);
  socket_ = sockets[pid_ == 0 ? 1 : 0];
  if (pid_ != 0) return;
  leave_fsim_behind(request.execution.output);
  Host state{request, limits, channel(), *status_};
  run_host(state);
}

HostProcess::~HostProcess() {
  if (!ended_) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(socket_);
  munmap(status_, sizeof(HostStatus));
}

std::optional<int> HostProcess::end_status() {
  if (int status = 0; !ended_ && waitpid(pid_, &status, WNOHANG) == pid_) ended_ = status;
  return ended_;
}

}  // namespace fsim
