// Times blocks of one launch on the soft multi-core: a SystemC process for each core, on a shared cache that starts
// empty and on the accelerators' memory system.
#pragma once

#include <limits>

#include "model/soft_launch.h"

namespace fsim {

// Sums over the cores. They are real numbers, since those of a sample are scaled.
struct CacheCounts {
  double accesses = 0;
  double misses = 0;
  double write_backs = 0;
  double conflicts = 0;    // accesses that waited for their bank
  double bank_wait = 0;    // cycles
  double memory_wait = 0;  // cycles

  void add(const CacheCounts& more, double times) {
    for (const auto field : {&CacheCounts::accesses, &CacheCounts::misses, &CacheCounts::write_backs,
                             &CacheCounts::conflicts, &CacheCounts::bank_wait, &CacheCounts::memory_wait}) {
      this->*field += more.*field * times;
    }
  }
};

struct SoftWindow {
  std::int64_t first_block = 0;
  std::int64_t accesses = std::numeric_limits<std::int64_t>::max();  // after which it stops
  std::int64_t warm_up = 0;                                          // accesses
};

struct SoftRun {
  Cycles cycles = 0;  // until the last core has finished
  Cycles flush = 0;   // after that, to write the dirty lines back
  CacheCounts all;    // with those lines
  CacheCounts warm;   // from the end of the warm-up until the flush
};

// Each core takes the next block when it is free. As with simulate(), only one thread may call this at a time.
SoftRun run_on_cores(SoftLaunch& launch, const SoftWindow& window, const Processor& processor, const SoftCore& core,
                     const Target& target, const Limits& limits);

}  // namespace fsim
