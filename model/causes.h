// Where the time of a run goes: one figure for each kind of bottleneck.
#pragma once

#include <array>

namespace fsim {

struct CyclesByCause {
  double compute = 0;
  double recurrence = 0;
  double banks = 0;
  double moving = 0;   // data in transfers, and accesses that queue for one port
  double waiting = 0;  // for off-chip memory
  double idle = 0;     // cores that have no block

  [[nodiscard]] double all() const { return compute + recurrence + banks + moving + waiting + idle; }
};

struct Cause {
  const char* key;  // the kind of bottleneck
  const char* title;
  double CyclesByCause::* cycles;
};
constexpr std::array<Cause, 6> kCauses{{{"compute", "Compute", &CyclesByCause::compute},
                                        {"recurrence", "Recurrence", &CyclesByCause::recurrence},
                                        {"banks", "Bank conflicts", &CyclesByCause::banks},
                                        {"memory-bandwidth", "Transfers", &CyclesByCause::moving},
                                        {"memory-latency", "Memory waits", &CyclesByCause::waiting},
                                        {"imbalance", "Idle cores", &CyclesByCause::idle}}};

}  // namespace fsim
