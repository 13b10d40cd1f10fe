// The work of one block slot: its blocks in turn, call by call, and where that work repeats.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/workload.h"

namespace fsim {

// Work ahead that is the same over and over, but for its addresses.
struct Stretch {
  bool of_blocks = true;    // or of calls within the current block
  std::int64_t window = 0;  // blocks or calls: a whole number of periods, and long enough to measure
  std::int64_t windows = 0;
  // Of a window, as scheduled.
  Cycles cycles = 0;
  Cycles busiest_task_cycles = 0;
};

class BlockQueue {
 public:
  // Blocks are dealt round-robin, and this slot takes number `slot` of every `slots`.
  BlockQueue(Workload& workload, const Profile& profile, std::int64_t slot, std::int64_t slots);

  [[nodiscard]] bool done() const { return round_ == profile_.rounds; }
  [[nodiscard]] const std::shared_ptr<const BlockProgram>& program() const { return program_; }
  [[nodiscard]] const Call& call() const { return (*program_)[call_]; }
  [[nodiscard]] bool at_block_start() const { return call_ == 0; }
  [[nodiscard]] std::int64_t block() const { return block_at(std::max<std::int64_t>(turn_, 0)); }
  void next_call();

  // A window has at least `least_calls`. After a search that fails, the next few places are not searched.
  std::optional<Stretch> find_stretch(std::int64_t least_calls);
  // How many of the stretch's units have begun, from an arbitrary start; none in the middle of one.
  [[nodiscard]] std::optional<std::int64_t> place_in(const Stretch& stretch) const;
  void skip(const Stretch& stretch, std::int64_t windows);

  // If set, it is told of each call of one window of a skip.
  std::function<void(const Call&, std::int64_t windows)> on_skip;

 private:
  static constexpr std::int64_t kStreamTurn = -1;

  [[nodiscard]] std::int64_t block_at(std::int64_t turn) const;
  [[nodiscard]] int record_at(std::int64_t turn) const { return static_cast<int>(profile_.record_of[block_at(turn)]); }
  void begin_round();
  void load();
  std::optional<Stretch> find_blocks(std::int64_t least_calls);
  std::optional<Stretch> find_calls(std::int64_t least_calls);

  Workload& workload_;
  const Profile& profile_;
  std::int64_t slot_;
  std::int64_t slots_;
  std::int64_t turns_;  // in a round
  std::int64_t round_ = 0;
  std::int64_t turn_ = 0;
  std::int64_t call_ = 0;
  std::int64_t next_turn_searched_ = 0;
  std::int64_t next_call_searched_ = 0;
  int record_ = kNone;
  std::shared_ptr<const BlockProgram> program_;
};

}  // namespace fsim
