#include "sim/fast_forward.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace fsim {
namespace {

// Of one skip, which covers at most a quarter of a stretch. The errors of separate skips partly cancel.
constexpr double kStandardError = 0.003;
constexpr std::size_t kLeastSamples = 3;
constexpr std::int64_t kLeastSkips = 4;
// Cores start in step and drift apart, so early windows are trusted for only a few times their own length.
constexpr std::int64_t kGrowth = 3;
// The last windows of a stretch are simulated, since the next work may already overlap with them.
constexpr std::int64_t kWindowsKept = 1;

}  // namespace

double FastForward::Slot::mean() const {
  return std::reduce(durations.begin(), durations.end()) / static_cast<double>(durations.size());
}

bool FastForward::Slot::is_steady() const {
  if (!stretch || must_skip || durations.size() < kLeastSamples) return false;
  const auto count = static_cast<double>(durations.size());
  const double centre = mean();
  double squares = 0;
  for (const double duration : durations) squares += (duration - centre) * (duration - centre);
  return centre > 0 && std::sqrt(squares / (count - 1) / count) <= kStandardError * centre;
}

void FastForward::agree_on_skip() {
  double span = std::numeric_limits<double>::infinity();
  for (const Slot& slot : slots_) {
    if (slot.finished) continue;
    if (!slot.is_steady()) return;
    const std::int64_t windows =
        std::min({slot.windows_left - 1 - kWindowsKept, ceil_div(slot.stretch->windows, kLeastSkips),
                  kGrowth * (slot.stretch->windows - slot.windows_left)});
    if (windows < 1) return;
    span = std::min(span, static_cast<double>(windows) * slot.mean());
  }
  for (Slot& slot : slots_) {
    slot.owed += span;
    slot.must_skip = true;
  }
}

// Only whole windows can be skipped; what that leaves over is made up in the next skip.
void FastForward::skip(Slot& slot, BlockQueue& queue, Activity& activity) {
  const double mean = slot.mean();
  const std::int64_t windows =
      std::clamp<std::int64_t>(std::llround(slot.owed / mean), 0, slot.windows_left - kWindowsKept);
  queue.skip(*slot.stretch, windows);
  activity.add(slot.at_first_window, Activity(activity),
               static_cast<double>(windows) / static_cast<double>(slot.durations.size()));
  slot.skipped += static_cast<double>(windows) * mean;
  slot.owed -= static_cast<double>(windows) * mean;
  slot.windows_left -= windows;
  slot.must_skip = false;
  slot.durations.clear();
}

void FastForward::before_call(int index, BlockQueue& queue, Activity& activity, Picoseconds now) {
  Slot& slot = slots_[index];
  if (!slot.stretch) {
    slot.stretch = queue.find_stretch(calls_ahead_);
    if (!slot.stretch) return;
    slot.windows_left = slot.stretch->windows;
    slot.warming_up = true;
  } else {
    if (queue.place_in(*slot.stretch) != slot.window_ends) return;
    if (!std::exchange(slot.warming_up, false)) slot.durations.push_back(static_cast<double>(now - slot.window_began));
    agree_on_skip();
    --slot.windows_left;
    if (slot.must_skip) skip(slot, queue, activity);
    if (slot.windows_left <= kWindowsKept) {
      slot.stretch.reset();
      slot.durations.clear();
      return;
    }
  }
  if (slot.durations.empty()) slot.at_first_window = activity;
  slot.window_began = now;
  slot.window_ends = queue.place_in(*slot.stretch).value_or(0) + slot.stretch->window;
}

}  // namespace fsim
