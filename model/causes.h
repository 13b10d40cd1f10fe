// Where the time of a run goes.
#pragma once

#include <array>

namespace fsim {

struct CyclesByCause {
  double compute = 0;
  double recurrence = 0;
  double banks = 0;
  double moving = 0;   // data in transfers, and accesses that queue for one port
  double waiting = 0;  // for off-chip memory: for its latency, or behind other traffic
  double idle = 0;     // cores that have no block

  [[nodiscard]] double all() const { return compute + recurrence + banks + moving + waiting + idle; }
};

struct Cause {
  const char* key;
  const char* title;
  double CyclesByCause::* cycles;
};
constexpr std::array<Cause, 6> kCauses{{{"compute", "Compute", &CyclesByCause::compute},
                                        {"recurrence", "Recurrence", &CyclesByCause::recurrence},
                                        {"banks", "Bank conflicts", &CyclesByCause::banks},
                                        {"transfers", "Transfers", &CyclesByCause::moving},
                                        {"memory_waits", "Memory waits", &CyclesByCause::waiting},
                                        {"idle", "Idle cores", &CyclesByCause::idle}}};

}  // namespace fsim
