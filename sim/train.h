// What a TLM transaction carries: a train of bursts, none of which waits for the answer to another.
//
// Transactions carry no data, since the kernel has run already, and no target waits. A target serves the bursts in
// order, and annotates each with its own times. A transaction costs several times as much as a burst in it.
#pragma once

#include <span>
#include <systemc>
#include <tlm>

#include "model/simulated.h"
#include "sim/burst.h"

namespace fsim {

class MemoryProbe;

struct Train : tlm::tlm_extension<Train> {
  std::span<Burst> bursts;
  Activity* activity = nullptr;  // of the core that asks

  [[nodiscard]] tlm_extension_base* clone() const override { return new Train(*this); }
  void copy_from(const tlm_extension_base& other) override { *this = static_cast<const Train&>(other); }
};

inline Picoseconds now() { return static_cast<Picoseconds>(sc_core::sc_get_curr_simcontext()->time_stamp().value()); }
inline sc_core::sc_time delay_until(Picoseconds time) {
  return sc_core::sc_time::from_value(std::max<Picoseconds>(time - now(), 0));
}

}  // namespace fsim
