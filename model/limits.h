// The bounds on one run: the config's `limits`.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "model/diagnostic.h"

namespace fsim {

struct Limits {
  double seconds = 600;
  std::int64_t memory_mb = 8192;
  std::int64_t operations = 1'000'000;
  std::int64_t profile_mb = 128;
  Location kernel;  // for the errors that have no better place
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  [[nodiscard]] std::int64_t memory_bytes() const { return memory_mb << 20; }
  [[nodiscard]] bool out_of_time() const;
  // `activity` completes "stopped after N seconds ...".
  [[nodiscard]] Error time_error(const Location& where, const std::string& activity) const;
  // `what` is the subject of "... needs more than N MB".
  [[nodiscard]] Error memory_error(const Location& where, const std::string& what) const;
  void check_time(const char* activity) const;
};

}  // namespace fsim
