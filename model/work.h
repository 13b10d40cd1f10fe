// What the hardware does in one call of a task, or in a part of one. Only a trace needs it.
#pragma once

#include <map>
#include <vector>

#include "model/hardware.h"

namespace fsim {

using BankId = std::pair<MemoryId, int>;

struct BankUse {
  std::int64_t accesses = 0;
  std::int64_t conflicts = 0;  // of those, the ones that wait
  OperationId worst = kNone;   // an access that waits, or else any

  void add(const BankUse& more, std::int64_t times = 1) {
    if (worst == kNone || (conflicts == 0 && more.conflicts > 0)) worst = more.worst;
    accesses += more.accesses * times;
    conflicts += more.conflicts * times;
  }
  auto operator<=>(const BankUse&) const = default;
};

struct Work {
  struct OfBody {
    std::int64_t runs = 0;
    Cycles cycles = 0;
    Cycles lost = 0;  // of those, for want of on-chip ports
    auto operator<=>(const OfBody&) const = default;
  };

  std::map<BodyId, OfBody> bodies;
  std::map<BankId, BankUse> arbitrated;  // the use of other banks follows from the bodies

  void add(BodyId body, const OfBody& more) {
    OfBody& sum = bodies[body];
    sum = {sum.runs + more.runs, sum.cycles + more.cycles, sum.lost + more.lost};
  }
  void add(const Work& more) {
    for (const auto& [body, done] : more.bodies) add(body, done);
    for (const auto& [bank, use] : more.arbitrated) arbitrated[bank].add(use);
  }
  auto operator<=>(const Work&) const = default;
};

// Accesses that met at an arbitrated bank.
struct Meeting {
  struct Access {
    OperationId operation = kNone;
    int lane = 0;
    std::int64_t word = 0;
  };

  int bank = 0;
  std::vector<Access> accesses;
};

}  // namespace fsim
