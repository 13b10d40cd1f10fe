#include "sim/block_queue.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace fsim {
namespace {

// A window spans many DRAM refreshes, so that where it cuts them matters little.
constexpr Cycles kLeastWindowCycles = 20'000;
constexpr std::int64_t kLeastWindows = 12;
// A grid that was not executed may be too long to search before the time limit is next checked.
constexpr std::int64_t kMostTurnsSearched = 1 << 22;

// The calls of one period.
class Period {
 public:
  void add(const Call& call) {
    const Cycles cycles = call.control + call.cycles + call.bank_stall;
    cycles_ += cycles;
    busiest_ = std::max(busiest_, by_task_[call.task] += cycles);
    ++calls_;
  }
  // A period has `units` blocks or calls, and `length` of those repeat.
  [[nodiscard]] std::optional<Stretch> stretch(bool of_blocks, std::int64_t units, std::int64_t length,
                                               std::int64_t least_calls) const {
    const std::int64_t periods =
        std::max(ceil_div(kLeastWindowCycles, std::max<Cycles>(cycles_, 1)), ceil_div(least_calls, calls_));
    const std::int64_t window = units * periods;
    if (length / window < kLeastWindows) return std::nullopt;
    return Stretch{of_blocks, window, length / window, cycles_ * periods, busiest_ * periods};
  }

 private:
  Cycles cycles_ = 0;
  Cycles busiest_ = 0;
  std::int64_t calls_ = 0;
  std::map<TaskId, Cycles> by_task_;
};

// The period among `periods` with which the sequence from `first` repeats for longest, and that length.
template <typename Key>
std::pair<std::int64_t, std::int64_t> longest_repeat(std::int64_t first, std::int64_t end,
                                                     const std::vector<std::int64_t>& periods, const Key& key) {
  std::pair<std::int64_t, std::int64_t> best{1, 1};
  for (const std::int64_t period : periods) {
    if (best.second * 10 >= (end - first) * 9) break;
    std::int64_t length = period;
    while (first + length < end && key(first + length) == key(first + length - period)) ++length;
    if (length >= kLeastWindows * period && length > best.second) best = {period, length};
  }
  return best;
}

}  // namespace

BlockQueue::BlockQueue(Workload& workload, const Profile& profile, std::int64_t slot, std::int64_t slots)
    : workload_(workload),
      profile_(profile),
      slot_(slot),
      slots_(slots),
      turns_(ceil_div(volume(profile.launch.grid) - slot, slots)) {
  begin_round();
}

std::int64_t BlockQueue::block_at(std::int64_t turn) const {
  return (round_ * volume(profile_.launch.grid)) + slot_ + (turn * slots_);
}

void BlockQueue::begin_round() {
  turn_ = workload_.round_program() ? kStreamTurn : 0;
  next_turn_searched_ = 0;
  if (!done()) load();
}

void BlockQueue::load() {
  call_ = next_call_searched_ = 0;
  const int record = turn_ == kStreamTurn ? kNone : record_at(turn_);
  if (record == kNone || record != record_)
    program_ = record == kNone ? workload_.round_program() : workload_.program(record);
  record_ = record;
}

void BlockQueue::next_call() {
  if (++call_ < std::ssize(*program_)) return;
  if (++turn_ < turns_) {
    load();
    return;
  }
  ++round_;
  begin_round();
}

std::optional<Stretch> BlockQueue::find_blocks(std::int64_t least_calls) {
  if (call_ != 0 || turn_ < next_turn_searched_) return std::nullopt;
  // The blocks at the edges of a grid often differ, and come round with each row or plane.
  const Dim3& grid = profile_.launch.grid;
  std::vector<std::int64_t> periods;
  for (const std::int64_t blocks : {std::int64_t{1}, grid[0], grid[0] * grid[1]})
    periods.push_back(blocks / std::gcd(blocks, slots_));
  const auto [period, length] = longest_repeat(turn_, std::min(turns_, turn_ + kMostTurnsSearched), periods,
                                               [&](std::int64_t turn) { return record_at(turn); });
  next_turn_searched_ = turn_ + std::max<std::int64_t>(length / 2, 1);
  if (length < kLeastWindows) return std::nullopt;
  Period calls;
  for (std::int64_t turn = turn_; turn < turn_ + period; ++turn) {
    const std::shared_ptr<const BlockProgram> program = workload_.program(record_at(turn));
    for (const Call& call : *program) calls.add(call);
  }
  return calls.stretch(true, period, length, least_calls);
}

std::optional<Stretch> BlockQueue::find_calls(std::int64_t least_calls) {
  constexpr std::int64_t kLongestPeriod = 12;
  const std::int64_t end = std::ssize(*program_) - 1;
  if (call_ < next_call_searched_ || end - call_ < kLeastWindows) return std::nullopt;
  std::vector<std::int64_t> periods(kLongestPeriod);
  std::iota(periods.begin(), periods.end(), 1);
  const auto [period, length] =
      longest_repeat(call_, end, periods, [&](std::int64_t call) { return (*program_)[call].shape; });
  next_call_searched_ = call_ + std::max<std::int64_t>(length / 2, 1);
  Period calls;
  for (std::int64_t call = call_; call < call_ + period; ++call) calls.add((*program_)[call]);
  return calls.stretch(false, period, length, least_calls);
}

std::optional<Stretch> BlockQueue::find_stretch(std::int64_t least_calls) {
  if (auto blocks = find_blocks(least_calls)) return blocks;
  return find_calls(least_calls);
}

std::optional<std::int64_t> BlockQueue::place_in(const Stretch& stretch) const {
  if (!stretch.of_blocks) return call_;
  return call_ == 0 ? std::optional((round_ * turns_) + turn_) : std::nullopt;
}

void BlockQueue::skip(const Stretch& stretch, std::int64_t windows) {
  for (std::int64_t unit = 0; on_skip && unit < stretch.window; ++unit) {
    if (!stretch.of_blocks) {
      on_skip((*program_)[call_ + unit], windows);
      continue;
    }
    const std::shared_ptr<const BlockProgram> program = workload_.program(record_at(turn_ + unit));
    for (const Call& call : *program) on_skip(call, windows);
  }
  (stretch.of_blocks ? turn_ : call_) += windows * stretch.window;
  if (stretch.of_blocks) load();
}

}  // namespace fsim
