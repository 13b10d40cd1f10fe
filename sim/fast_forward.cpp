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
constexpr double kStandardError = 0.002;
// The last windows of a stretch are simulated, since the next work may already overlap with them.
constexpr std::int64_t kWindowsKept = 1;
constexpr double kSamePace = 0.05;

struct Caution {
  double first_windows;
  double least_places;
  // A skip is no longer than this times the stretch so far.
  double growth;
};
// Requests queue at memory, and their order decides which rows are open. Cores start in step and drift apart, and a
// slow change must be seen before much is skipped.
constexpr Caution kCrowded{.first_windows = 8, .least_places = 10, .growth = 0.5};
// Requests queue, but either the schedule or the DRAM's rate sets the pace, and their order matters little.
constexpr Caution kPaced{.first_windows = 4, .least_places = 5, .growth = 2};
constexpr Caution kCalm{.first_windows = 6, .least_places = 4, .growth = 1};
// Memory keeps up with the schedule, is hidden behind other work, or takes a fixed time.
constexpr Caution kEven{.first_windows = 2, .least_places = 2, .growth = 1000};

// Windows that differ by more than this show tasks contending for memory. Such a system is chaotic, and a skip can tip
// it into another pattern, so it is simulated in full unless that takes more than kAffordableBursts.
constexpr double kChaoticSpread = 0.02;
constexpr double kAffordableBursts = 2e7;
constexpr double kCrowdedLoad = 0.5;
constexpr double kSaturatedLoad = 0.9;
constexpr double kFullLoad = 0.98;
constexpr double kHardlyDelayed = 0.005;
constexpr double kHidden = 0.05;
constexpr double kHeldBack = 0.2;
// Of the launch. Such a stretch is one of many, whose errors cancel.
constexpr double kSmallShare = 0.01;
// Elsewhere in the grid other rows meet in a bank, so the time spent on memory may differ by this much though the
// windows so far agree.
constexpr double kUnseenSpread = 0.05;

double sum_of(const std::valarray<double>& values) { return std::reduce(std::begin(values), std::end(values)); }

double largest_of(const std::valarray<double>& values) { return values.size() == 0 ? 0 : values.max(); }

double places_for(double spread) { return spread * spread / (kStandardError * kStandardError); }

}  // namespace

bool FastForward::is_affordable(const Slot& slot) const {
  return static_cast<double>(slot.stretch->windows) * slot.window_bursts * setup_.slots < kAffordableBursts;
}

bool FastForward::may_be_chaotic(double load) const { return setup_.slots > 1 || (overlaps() && load >= kCrowdedLoad); }

double FastForward::total_load() const {
  double load = 0;
  for (const Slot& slot : slots_) load += slot.finished ? 0 : slot.load;
  return load;
}

// Slots that memory delays unequally are drifting through each other, and their present pace will not last.
bool FastForward::slots_drift() const {
  double least = 1;
  double most = 0;
  for (const Slot& slot : slots_) {
    if (slot.finished) continue;
    least = std::min(least, slot.delayed);
    most = std::max(most, slot.delayed);
  }
  return most - least > kHardlyDelayed;
}

void FastForward::measure(Slot& slot, const Activity& activity, Picoseconds now) {
  for (Durations* durations : {&slot.in_stretch, &slot.since_skip})
    durations->add(static_cast<double>(now - slot.window_began));
  const Activity& before = slot.at_skip;
  const double cycles = std::max(slot.since_skip.sum / static_cast<double>(setup_.clock), 1.0);
  const Cycles scheduled = overlaps() ? slot.stretch->busiest_task_cycles : slot.stretch->cycles;
  const double busy = std::max(largest_of(activity.channel_busy - before.channel_busy),
                               largest_of(activity.link_busy - before.link_busy));
  slot.window_bursts = sum_of(activity.port_bursts - before.port_bursts) / slot.since_skip.count;
  slot.load = busy / cycles;
  slot.stalled = sum_of(activity.task_stall - before.task_stall) / cycles;
  slot.delayed = 1 - (static_cast<double>(scheduled) * slot.since_skip.count / cycles);
  if (slot.skipped_in_stretch && slot.stretch->of_blocks && slot.in_stretch.spread() > kChaoticSpread && !setup_.wary)
    misled_ = misled_ || (may_be_chaotic(total_load()) && is_affordable(slot));
}

double FastForward::skippable_windows(const Slot& slot, double load, bool drift) const {
  if (!slot.stretch || slot.agreed || slot.since_skip.sum == 0) return 0;
  const auto all = static_cast<double>(slot.stretch->windows);
  const auto left = static_cast<double>(slot.windows_left);
  const bool contends = may_be_chaotic(load);
  // Without contention the errors of stretches are independent, so each needs only its share of the places.
  const double share = contends ? 1
                                : all * static_cast<double>(slot.stretch->cycles) /
                                      static_cast<double>(std::max<Cycles>(setup_.scheduled, 1));
  const bool even = load == 0 || share < kSmallShare || (slot.delayed < kHardlyDelayed && load < kSaturatedLoad);
  const bool crowded = contends && load >= kCrowdedLoad;
  const bool paced =
      crowded && ((overlaps() && slot.delayed < kHidden) || (slot.delayed >= kHeldBack && load >= kFullLoad));
  const Caution& caution = even ? kEven : paced ? kPaced : crowded ? kCrowded : kCalm;
  if (slot.in_stretch.count < caution.first_windows) return 0;
  const double spread = slot.in_stretch.spread();
  const bool chaotic = drift || (contends && spread > kChaoticSpread) || (setup_.wary && slot.stretch->of_blocks);
  if (chaotic && is_affordable(slot)) return 0;

  const double unseen =
      std::min(places_for(kUnseenSpread * std::min(slot.stalled, load)), (paced ? kPaced : kCrowded).least_places);
  const double places = std::max(caution.least_places, std::min(share, 1.0) * std::max(unseen, places_for(spread)));
  // Steps are unequal, so that the places do not fall in step with the rows of a grid.
  const double step = all / places * (0.75 + (0.5 * std::fmod(slot.in_stretch.count * std::numbers::phi, 1)));
  return std::min({left - 1 - kWindowsKept, step, caution.growth * (all - left)});
}

// Cores that keep pace work on neighbouring blocks and share DRAM rows. So that they still do afterwards, they skip
// equally far, and at the same end of a window.
void FastForward::agree_on_skip(Picoseconds now) {
  double span = std::numeric_limits<double>::infinity();
  double pace = 0;
  const double load = total_load();
  const bool drift = load > 0 && load < kCrowdedLoad && slots_drift();
  for (const Slot& slot : slots_) {
    if (slot.finished) continue;
    const double windows = std::floor(skippable_windows(slot, load, drift));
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
  slot.skipped_in_stretch = true;
  slot.windows_left -= windows;
  slot.agreed.reset();
}

void FastForward::before_call(int index, BlockQueue& queue, Activity& activity, Picoseconds now) {
  Slot& slot = slots_[index];
  if (!slot.stretch) {
    slot.stretch = queue.find_stretch(setup_.calls_ahead);
    if (!slot.stretch) return;
    slot.windows_left = slot.stretch->windows;
    slot.warming_up = true;
    slot.skipped_in_stretch = false;
    slot.in_stretch = slot.since_skip = {};
  } else {
    if (queue.place_in(*slot.stretch) != slot.window_ends) return;
    if (!std::exchange(slot.warming_up, false)) measure(slot, activity, now);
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
