// What a TLM transaction says about a burst, besides its address and length.
//
// Transactions carry no data, since the kernel has run already, and no target waits. A target moves the annotated
// delay on to the end of the burst: the last beat of a read, the response to a write.
#pragma once

#include <systemc>
#include <tlm>

#include "model/simulated.h"
#include "sim/picoseconds.h"

namespace fsim {

// Addresses hold the DRAM channel above this bit.
constexpr unsigned kChannelShift = 40;

struct BurstInfo : tlm::tlm_extension<BurstInfo> {
  int beats = 1;
  Cycles latency = 0;            // that the port was built for, which co-simulation gives it
  Picoseconds first_data = 0;    // of a read, on its way back
  Picoseconds data_taken = 0;    // of a write: when the interconnect has had its last beat
  Activity* activity = nullptr;  // of the core that asks

  [[nodiscard]] tlm_extension_base* clone() const override { return new BurstInfo(*this); }
  void copy_from(const tlm_extension_base& other) override { *this = static_cast<const BurstInfo&>(other); }
};

inline Picoseconds now() { return static_cast<Picoseconds>(sc_core::sc_get_curr_simcontext()->time_stamp().value()); }
inline Picoseconds time_of(const sc_core::sc_time& delay) { return now() + static_cast<Picoseconds>(delay.value()); }
inline sc_core::sc_time delay_until(Picoseconds time) {
  return sc_core::sc_time::from_value(std::max<Picoseconds>(time - now(), 0));
}

}  // namespace fsim
