// A progress bar with the time left, on standard error. Where that is no terminal, it is a line now and then.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace fsim {

class Progress {
 public:
  Progress(std::int64_t done, std::int64_t all, bool shown);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

 private:
  using Clock = std::chrono::steady_clock;

  std::int64_t done_before_;
  std::int64_t done_;
  std::int64_t all_;
  bool shown_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace fsim
