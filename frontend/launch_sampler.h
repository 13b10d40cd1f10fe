// Sorts the launches of a kernel into the groups that are timed, so that thousands of them stay quick and small.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "frontend/executable.h"
#include "model/program_profile.h"

namespace fsim {

// Launches that did exactly the same always share a group. Once there are many groups, or `crowded`, a launch may also
// join a recent one whose amount of work is within 1% of its own.
class LaunchSampler {
 public:
  explicit LaunchSampler(bool exact) : exact_(exact) {}

  // Returns the launch's group.
  int add(Executed executed, bool crowded, KernelVariant& variant);

 private:
  using Size = std::array<std::int64_t, 3>;
  struct Open {
    int group = kNone;
    std::int64_t room = 0;  // for further launches
  };

  bool exact_;
  std::int64_t launches_ = 0;
  std::unordered_multimap<std::uint64_t, int> by_hash_;
  std::map<Size, Open> by_size_;
};

}  // namespace fsim
