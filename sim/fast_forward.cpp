#include "sim/fast_forward.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace fsim {
namespace {

// Measuring at k places leaves an error of at most the windows' spread over the root of k. It is held to this.
constexpr double kStandardError = 0.001;
// Windows that differ by more than that show tasks contending for memory. Such a system is chaotic, and a skip can tip
// it into another pattern, so it is simulated in full unless that takes more bursts than this: about a second's worth.
constexpr double kAffordableBursts = 2e7;
constexpr double kLeastPlaces = 10;
constexpr double kFirstWindows = 8;
constexpr double kSamePace = 0.05;
// A skip is no longer than this times the stretch so far: cores start in step and drift apart, and a slow change
// must be seen before much is skipped.
constexpr double kGrowth = 0.5;
// The last windows of a stretch are simulated, since the next work may already overlap with them.
constexpr std::int64_t kWindowsKept = 1;

}  // namespace

double FastForward::Slot::skippable_windows(int slots) const {
  if (!stretch || agreed || in_stretch.count < kFirstWindows || since_skip.sum == 0) return 0;
  const double spread = in_stretch.relative_variance() / (kStandardError * kStandardError);
  const double places = std::max(kLeastPlaces, spread);
  const auto all = static_cast<double>(stretch->windows);
  const auto left = static_cast<double>(windows_left);
  if (spread > 1 && all * window_bursts * slots < kAffordableBursts) return 0;
  // Steps are unequal, so that the places do not fall in step with the rows of a grid.
  const double step = all / places * (0.75 + (0.5 * std::fmod(in_stretch.count * std::numbers::phi, 1)));
  return std::min({left - 1 - kWindowsKept, step, kGrowth * (all - left)});
}

// Cores that keep pace work on neighbouring blocks and share DRAM rows. So that they still do afterwards, they skip
// equally far, and at the same end of a window.
void FastForward::agree_on_skip(Picoseconds now) {
  double span = std::numeric_limits<double>::infinity();
  double pace = 0;
  for (const Slot& slot : slots_) {
    if (slot.finished) continue;
    const double windows = std::floor(slot.skippable_windows(count_of(slots_)));
    if (windows < 1) return;
    if (windows * slot.since_skip.mean() >= span) continue;
    pace = slot.since_skip.mean();
    span = windows * pace;
  }
  for (Slot& slot : slots_) {
    if (slot.finished) continue;
    const double own_pace = slot.since_skip.mean();
    slot.agreed = {now + std::llround(pace / 2),
                   std::llround(span / (std::abs((own_pace / pace) - 1) < kSamePace ? pace : own_pace))};
  }
}

void FastForward::skip(Slot& slot, std::int64_t agreed, BlockQueue& queue, Activity& activity) {
  const Durations measured = std::exchange(slot.since_skip, {});
  const std::int64_t windows = std::min(agreed, slot.windows_left - kWindowsKept);
  const double share = static_cast<double>(windows) / measured.count;
  queue.skip(*slot.stretch, windows);
  activity.add(slot.at_skip, Activity(activity), share);
  slot.skipped += share * measured.sum;
  slot.windows_left -= windows;
  slot.agreed.reset();
}

void FastForward::before_call(int index, BlockQueue& queue, Activity& activity, Picoseconds now) {
  Slot& slot = slots_[index];
  if (!slot.stretch) {
    slot.stretch = queue.find_stretch(calls_ahead_);
    if (!slot.stretch) return;
    slot.windows_left = slot.stretch->windows;
    slot.warming_up = true;
    slot.in_stretch = slot.since_skip = {};
  } else {
    if (queue.place_in(*slot.stretch) != slot.window_ends) return;
    if (!std::exchange(slot.warming_up, false)) {
      for (Durations* durations : {&slot.in_stretch, &slot.since_skip})
        durations->add(static_cast<double>(now - slot.window_began));
      const std::valarray<double> bursts = activity.port_bursts - slot.at_skip.port_bursts;
      slot.window_bursts = std::reduce(std::begin(bursts), std::end(bursts)) / slot.since_skip.count;
    }
    --slot.windows_left;
    if (slot.agreed && now >= slot.agreed->not_before) skip(slot, slot.agreed->windows, queue, activity);
    agree_on_skip(now);
    if (slot.windows_left <= kWindowsKept) {
      slot.stretch.reset();
      slot.agreed.reset();
      return;
    }
  }
  if (slot.since_skip.count == 0) slot.at_skip = activity;
  slot.window_began = now;
  slot.window_ends = queue.place_in(*slot.stretch).value_or(0) + slot.stretch->window;
}

}  // namespace fsim
