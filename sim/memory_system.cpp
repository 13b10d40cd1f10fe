#include "sim/memory_system.h"

#include <algorithm>

#include "sim/trace/memory_probe.h"

namespace fsim {

Dram::Dram(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock, MemoryProbe* probe)
    : sc_module(name),
      probe_(probe),
      cycles_per_picosecond_(1 / static_cast<double>(clock)),
      channels_(board.channels, DramChannel(board)) {
  socket.register_b_transport(this, &Dram::transport);
}

void Dram::serve_and_record(DramChannel& channel, std::span<Burst> bursts) {
  for (Burst& burst : bursts) {
    const auto [arrival, busy] = std::pair{burst.data.first, channel.busy()};
    channel.serve({&burst, 1});
    probe_->at_dram(burst, arrival, channel.busy() - busy);
  }
}

void Dram::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  const Train& train = *payload.get_extension<Train>();
  for (auto first = train.bursts.begin(); first != train.bursts.end();) {
    const std::uint64_t index = first->address >> kChannelShift;
    const auto end = std::find_if(first + 1, train.bursts.end(),
                                  [&](const Burst& burst) { return burst.address >> kChannelShift != index; });
    DramChannel& channel = channels_[index];
    const Picoseconds busy = channel.busy();
    if (probe_ == nullptr) {
      channel.serve({first, end});
    } else {
      serve_and_record(channel, {first, end});
    }
    train.activity->channel_busy[index] += static_cast<double>(channel.busy() - busy) * cycles_per_picosecond_;
    first = end;
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

FixedLatencyMemory::FixedLatencyMemory(const sc_core::sc_module_name& name, const Tool& tool, Picoseconds clock)
    : sc_module(name),
      clock_(clock),
      read_((tool.cosim_read - tool.axi_latency) * clock),
      write_((tool.cosim_write - tool.axi_latency) * clock) {
  masters.register_b_transport(this, &FixedLatencyMemory::transport);
}

// NOLINTNEXTLINE(readability-make-member-function-const): a socket's callback cannot be const.
void FixedLatencyMemory::transport(int /*core*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  for (Burst& burst : payload.get_extension<Train>()->bursts) {
    const Picoseconds latency = (burst.latency * clock_) + (burst.writes ? write_ : read_);
    burst.data_taken = burst.data.first + (burst.beats * clock_);
    burst.data = {burst.data.first + latency, burst.data_taken + latency};
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

Interconnect::Interconnect(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock,
                           MemoryProbe* probe)
    : sc_module(name),
      probe_(probe),
      dram_("dram", board, clock, probe),
      link_clock_(board.port_mhz > 0 ? from_ns(1000 / board.port_mhz) : clock),
      cycles_per_link_clock_(static_cast<double>(link_clock_) / static_cast<double>(clock)),
      one_way_{from_ns(board.latency_ns / 2), from_ns(board.write_latency_ns / 2)},
      link_bytes_(board.port_bits / 8),
      link_count_(board.ports),
      by_channel_(board.channels > 1),
      links_(board.ports) {
  masters.register_b_transport(this, &Interconnect::transport);
  memory_.bind(dram_.socket);
}

inline std::int64_t Interconnect::link_of(const Burst& burst) const {
  return link_count_.remainder(by_channel_ ? burst.address >> kChannelShift : burst.master);
}

inline void Interconnect::pass_on(Burst& burst) {
  if (!burst.writes) {
    burst.data.first += one_way_[0];
    return;
  }
  Link& link = links_[link_of(burst)];
  const Picoseconds sent = std::max(burst.data.first, link.write_free);
  burst.data_taken = link.write_free = sent + (link_bytes_.units(burst.address, burst.bytes) * link_clock_);
  if (probe_ != nullptr) [[unlikely]]
    probe_->at_board_port(burst, link_of(burst), {sent, burst.data_taken}, burst.data_taken - burst.data.first);
  burst.data.first = sent + one_way_[1];
}

inline void Interconnect::pass_back(Burst& burst, Activity& activity) {
  const std::int64_t index = link_of(burst);
  const std::int64_t beats = link_bytes_.units(burst.address, burst.bytes);
  activity.link_busy[(2 * index) + (burst.writes ? 1 : 0)] += static_cast<double>(beats) * cycles_per_link_clock_;
  if (burst.writes) {
    burst.data.last = std::max(burst.data.last, burst.data_taken + one_way_[1]) + one_way_[1];
    return;
  }
  Link& link = links_[index];
  const Picoseconds start = std::max(burst.data.first, link.read_free);
  const Picoseconds end = link.read_free = std::max(burst.data.last, start + (beats * link_clock_));
  if (probe_ != nullptr) [[unlikely]]
    probe_->at_board_port(burst, index, {end - (beats * link_clock_), end}, end - burst.data.last);
  burst.data = {start + one_way_[0], end + one_way_[0]};
}

void Interconnect::transport(int /*core*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const Train& train = *payload.get_extension<Train>();
  for (Burst& burst : train.bursts) pass_on(burst);
  memory_->b_transport(payload, delay);
  for (Burst& burst : train.bursts) pass_back(burst, *train.activity);
}

}  // namespace fsim
