#include "sim/axi_port.h"

namespace fsim {

AxiBus::AxiBus(const sc_core::sc_module_name& name) : sc_module(name), train_(new Train) {
  payload_.set_extension(train_);
}

void AxiBus::carry(std::span<Burst> bursts, Activity& activity) {
  train_->bursts = bursts;
  train_->activity = &activity;
  sc_core::sc_time delay;
  socket->b_transport(payload_, delay);
}

AxiPort::AxiPort(AxiBus& bus, Port port, int index, int master, Picoseconds clock, Cycles write_gap)
    : bus_(bus),
      port_(std::move(port)),
      beat_(port_.bytes),
      index_(index),
      master_(master),
      clock_(clock),
      write_gap_(write_gap) {
  for (std::size_t way = 0; way < directions_.size(); ++way) {
    directions_.at(way).longest_burst = std::int64_t{port_.burst.at(way)} * port_.bytes;
    directions_.at(way).requests.reset(port_.outstanding.at(way));
  }
}

DataWindow AxiPort::send(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time, Activity& activity) {
  Burst burst;
  issue(burst, address, bytes, writes, time);
  burst.data.first = std::max(time, now());
  bus_.carry({&burst, 1}, activity);
  return complete(burst, activity);
}

}  // namespace fsim
