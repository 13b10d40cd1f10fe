// Plays the off-chip traffic of a task's calls, from its process.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "model/limits.h"
#include "model/profile.h"
#include "model/timing_program.h"
#include "sim/axi_port.h"

namespace fsim {

class SlotProbe;

// What all cores share.
struct Platform {
  const Hardware& hardware;
  const Profile& profile;
  const Limits& limits;
  Picoseconds clock;
  bool ideal_memory;
  std::vector<std::uint64_t> buffer_addresses;  // by memory
  SlotProbe* probe;                             // null unless the run is traced

  // Fails if the run, or its trace, has passed a limit.
  void check_limits() const;
};

class TrafficPlayer {
 public:
  TrafficPlayer(const Platform& platform, const std::vector<AxiPort*>& ports, Activity& activity)
      : platform_(platform), ports_(ports), activity_(activity) {}

  // For the calls that follow. It numbers the block within the Profile.
  void enter_block(std::int64_t block) { block_ = block; }
  // Returns by how much memory delays a call that starts at `start`. A late answer freezes the whole pipeline.
  Picoseconds play_runs(const std::vector<Run>& runs, Picoseconds start);
  // Returns when the last move ends.
  Picoseconds play_moves(const std::vector<Move>& moves, Picoseconds start);

 private:
  struct Awaited {
    Picoseconds needed;  // by the schedule
    Picoseconds done;
  };
  // How far an access of a Run has come.
  struct Stream {
    std::uint64_t origin;
    std::vector<Piece>::const_iterator next;
  };
  // How far a chain of moves has come.
  struct Chain {
    static constexpr Picoseconds kDone = kUnanswered + 1;

    std::vector<const Move*> moves;
    std::size_t move = 0;
    Picoseconds request_at = 0;  // or kUnanswered, or kDone
    double on_chip = 0;          // when the on-chip side has dealt with all bursts so far
    Picoseconds answered = 0;
    Credits buffer;  // a read burst holds its place in the adapter until it has been consumed

    // Of the present move.
    AxiPort* port = nullptr;
    bool writes = false;
    bool row_by_row = false;
    std::span<const Piece> pieces;  // that are left
    std::int64_t sent = 0;          // bytes of the first
    std::uint64_t buffer_address = 0;
    std::uint64_t origin = 0;
    double on_chip_time = 0;  // for all its bytes
    double bytes = 0;

    [[nodiscard]] std::pair<std::uint64_t, std::int64_t> next_burst() const;
    [[nodiscard]] double time_for(std::int64_t part) const { return on_chip_time * static_cast<double>(part) / bytes; }
    [[nodiscard]] Picoseconds next_time(Picoseconds present) const;
  };
  // Whose a burst of the train is.
  struct Sender {
    Chain* chain = nullptr;
    double on_chip_time = 0;
    bool ends_request = false;
  };
  static constexpr std::size_t kLongestTrain = 64;

  [[nodiscard]] AxiPort& port_of(const Traffic& traffic) const;
  [[nodiscard]] std::uint64_t origin_of(const Traffic& traffic) const;
  [[nodiscard]] bool is_ahead(Picoseconds time, Picoseconds present) const;
  void count_sent(std::uint64_t bursts);

  void play_run(const Run& run, std::int64_t repeat, Picoseconds start);
  void request(const Traffic& traffic, std::uint64_t offset, int bytes, Picoseconds due);
  void collect_until(Picoseconds due);

  void begin_move(Chain& chain, Picoseconds time) const;
  void begin_request(Chain& chain, Picoseconds time) const;
  std::span<Chain> begin_chains(const std::vector<Move>& moves, Picoseconds start);
  void issue_burst(Chain& chain, Picoseconds time);
  void end_request(Chain& chain) const;
  void send_train();

  const Platform& platform_;
  const std::vector<AxiPort*>& ports_;
  Activity& activity_;
  std::int64_t block_ = 0;
  std::vector<Stream> streams_;
  std::vector<Chain> chains_;  // kept between calls for their storage
  std::vector<int> chain_numbers_;
  std::array<Burst, kLongestTrain> train_;
  std::array<Sender, kLongestTrain> senders_;
  std::size_t train_length_ = 0;
  std::deque<Awaited> awaited_;
  Picoseconds stall_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace fsim
