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

struct HostTraffic {
  Copies to_device;
  Copies from_device;
  Copies within_device;  // and fills; a copy's bytes count twice
};

struct ProgramProfile {
  std::vector<KernelVariant> variants;  // in the order of their first launches
  HostTraffic traffic;
  std::int64_t device_bytes = 0;  // the most that was allocated at one time
  std::vector<std::string> assumptions;
};

}  // namespace fsim
