#include "sim/axi_port.h"

#include "sim/trace/memory_probe.h"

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

AxiPort::AxiPort(AxiBus& bus, Port port, int index, int master, Picoseconds clock, Cycles write_gap, MemoryProbe* probe)
    : bus_(bus),
      port_(std::move(port)),
      beat_(port_.bytes),
      index_(index),
      master_(master),
      clock_(clock),
      write_gap_(write_gap),
      probe_(probe) {
  for (std::size_t way = 0; way < directions_.size(); ++way) {
    directions_.at(way).longest_burst = std::int64_t{port_.burst.at(way)} * port_.bytes;
    directions_.at(way).requests.reset(port_.outstanding.at(way));
  }
}

// Only the beats are shown, as the report counts them: those of a read at its end, since a slower link spreads them
// out.
void AxiPort::record(const Burst& burst, DataWindow window) const {
  const Picoseconds beats = burst.beats * clock_;
  const Picoseconds first = burst.writes ? window.first : window.last - beats;
  probe_->at_port(burst, {first, first + beats}, burst.writes ? beats : window.last - burst.data.last);
}

DataWindow AxiPort::send(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time, Activity& activity) {
  Burst burst;
  issue(burst, address, bytes, writes, time);
  burst.data.first = std::max(time, now());
  bus_.carry({&burst, 1}, activity);
  return complete(burst, activity);
}

}  // namespace fsim
