// The figures of a whole program: those of its kernels, added up, and the time that the host's copies and launches
// take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/prediction.h"
#include "model/program_profile.h"

namespace fsim {

struct HostLink {
  std::string name;
  double to_device_gbps = 0;
  double from_device_gbps = 0;
  double copy_us = 0;
  double launch_us = 0;

  [[nodiscard]] double seconds_for(HostStep::Kind kind, const Copies& copies, const Target& target) const;
};

struct ProgramPrediction {
  Prediction total;  // it has no rows
  std::vector<Prediction> kernels;
  HostTraffic traffic;
  std::int64_t device_bytes = 0;
  double copy_seconds = 0;
  double launch_seconds = 0;

  [[nodiscard]] double seconds() const { return total.seconds + copy_seconds + launch_seconds; }
  [[nodiscard]] const Prediction& slowest() const;
};

// What a kernel's hardware does in many launches, one after another.
struct LaunchSum {
  explicit LaunchSum(const Hardware& hardware) : totals(hardware) {}
  void add(const Totals& more_totals, const Simulated& more, std::int64_t times);

  Totals totals;
  Simulated simulated;
  std::int64_t launches = 0;
};

// `variants` has a prediction for each of the profile's.
ProgramPrediction summarise_program(const ProgramProfile& profile, const std::vector<Prediction>& variants,
                                    const Target& target, const std::optional<HostLink>& link);

}  // namespace fsim
