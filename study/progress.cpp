#include "study/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

namespace fsim {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::string progress_line(std::int64_t done, std::int64_t all, double seconds_left) {
  constexpr std::int64_t kWidth = 30;
  const std::int64_t seconds = std::llround(std::ceil(seconds_left));
  return fmt::format("[{:-<{}}] {} of {} points, {}:{:02} left", std::string(kWidth * done / all, '#'), kWidth, done,
                     all, seconds / 60, seconds % 60);
}

}  // namespace

Progress::Progress(std::int64_t done, std::int64_t all, bool shown)
    : done_before_(done), done_(done), all_(all), shown_(shown), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_ && on_terminal_) std::cerr << kClearLine;
}

void Progress::advance() {
  ++done_;
  const Clock::time_point now = Clock::now();
  if (!shown_ || now - last_shown_ < std::chrono::milliseconds(on_terminal_ ? 100 : 30'000)) return;
  last_shown_ = now;
  const double each = std::chrono::duration<double>(now - start_).count() / static_cast<double>(done_ - done_before_);
  const std::string line = progress_line(done_, all_, each * static_cast<double>(all_ - done_));
  std::cerr << (on_terminal_ ? kClearLine + line : line + "\n");
}

}  // namespace fsim
