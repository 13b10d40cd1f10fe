// One DRAM channel: banks with open rows, a shared data bus, read/write turnaround and refresh.
#pragma once

#include <cstdint>
#include <vector>

#include "model/target.h"
#include "sim/picoseconds.h"

namespace fsim {

// Serves requests in the order of the calls. A bank opens its row while others use the bus.
class DramChannel {
 public:
  explicit DramChannel(const Board& board);

  DataWindow access(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds arrival);
  // The time for which a request was being served: its data, and its wait for a row, a refresh or the bus to turn.
  [[nodiscard]] Picoseconds busy() const { return busy_; }

 private:
  struct Bank {
    std::int64_t row = kNone;
    Picoseconds opened = 0;  // when its row can be read
    Picoseconds closeable = 0;
  };

  [[nodiscard]] Picoseconds clocks(double count) const { return std::llround(count * clock_); }
  void refresh_until(Picoseconds time);
  DataWindow access_row(std::uint64_t page, std::int64_t bursts, bool writes, Picoseconds arrival);

  DramTiming timing_;
  double clock_;
  std::int64_t burst_bytes_;
  std::int64_t page_bytes_;
  std::vector<Bank> banks_;
  Picoseconds bus_free_ = 0;
  Picoseconds next_activate_ = 0;
  Picoseconds next_refresh_;
  Picoseconds busy_ = 0;
  bool writing_ = false;
};

}  // namespace fsim
