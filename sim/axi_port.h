// The AXI masters of a core: each has a width, a burst length and a limit on outstanding requests.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>
#include <array>

#include "model/hardware.h"
#include "sim/credits.h"
#include "sim/divisor.h"
#include "sim/train.h"

namespace fsim {

// A core's masters share a socket, so that one train can hold their bursts in the order in which they leave.
class AxiBus : public sc_core::sc_module {
 public:
  explicit AxiBus(const sc_core::sc_module_name& name);

  void carry(std::span<Burst> bursts, Activity& activity);

  tlm_utils::simple_initiator_socket<AxiBus> socket{"socket"};

 private:
  tlm::tlm_generic_payload payload_;
  Train* train_;  // owned by the payload
};

class AxiPort {
 public:
  // It is number `index` in its core, and number `master` among those of all cores.
  AxiPort(AxiBus& bus, Port port, int index, int master, Picoseconds clock, Cycles write_gap, MemoryProbe* probe);

  [[nodiscard]] int outstanding(bool writes) const { return port_.outstanding.at(writes ? 1 : 0); }
  [[nodiscard]] int beat_bytes() const { return port_.bytes; }
  [[nodiscard]] const Port& described() const { return port_; }
  [[nodiscard]] AxiBus& bus() const { return bus_; }
  // How much of a piece fits in one burst, which may not cross a 4 KB boundary.
  [[nodiscard]] std::int64_t burst_bytes(std::uint64_t address, std::int64_t wanted, bool writes) const;
  // The earliest time at which the port can take another request, or kUnanswered.
  [[nodiscard]] Picoseconds ready(bool writes) const;
  // Sends one burst at `time`, which is not before ready(). The window of a write ends with its response.
  DataWindow send(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time, Activity& activity);

  // The halves of send(), for a train. The bus must carry each burst between them, before the process waits.
  void issue(Burst& burst, std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time);
  DataWindow complete(const Burst& burst, Activity& activity);

  sc_core::sc_mutex owner;  // held by an FCUDA transfer, which has the port to itself

 private:
  struct Direction {
    std::int64_t longest_burst = 0;  // in bytes
    Picoseconds request_free = 0;
    Picoseconds data_free = 0;
    Credits requests;
  };

  void record(const Burst& burst, DataWindow window) const;

  AxiBus& bus_;
  Port port_;
  Divisor beat_;
  int index_;
  int master_;
  Picoseconds clock_;
  Cycles write_gap_;
  MemoryProbe* probe_;
  std::array<Direction, 2> directions_;
};

// These run for every burst, and are here to be inlined.

inline std::int64_t AxiPort::burst_bytes(std::uint64_t address, std::int64_t wanted, bool writes) const {
  constexpr std::int64_t kBoundary = 4096;
  return std::min({wanted, directions_.at(writes ? 1 : 0).longest_burst - beat_.remainder(address),
                   kBoundary - static_cast<std::int64_t>(address % kBoundary)});
}

inline Picoseconds AxiPort::ready(bool writes) const {
  const Direction& direction = directions_.at(writes ? 1 : 0);
  return std::max({direction.request_free, direction.requests.next_free(), writes ? direction.data_free : 0});
}

inline void AxiPort::issue(Burst& burst, std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time) {
  const auto beats = static_cast<int>(beat_.units(address, bytes));
  if (port_.whole_beats) {
    address -= beat_.remainder(address);
    bytes = std::int64_t{beats} * port_.bytes;
  }
  burst = {address, static_cast<int>(bytes), beats, master_, writes, port_.latency, time, {time}};
  Direction& direction = directions_.at(writes ? 1 : 0);
  direction.request_free = time + clock_;
  direction.requests.take();
  if (writes) direction.data_free = kUnanswered;
}

inline DataWindow AxiPort::complete(const Burst& burst, Activity& activity) {
  Direction& direction = directions_.at(burst.writes ? 1 : 0);
  DataWindow window{burst.writes ? burst.sent : std::max(burst.data.first, direction.data_free)};
  const Picoseconds beats_done = window.first + (burst.beats * clock_);
  window.last = std::max(burst.data.last, beats_done);
  direction.data_free =
      burst.writes ? std::max(burst.data_taken, beats_done + (burst.beats > 1 ? write_gap_ * clock_ : 0)) : window.last;
  direction.requests.give_back(window.last);
  activity.port_bursts[index_] += 1;
  activity.port_busy[index_] += burst.beats;
  if (probe_ != nullptr) record(burst, window);
  return window;
}

}  // namespace fsim
