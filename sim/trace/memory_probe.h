// Records each burst at its port, at the board's port and at DRAM, and which of them made it wait.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "sim/burst.h"
#include "sim/trace/rig.h"
#include "sim/trace/timeline.h"

namespace fsim {

class MemoryProbe {
 public:
  MemoryProbe(Rig& rig, Timeline& timeline);

  // The bursts of the running SystemC process are now those of this task and block.
  void begin(TaskId task, std::int64_t block);
  // An event, yet without its time, for a stall of the running process. It blames the slowest of the ports that the
  // process has used since begin(), or the port that `buffer` is behind.
  trace::Event stall();
  trace::Event stall(MemoryId buffer, bool writes);

  // `waited` is the time by which that step held the burst up.
  void at_port(const Burst& burst, DataWindow data, Picoseconds waited);
  void at_board_port(const Burst& burst, std::int64_t port, DataWindow data, Picoseconds waited);
  // `burst` has its answer; `busy` is its data and what the channel had to do first.
  void at_dram(const Burst& burst, Picoseconds arrival, Picoseconds busy);

 private:
  struct Sender {
    TaskId task = kControl;
    std::int64_t block = kNone;
    std::map<int, MemoryId> used;  // by way: the last buffer
  };
  // A running mean over the last few bursts.
  struct Wait {
    double time = 0;
    TrackId track = kNone;

    void add(Picoseconds waited, TrackId at);
  };
  struct Way {
    Wait port;
    Wait board_port;
    Wait dram;

    [[nodiscard]] double all() const { return port.time + board_port.time + dram.time; }
  };
  struct Words {
    int moving = 0;
    int waiting = 0;
    int preparing = 0;
  };

  static int way_of(const Burst& burst) { return (2 * burst.master) + (burst.writes ? 1 : 0); }
  Sender& sender();
  [[nodiscard]] MemoryId buffer_of(const Burst& burst) const;
  const Words& words(MemoryId buffer, bool writes);
  trace::Event moving(const Burst& burst);
  trace::Event stall_at(int way, MemoryId buffer);

  Rig& rig_;
  Timeline& timeline_;
  std::map<std::uint64_t, MemoryId> buffers_;  // by address
  std::unordered_map<const void*, Sender> senders_;
  std::vector<Way> ways_;                  // by master: reading, then writing
  std::vector<Picoseconds> undrawn_data_;  // by channel
  std::map<std::tuple<TaskId, MemoryId, bool>, Words> words_;
};

}  // namespace fsim
