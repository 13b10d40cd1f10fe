// The program's own process, as fsim's sees it.
#pragma once

#include <sys/types.h>

#include <optional>

#include "frontend/host/channel.h"
#include "frontend/program.h"

namespace fsim {

class HostProcess {
 public:
  // Forks. The new process compiles the host code, and then runs it.
  HostProcess(const ProgramRequest& request, const Limits& limits);
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  // Kills it, if it is still there.
  ~HostProcess();

  [[nodiscard]] Channel channel() const { return Channel(socket_); }
  [[nodiscard]] const HostStatus& status() const { return *status_; }
  // As waitpid() gives it; none while the process runs.
  std::optional<int> end_status();

 private:
  HostStatus* status_ = nullptr;
  int socket_ = -1;
  pid_t pid_ = -1;
  std::optional<int> ended_;
};

}  // namespace fsim
