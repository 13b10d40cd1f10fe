// One AXI master of a core: its width, its burst length and its limit on outstanding requests.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <array>

#include "model/hardware.h"
#include "sim/burst.h"
#include "sim/credits.h"
#include "sim/divisor.h"

namespace fsim {

class AxiPort : public sc_core::sc_module {
 public:
  AxiPort(const sc_core::sc_module_name& name, Port port, int index, Picoseconds clock, Cycles write_gap);

  [[nodiscard]] int outstanding(bool writes) const { return port_.outstanding.at(writes ? 1 : 0); }
  [[nodiscard]] int beat_bytes() const { return port_.bytes; }
  [[nodiscard]] const Port& described() const { return port_; }
  // How much of a piece fits in one burst, which may not cross a 4 KB boundary.
  [[nodiscard]] std::int64_t burst_bytes(std::uint64_t address, std::int64_t wanted, bool writes) const;
  // The earliest time at which the port can take another request.
  [[nodiscard]] Picoseconds ready(bool writes) const {
    const Direction& direction = directions_.at(writes ? 1 : 0);
    return std::max({direction.request_free, direction.requests.next_free(), writes ? direction.data_free : 0});
  }
  // Sends one burst at `time`, which is not before ready(). The window of a write ends with its response.
  DataWindow send(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time, Activity& activity);

  tlm_utils::simple_initiator_socket<AxiPort> socket{"socket"};
  sc_core::sc_mutex owner{"owner"};  // held by an FCUDA transfer, which has the port to itself

 private:
  struct Direction {
    Picoseconds request_free = 0;
    Picoseconds data_free = 0;
    Credits requests;
  };

  Port port_;
  Divisor beat_;
  int index_;
  Picoseconds clock_;
  Cycles write_gap_;
  std::array<Direction, 2> directions_;
  tlm::tlm_generic_payload payload_;
  BurstInfo* burst_;  // owned by the payload
};

}  // namespace fsim
