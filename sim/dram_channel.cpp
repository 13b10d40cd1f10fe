#include "sim/dram_channel.h"

#include <algorithm>

namespace fsim {

DramChannel::DramChannel(const Board& board)
    : timing_(board.dram),
      clock_(2e6 / board.rate_mts),
      burst_bytes_(std::int64_t{board.channel_bits} / 8 * timing_.burst_length),
      page_bytes_(std::int64_t{timing_.page_bytes_per_device} * std::max(board.channel_bits / timing_.device_bits, 1)),
      banks_(timing_.banks),
      next_refresh_(clocks(timing_.refi)) {}

// A refresh closes every row. Of those that fell while the channel was idle, only the last matters.
void DramChannel::refresh_until(Picoseconds time) {
  if (time < next_refresh_) return;
  const Picoseconds interval = clocks(timing_.refi);
  const Picoseconds due = time - ((time - next_refresh_) % interval);
  next_refresh_ = due + interval;
  const Picoseconds done = std::max(due, bus_free_) + clocks(timing_.rp + timing_.rfc);
  for (Bank& bank : banks_) bank = {kNone, done, done};
}

DataWindow DramChannel::access_row(std::uint64_t page, std::int64_t bursts, bool writes, Picoseconds arrival) {
  refresh_until(std::max(arrival, bus_free_));
  Bank& bank = banks_[page % banks_.size()];
  const auto row = static_cast<std::int64_t>(page / banks_.size());
  if (bank.row != row) {
    const Picoseconds closed = std::max(arrival, bank.closeable) + (bank.row == kNone ? 0 : clocks(timing_.rp));
    const Picoseconds activate = std::max(closed, next_activate_);
    next_activate_ = activate + clocks(std::max<double>(timing_.rrd, timing_.faw / 4.0));
    bank = {row, activate + clocks(timing_.rcd), activate + clocks(timing_.ras)};
  }
  constexpr int kReadToWriteClocks = 2;
  Picoseconds bus_ready = bus_free_;
  if (writes != writing_) bus_ready += clocks(writes ? kReadToWriteClocks : timing_.wtr + timing_.cl);
  const Picoseconds start = std::max(bus_ready, std::max(arrival, bank.opened) + clocks(timing_.cl));
  const Picoseconds length = clocks(static_cast<double>(bursts * timing_.burst_length) / 2);
  writing_ = writes;
  busy_ += start + length - std::max(bus_free_, arrival + clocks(timing_.cl));
  bus_free_ = start + length;
  bank.closeable = std::max(bank.closeable, bus_free_ + clocks(writes ? timing_.wr : -timing_.cl));
  return {start, bus_free_};
}

// Consecutive pages lie in consecutive banks.
DataWindow DramChannel::access(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds arrival) {
  DataWindow whole{-1, 0};
  while (bytes > 0) {
    const auto column = static_cast<std::int64_t>(address % page_bytes_);
    const std::int64_t here = std::min(bytes, page_bytes_ - column);
    const DataWindow part =
        access_row(address / page_bytes_, ceil_div((column % burst_bytes_) + here, burst_bytes_), writes, arrival);
    whole = {whole.first < 0 ? part.first : whole.first, part.last};
    address += here;
    bytes -= here;
  }
  return whole;
}

}  // namespace fsim
