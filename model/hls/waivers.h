// What `#pragma HLS dependence` promises.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/kernel.h"

namespace fsim {

enum class Hazard : std::uint8_t { Raw, War, Waw };

struct Waiver {
  ArrayId array = kNone;  // none: every array
  int loop = kNone;
  int call = 0;
  bool within_trip = false;
  std::optional<Hazard> hazard;          // none: all three
  std::optional<std::int64_t> distance;  // it admits to dependences from this many trips up
  bool is_ivdep = false;                 // it speaks only of the trips of its own loop, and not of registers
  Position position;

  [[nodiscard]] bool covers(ArrayId other) const { return array == kNone || array == other; }
  [[nodiscard]] bool waives(Hazard found, std::int64_t trips) const {
    return hazard.value_or(found) == found && within_trip == (trips == 0) && (!distance || trips < *distance);
  }
};

std::vector<Waiver> read_waivers(const Kernel& kernel);

}  // namespace fsim
