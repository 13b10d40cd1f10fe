// One DRAM channel: banks with open rows, a shared data bus, read/write turnaround and refresh.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/target.h"
#include "sim/burst.h"
#include "sim/divisor.h"

namespace fsim {

// Serves requests in the order of the calls. A bank opens its row while others use the bus.
class DramChannel {
 public:
  explicit DramChannel(const Board& board);

  DataWindow access(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds arrival);
  // Gives each burst its window.
  void serve(std::span<Burst> bursts);
  // The time for which a request was being served: its data, and its wait for a row, a refresh or the bus to turn.
  [[nodiscard]] Picoseconds busy() const { return bus_.busy; }

 private:
  struct Bank {
    std::int64_t row = kNone;
    Picoseconds opened = 0;  // when its row can be read
    Picoseconds closeable = 0;
  };

  struct Bus {
    Picoseconds free = 0;
    Picoseconds next_activate = 0;
    Picoseconds busy = 0;
    bool writing = false;
  };
  struct Delays {
    Picoseconds column;  // from a command to its data
    Picoseconds activate;
    Picoseconds precharge;
    Picoseconds row_open;  // at the least
    Picoseconds between_activates;
    Picoseconds read_to_write;
    Picoseconds write_to_read;
    Picoseconds write_recovery;
    Picoseconds refresh;
    Picoseconds between_refreshes;
  };

  static Delays delays_of(const DramTiming& timing, double clock);
  void refresh_until(Picoseconds time, Picoseconds bus_free);
  DataWindow access_row(Bus& bus, std::uint64_t page, std::int64_t bursts, bool writes, Picoseconds arrival);

  double clock_;
  Delays delays_;
  double burst_clocks_;
  Divisor burst_bytes_;
  Divisor page_bytes_;
  Divisor bank_count_;
  std::vector<Bank> banks_;
  Bus bus_;
  Picoseconds next_refresh_;
};

}  // namespace fsim
