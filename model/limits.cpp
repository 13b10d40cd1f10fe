#include "model/limits.h"

#include <fmt/format.h>

namespace fsim {

bool Limits::out_of_time() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() > seconds;
}

Error Limits::time_error(const Location& where, const std::string& activity) const {
  return {ExitCode::Limit, "time-limit", where.file.empty() ? kernel : where,
          fmt::format("stopped after {} seconds {}; limits.seconds allows more time", seconds, activity)};
}

Error Limits::memory_error(const Location& where, const std::string& what) const {
  return {ExitCode::Limit, "memory-limit", where.file.empty() ? kernel : where,
          fmt::format("{} needs more than {} MB; limits.memory_mb allows more", what, memory_mb)};
}

void Limits::check_time(const char* activity) const {
  if (out_of_time()) throw time_error(kernel, activity);
}

}  // namespace fsim
