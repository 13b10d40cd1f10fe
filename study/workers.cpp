#include "study/workers.h"

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <list>
#include <system_error>
#include <vector>

namespace fsim {
namespace {

using Work = std::function<std::string(std::int64_t)>;

[[noreturn]] void serve(int socket, const Work& work) noexcept {  // NOLINT(bugprone-exception-escape): it is a crash
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int signal = 1; signal < SIGRTMIN; ++signal) std::signal(signal, SIG_DFL);
  for (std::int64_t job = 0; recv(socket, &job, sizeof job, MSG_WAITALL) == sizeof job;) {
    const std::string line = work(job) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) _exit(EXIT_FAILURE);
      rest.remove_prefix(sent);
    }
  }
  _exit(EXIT_SUCCESS);
}

class Worker {
 public:
  explicit Worker(const Work& work) {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0) pid_ = fork();
    if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    close(sockets[pid_ == 0 ? 0 : 1]);
    if (pid_ == 0) serve(sockets[1], work);
    socket_ = sockets[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
    close(socket_);
  }

  [[nodiscard]] int socket() const { return socket_; }
  void give(std::int64_t job) {
    jobs.push_back(job);
    send(socket_, &job, sizeof job, MSG_NOSIGNAL);
  }
  // Returns false if the worker has gone.
  bool receive() {
    std::array<char, 1 << 16> bytes;
    const ssize_t got = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (got > 0) received_.append(bytes.data(), got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
  }
  std::optional<std::string> next_line() {
    const std::size_t end = received_.find('\n');
    if (end == std::string::npos) return std::nullopt;
    std::string line = received_.substr(0, end);
    received_.erase(0, end + 1);
    return line;
  }

  std::deque<std::int64_t> jobs;     // that it has been given
  std::deque<std::int64_t> planned;  // that it will be given, unless another takes them

 private:
  pid_t pid_ = -1;
  int socket_ = -1;
  std::string received_;
};

void take_last_half(std::deque<std::int64_t>& from, std::deque<std::int64_t>& to) {
  std::deque<std::int64_t> half(from.begin() + (std::ssize(from) / 2), from.end());
  from.resize(from.size() / 2);
  to = std::move(half);
}

}  // namespace

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(CPU_COUNT(&cores), 1) : 1;
}

void run_jobs(std::int64_t jobs, int workers, const Work& work,
              const std::function<void(std::int64_t, const std::optional<std::string>&)>& take) {
  std::deque<std::int64_t> waiting;
  for (std::int64_t job = 0; job < jobs; ++job) waiting.push_back(job);
  std::list<Worker> running;
  for (std::int64_t left = jobs; left > 0;) {
    while (std::ssize(running) < std::min<std::int64_t>(workers, left)) running.emplace_back(work);
    std::vector<pollfd> sockets;
    for (Worker& worker : running) {
      if (worker.planned.empty()) worker.planned.swap(waiting);
      if (worker.planned.empty() && worker.jobs.empty()) {
        const auto planned = [](const Worker& other) { return other.planned.size(); };
        take_last_half(std::ranges::max_element(running, {}, planned)->planned, worker.planned);
      }
      // A second job keeps a worker busy while its first is being stored, but the last ones another could take.
      for (; !worker.planned.empty() && worker.jobs.size() < (worker.planned.size() > 2 ? 2 : 1);
           worker.planned.pop_front())
        worker.give(worker.planned.front());
      sockets.push_back({worker.socket(), POLLIN, 0});
    }
    poll(sockets.data(), sockets.size(), -1);
    for (auto worker = running.begin(); worker != running.end();) {
      const bool alive = worker->receive();
      for (; const auto line = worker->next_line(); worker->jobs.pop_front(), --left) take(worker->jobs.front(), line);
      if (!alive && !worker->jobs.empty()) {
        take(worker->jobs.front(), std::nullopt);
        --left;
        waiting.insert(waiting.begin(), worker->jobs.begin() + 1, worker->jobs.end());
      }
      if (!alive) waiting.insert(waiting.end(), worker->planned.begin(), worker->planned.end());
      worker = alive ? std::next(worker) : running.erase(worker);
    }
  }
}

}  // namespace fsim
