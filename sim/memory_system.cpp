#include "sim/memory_system.h"

#include <algorithm>

namespace fsim {

Dram::Dram(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock)
    : sc_module(name), clock_(clock), channels_(board.channels, DramChannel(board)) {
  socket.register_b_transport(this, &Dram::transport);
}

void Dram::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  BurstInfo& burst = *payload.get_extension<BurstInfo>();
  const std::uint64_t index = payload.get_address() >> kChannelShift;
  DramChannel& channel = channels_[index];
  const Picoseconds busy = channel.busy();
  const DataWindow data = channel.access(payload.get_address() - (index << kChannelShift), payload.get_data_length(),
                                         payload.is_write(), time_of(delay));
  burst.activity->channel_busy[index] += static_cast<double>(channel.busy() - busy) / static_cast<double>(clock_);
  burst.first_data = data.first;
  delay = delay_until(data.last);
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
void FixedLatencyMemory::transport(int /*master*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  BurstInfo& burst = *payload.get_extension<BurstInfo>();
  const Picoseconds latency = (burst.latency * clock_) + (payload.is_write() ? write_ : read_);
  burst.first_data = time_of(delay) + latency;
  burst.data_taken = time_of(delay) + (burst.beats * clock_);
  delay = delay_until(burst.data_taken + latency);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

Interconnect::Interconnect(const sc_core::sc_module_name& name, const Board& board, Picoseconds clock)
    : sc_module(name),
      dram_("dram", board, clock),
      clock_(clock),
      link_clock_(board.port_mhz > 0 ? from_ns(1000 / board.port_mhz) : clock),
      one_way_{from_ns(board.latency_ns / 2), from_ns(board.write_latency_ns / 2)},
      link_bytes_(board.port_bits / 8),
      link_count_(board.ports),
      by_channel_(board.channels > 1),
      links_(board.ports) {
  masters.register_b_transport(this, &Interconnect::transport);
  memory_.bind(dram_.socket);
}

void Interconnect::transport(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  BurstInfo& burst = *payload.get_extension<BurstInfo>();
  const std::size_t index = link_count_.remainder(by_channel_ ? payload.get_address() >> kChannelShift : master);
  Link& link = links_[index];
  const Picoseconds length = link_bytes_.units(payload.get_address(), payload.get_data_length()) * link_clock_;
  burst.activity->link_busy[(2 * index) + (payload.is_write() ? 1 : 0)] +=
      static_cast<double>(length) / static_cast<double>(clock_);

  const Picoseconds one_way = one_way_.at(payload.is_write() ? 1 : 0);
  Picoseconds sent = time_of(delay);
  if (payload.is_write()) {
    sent = std::max(sent, link.write_free);
    burst.data_taken = link.write_free = sent + length;
  }
  delay = delay_until(sent + one_way);
  memory_->b_transport(payload, delay);
  if (payload.is_write()) {
    delay = delay_until(std::max(time_of(delay), burst.data_taken + one_way) + one_way);
    return;
  }
  const Picoseconds start = std::max(burst.first_data, link.read_free);
  link.read_free = std::max(time_of(delay), start + length);
  burst.first_data = start + one_way;
  delay = delay_until(link.read_free + one_way);
}

}  // namespace fsim
