// Off-chip memory as the cores' AXI masters see it.
#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <optional>
#include <vector>

#include "sim/dram_channel.h"
#include "sim/train.h"

namespace fsim {

class Dram : public sc_core::sc_module {
 public:
  Dram(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock, MemoryProbe* probe);

  tlm_utils::simple_target_socket<Dram> socket{"socket"};

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  void serve_and_record(DramChannel& channel, std::span<Burst> bursts);

  MemoryProbe* probe_;
  double cycles_per_picosecond_;
  std::vector<DramChannel> channels_;
};

// The memory of C/RTL co-simulation: every master has one of its own, which answers after a fixed time.
class FixedLatencyMemory : public sc_core::sc_module {
 public:
  FixedLatencyMemory(const sc_core::sc_module_name& name, const Tool& tool, Picoseconds clock);

  tlm_utils::multi_passthrough_target_socket_optional<FixedLatencyMemory> masters{"masters"};

 private:
  void transport(int core, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  Picoseconds clock_;
  Picoseconds read_;
  Picoseconds write_;
};

// Maps the masters onto the board's own ports: round-robin, or where each channel has a port, by the buffer's channel.
class Interconnect : public sc_core::sc_module {
 public:
  Interconnect(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock, MemoryProbe* probe);

  tlm_utils::multi_passthrough_target_socket_optional<Interconnect> masters{"masters"};

 private:
  struct Link {
    Picoseconds read_free = 0;
    Picoseconds write_free = 0;
  };

  void transport(int core, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  [[nodiscard]] std::int64_t link_of(const Burst& burst) const;
  void pass_on(Burst& burst);
  void pass_back(Burst& burst, Activity& activity);

  tlm_utils::simple_initiator_socket<Interconnect> memory_{"memory"};
  MemoryProbe* probe_;
  Dram dram_;
  Picoseconds link_clock_;
  double cycles_per_link_clock_;
  std::array<Picoseconds, 2> one_way_;  // reading, then writing
  Divisor link_bytes_;
  Divisor link_count_;
  bool by_channel_;
  std::vector<Link> links_;
};

}  // namespace fsim
