// One DRAM channel: banks with open rows, a shared data bus, read/write turnaround and refresh.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/target.h"
#include "sim/burst.h"
#include "sim/divisor.h"

namespace fsim {

// The controller reorders: a request that waits for its row holds up no other bank, one for a row that is still open
// goes before one that would close it, and reads and writes go in groups. An answer cannot be taken back, so a request
// that overtakes delays those that come later, not those that it overtook. The rates of the bus and of each bank hold.
class DramChannel {
 public:
  explicit DramChannel(const Board& board);

  DataWindow access(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds arrival);
  // Gives each burst its window.
  void serve(std::span<Burst> bursts);
  // The time for which a request was being served: its data, and its wait for a row, a refresh or the bus to turn.
  [[nodiscard]] Picoseconds busy() const { return bus_.busy; }

 private:
  struct Row {
    std::int64_t number = kNone;
    Picoseconds opened = 0;  // when it can be read
    Picoseconds closed = 0;  // of the last one, the earliest time
  };
  // The rows that it has opened or is about to, as a ring. Requests for more rows than these are not grouped.
  struct Bank {
    static constexpr unsigned kRows = 16;
    std::array<Row, kRows> rows;
    unsigned newest = 0;

    Row& before(unsigned steps) { return rows.at((newest - steps) % kRows); }
  };

  struct Bus {
    Picoseconds free = 0;
    Picoseconds next_activate = 0;
    Picoseconds busy = 0;
    Picoseconds last_data = 0;
    Picoseconds turned = 0;  // when the other direction's group ends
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
  void refresh_until(Picoseconds time, Bus& bus);
  Row& open_row(Bus& bus, Bank& bank, std::int64_t row, Picoseconds arrival) const;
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
