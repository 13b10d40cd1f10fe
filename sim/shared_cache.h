// The data cache that all soft cores share. A bank serves one request at a time, in order of arrival, and is held for
// the whole of a miss; each has an AXI master.
#pragma once

#include <deque>
#include <vector>

#include "model/soft_core.h"
#include "sim/cache_tags.h"
#include "sim/off_chip.h"
#include "sim/soft_run.h"

namespace fsim {

class SharedCache : public sc_core::sc_module {
 public:
  SharedCache(const sc_core::sc_module_name& name, const Processor& processor, const SoftCore& core,
              const Target& target);

  // Called by a core's process at the time of its request. It waits for the bank, on `turn` if others are before it,
  // and returns the time at which the core may go on.
  Picoseconds access(std::uint64_t address, bool writes, sc_core::sc_event& turn);
  // Writes the dirty lines back, and returns when the last has arrived.
  Picoseconds flush(Picoseconds time);

  [[nodiscard]] const CacheCounts& counts() const { return counts_; }

 private:
  struct Bank {
    AxiPort* port = nullptr;
    Picoseconds free = 0;
    std::deque<sc_core::sc_event*> waiting;
  };

  Bank& bank_of(std::uint64_t line);
  // Returns when the line has arrived.
  Picoseconds move_line(std::uint64_t line, bool writes, Picoseconds time);

  const SoftCore& core_;
  Picoseconds clock_;
  bool ideal_;
  int line_shift_;
  Hardware masters_;
  OffChip memory_;
  Activity activity_;
  CacheTags tags_;
  std::vector<Bank> banks_;
  CacheCounts counts_;
};

}  // namespace fsim
