// One request of an AXI master, and what becomes of it.
#pragma once

#include <cstdint>

#include "model/numeric.h"
#include "sim/picoseconds.h"

namespace fsim {

// Addresses hold the DRAM channel above this bit.
constexpr unsigned kChannelShift = 40;
constexpr std::uint64_t kWithinChannel = (std::uint64_t{1} << kChannelShift) - 1;

struct Burst {
  std::uint64_t address = 0;
  int bytes = 0;
  int beats = 1;
  int master = 0;  // among those of all cores
  bool writes = false;
  Cycles latency = 0;  // that the port was built for, which co-simulation gives it
  Picoseconds sent = 0;

  // On the way out, `data.first` is how far the request has come. On the way back these are the beats of a read, and
  // `data.last` is the response to a write.
  DataWindow data;
  Picoseconds data_taken = 0;  // of a write: when the interconnect has had its last beat
};

}  // namespace fsim
