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
      burst_clocks_(board.dram.burst_length / 2.0),
      burst_bytes_(std::int64_t{board.channel_bits} / 8 * board.dram.burst_length),
      page_bytes_(std::int64_t{board.dram.page_bytes_per_device} *
                  std::max(board.channel_bits / board.dram.device_bits, 1)),
      bank_count_(board.dram.banks),
      banks_(board.dram.banks),
      next_refresh_(delays_.between_refreshes) {}

// A refresh closes every row. Of those that fell while the channel was idle, only the last matters.
void DramChannel::refresh_until(Picoseconds time, Picoseconds bus_free) {
  const Picoseconds interval = delays_.between_refreshes;
  const Picoseconds due = time - ((time - next_refresh_) % interval);
  next_refresh_ = due + interval;
  const Picoseconds done = std::max(due, bus_free) + delays_.refresh;
  for (Bank& bank : banks_) bank = {kNone, done, done};
}

[[gnu::always_inline]] inline DataWindow DramChannel::access_row(Bus& bus, std::uint64_t page, std::int64_t bursts,
                                                                 bool writes, Picoseconds arrival) {
  if (const Picoseconds time = std::max(arrival, bus.free); time >= next_refresh_) refresh_until(time, bus.free);
  Bank& bank = banks_[bank_count_.remainder(page)];
  const std::int64_t row = bank_count_.quotient(page);
  if (bank.row != row) {
    const Picoseconds closed = std::max(arrival, bank.closeable) + (bank.row == kNone ? 0 : delays_.precharge);
    const Picoseconds activate = std::max(closed, bus.next_activate);
    bus.next_activate = activate + delays_.between_activates;
    bank = {row, activate + delays_.activate, activate + delays_.row_open};
  }
  Picoseconds bus_ready = bus.free;
  if (writes != bus.writing) bus_ready += writes ? delays_.read_to_write : delays_.write_to_read;
  const Picoseconds start = std::max(bus_ready, std::max(arrival, bank.opened) + delays_.column);
  const Picoseconds length = nearest(static_cast<double>(bursts) * burst_clocks_ * clock_);
  bus.writing = writes;
  bus.busy += start + length - std::max(bus.free, arrival + delays_.column);
  bus.free = start + length;
  bank.closeable = std::max(bank.closeable, bus.free + (writes ? delays_.write_recovery : -delays_.column));
  return {start, bus.free};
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
      whole = {whole.first < 0 ? part.first : whole.first, part.last};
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
