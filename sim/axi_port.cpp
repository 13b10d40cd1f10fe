#include "sim/axi_port.h"

#include <algorithm>

namespace fsim {

AxiPort::AxiPort(const sc_core::sc_module_name& name, Port port, int index, Picoseconds clock, Cycles write_gap)
    : sc_module(name),
      port_(std::move(port)),
      beat_(port_.bytes),
      index_(index),
      clock_(clock),
      write_gap_(write_gap),
      burst_(new BurstInfo) {
  for (const bool writes : {false, true}) directions_.at(writes ? 1 : 0).requests.reset(outstanding(writes));
  burst_->latency = port_.latency;
  payload_.set_extension(burst_);
}

std::int64_t AxiPort::burst_bytes(std::uint64_t address, std::int64_t wanted, bool writes) const {
  constexpr std::int64_t kBoundary = 4096;
  return std::min({wanted, (std::int64_t{port_.burst.at(writes ? 1 : 0)} * port_.bytes) - beat_.remainder(address),
                   kBoundary - static_cast<std::int64_t>(address % kBoundary)});
}

DataWindow AxiPort::send(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time, Activity& activity) {
  Direction& direction = directions_.at(writes ? 1 : 0);
  burst_->beats = static_cast<int>(beat_.units(address, bytes));
  burst_->activity = &activity;
  payload_.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload_.set_address(address);
  payload_.set_data_length(static_cast<unsigned>(bytes));
  sc_core::sc_time delay = delay_until(time);
  socket->b_transport(payload_, delay);

  DataWindow window{writes ? time : std::max(burst_->first_data, direction.data_free)};
  const Picoseconds beats_done = window.first + (burst_->beats * clock_);
  window.last = std::max(time_of(delay), beats_done);
  direction.data_free =
      writes ? std::max(burst_->data_taken, beats_done + (burst_->beats > 1 ? write_gap_ * clock_ : 0)) : window.last;
  direction.request_free = time + clock_;
  direction.requests.take_until(window.last);
  activity.port_bursts[index_] += 1;
  activity.port_busy[index_] += burst_->beats;
  return window;
}

}  // namespace fsim
