#include "sim/dram_channel.h"

#include <algorithm>

namespace fsim {

DramChannel::Delays DramChannel::delays_of(const DramTiming& timing, double clock) {
  constexpr int kReadToWriteClocks = 2;
  const auto clocks = [&](double count) { return nearest(count * clock); };
  return {.column = clocks(timing.cl),
          .activate = clocks(timing.rcd),
          .precharge = clocks(timing.rp),
          .row_open = clocks(timing.ras),
          .between_activates = clocks(std::max<double>(timing.rrd, timing.faw / 4.0)),
          .read_to_write = clocks(kReadToWriteClocks),
          .write_to_read = clocks(timing.wtr + timing.cl),
          .write_recovery = clocks(timing.wr),
          .refresh = clocks(timing.rp + timing.rfc),
          .between_refreshes = clocks(timing.refi)};
}

DramChannel::DramChannel(const Board& board)
    : clock_(2e6 / board.rate_mts),
      delays_(delays_of(board.dram, clock_)),
      burst_clocks_(board.dram.burst_length / 2.0 / board.efficiency),
      burst_bytes_(std::int64_t{board.channel_bits} / 8 * board.dram.burst_length),
      page_bytes_(std::int64_t{board.dram.page_bytes_per_device} *
                  std::max(board.channel_bits / board.dram.device_bits, 1)),
      bank_count_(board.dram.banks),
      banks_(board.dram.banks),
      next_refresh_(delays_.between_refreshes) {}

// A refresh closes every row. Of those that fell while the channel was idle, only the last matters.
void DramChannel::refresh_until(Picoseconds time, Bus& bus) {
  const Picoseconds interval = delays_.between_refreshes;
  const Picoseconds due = time - ((time - next_refresh_) % interval);
  next_refresh_ = due + interval;
  const Picoseconds done = std::max(due, bus.last_data) + delays_.refresh;
  for (Bank& bank : banks_) {
    bank.before(0) = {kNone, done, done};
    bank.before(1) = {};
  }
  bus.next_activate = done;
  bus.free = done + delays_.activate + delays_.column;
}

inline DramChannel::Row& DramChannel::open_row(Bus& bus, Bank& bank, std::int64_t row, Picoseconds arrival) const {
  Row& last = bank.before(0);
  if (last.number == row) return last;
  for (unsigned steps = 1; steps < Bank::kRows && arrival < bank.before(steps).closed; ++steps) {
    if (bank.before(steps).number == row) return bank.before(steps);
  }
  last.closed = std::max(arrival, last.closed);
  const Picoseconds turn = std::max(arrival, bus.next_activate);
  bus.next_activate = turn + delays_.between_activates;
  const Picoseconds activate = std::max(turn, last.closed + (last.number == kNone ? 0 : delays_.precharge));
  ++bank.newest;
  return bank.before(0) = {row, activate + delays_.activate, activate + delays_.row_open};
}

[[gnu::always_inline]] inline DataWindow DramChannel::access_row(Bus& bus, std::uint64_t page, std::int64_t bursts,
                                                                 bool writes, Picoseconds arrival) {
  if (const Picoseconds time = std::max(arrival, bus.free); time >= next_refresh_) refresh_until(time, bus);
  Bank& bank = banks_[bank_count_.remainder(page)];
  Row& row = open_row(bus, bank, bank_count_.quotient(page), arrival);
  const Picoseconds earliest = arrival + delays_.column;
  if (writes != bus.writing && earliest >= bus.turned) {
    bus.turned = bus.free;
    bus.free += writes ? delays_.read_to_write : delays_.write_to_read;
    bus.writing = writes;
  }
  const Picoseconds length = nearest(static_cast<double>(bursts) * burst_clocks_ * clock_);
  const Picoseconds start = std::max({bus.free, earliest, row.opened + delays_.column});
  const Picoseconds end = start + length;
  bus.free = std::max(bus.free, earliest) + length;
  row.opened = std::max(row.opened, arrival) + length;
  bus.busy += std::max<Picoseconds>(end - std::max(bus.last_data, earliest), 0);
  bus.last_data = std::max(bus.last_data, end);
  Row& last = bank.before(0);
  last.closed = std::max(last.closed, end + (writes ? delays_.write_recovery : -delays_.column));
  return {start, end};
}

// Consecutive pages lie in consecutive banks.
void DramChannel::serve(std::span<Burst> bursts) {
  // A copy, which the compiler can keep in registers.
  Bus bus = bus_;
  for (Burst& burst : bursts) {
    std::uint64_t address = burst.address & kWithinChannel;
    DataWindow whole{-1, 0};
    for (std::int64_t bytes = burst.bytes; bytes > 0;) {
      const std::int64_t column = page_bytes_.remainder(address);
      const std::int64_t here = std::min(bytes, page_bytes_.size() - column);
      const DataWindow part = access_row(bus, page_bytes_.quotient(address), burst_bytes_.units(column, here),
                                         burst.writes, burst.data.first);
      whole = {whole.first < 0 ? part.first : whole.first, std::max(whole.last, part.last)};
      address += here;
      bytes -= here;
    }
    burst.data = whole;
  }
  bus_ = bus;
}

DataWindow DramChannel::access(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds arrival) {
  Burst burst{.address = address, .bytes = static_cast<int>(bytes), .writes = writes, .data = {arrival}};
  serve({&burst, 1});
  return burst.data;
}

}  // namespace fsim
