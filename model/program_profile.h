// What a whole program did, as far as timing depends on it. Like a Profile, it knows nothing of the design.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.h"
#include "model/profile.h"

namespace fsim {

// Launches that are timed as one.
struct LaunchGroup {
  Profile profile;
  std::int64_t launches = 1;
};

// A kernel as it is specialised on a block shape, on texture modes and on which of its pointers share a buffer.
struct KernelVariant {
  std::string symbol;  // equal for the variants of one kernel
  Kernel kernel;
  std::vector<LaunchGroup> groups;  // their profiles all have the sizes of the largest launch
  bool sampled = false;             // a group has launches that are only about equal
};

struct Copies {
  std::int64_t count = 0;
  std::int64_t bytes = 0;

  void add(std::int64_t more_bytes) { *this = {count + 1, bytes + more_bytes}; }
};

// A copy or a launch.
struct HostStep {
  enum class Kind : std::uint8_t { ToDevice, FromDevice, WithinDevice, Launch };

  Kind kind = Kind::Launch;
  int place = 0;  // of ProgramProfile::places
  int variant = 0;
  int group = 0;
  std::int64_t bytes = 0;
};

struct HostTraffic {
  Copies to_device;
  Copies from_device;
  Copies within_device;  // and fills; a copy's bytes count twice

  Copies& operator[](HostStep::Kind kind) {
    if (kind == HostStep::Kind::WithinDevice) return within_device;
    return kind == HostStep::Kind::ToDevice ? to_device : from_device;
  }
};

struct ProgramProfile {
  std::vector<KernelVariant> variants;  // in the order of their first launches
  HostTraffic traffic;
  std::int64_t device_bytes = 0;  // the most that was allocated at one time
  std::vector<std::string> assumptions;
  std::vector<HostStep> steps;  // in order
  std::vector<Location> places;
};

}  // namespace fsim
