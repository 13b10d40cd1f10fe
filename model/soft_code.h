// A Kernel as software: one core runs a block, as a loop over its threads between each barrier and the next.
#pragma once

#include <vector>

#include "model/limits.h"
#include "model/profile.h"
#include "model/soft_core.h"

namespace fsim {

struct SoftStep {
  enum class Kind : std::uint8_t {
    Work,
    Access,  // through the cache
    Copy,    // an Access whose length the next site has
    Branch,
    Loop,
    Exit,
    Cut,  // ends the loop over the threads
  };
  Kind kind = Kind::Work;
  Cycles cycles = 0;  // of an Access or a Copy: before each word
  bool once = false;  // for the block, not for each thread
  SiteId site = kNone;
  int bytes = 0;  // of an element
  bool writes = false;
  std::vector<SoftStep> body;
};
using SoftSteps = std::vector<SoftStep>;

struct SoftCode {
  SoftSteps steps;
  Cycles thread_loop = 0;
  std::vector<int> buffer_of;              // by site; kNone unless it goes through the cache
  std::vector<std::int64_t> buffer_bytes;  // by buffer
  std::int64_t scratchpad_bytes = 0;
};

// `profile` gives the sizes of the block and of the arrays.
SoftCode compile_for_core(const Kernel& kernel, const Profile& profile, const SoftCore& core, const Target& target,
                          const Limits& limits);

}  // namespace fsim
