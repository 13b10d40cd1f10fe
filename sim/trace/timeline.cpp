#include "sim/trace/timeline.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace fsim {
namespace {

using trace::Event;
using trace::Events;

std::int64_t scaled(std::int64_t figure, Cycles part, Cycles whole) {
  return static_cast<std::int64_t>(__int128_t{figure} * part / whole);
}

// Returns the part before `time`, and leaves the rest.
Event split_at(Event& event, Cycles time) {
  Event first = event;
  first.time.end = time;
  for (const auto count : {&Event::amount, &Event::conflicts})
    event.*count -= first.*count = scaled(event.*count, first.time.length(), event.time.length());
  event.time.start = time;
  return first;
}

auto first_after(auto& events, Cycles time) {
  return std::ranges::partition_point(events, [&](const Event& event) { return event.time.end <= time; });
}

// The window before a gap, stretched to fill it.
std::pair<Event, trace::Shares> extrapolate(const Events& events, const Gap& gap) {
  const Cycles window =
      std::clamp<Cycles>((gap.length + (gap.windows / 2)) / gap.windows, 1, std::max<Cycles>(gap.at, 1));
  Event sum;
  trace::Shares shares;
  for (auto next = first_after(events, gap.at - window); next != events.end() && next->time.start < gap.at; ++next) {
    Event event = *next;
    if (event.time.start < gap.at - window) split_at(event, gap.at - window);
    if (event.time.end > gap.at) event = split_at(event, gap.at);
    shares[event.kind] += event.time.length();
    sum.amount += event.amount;
    sum.conflicts += event.conflicts;
    sum.causes_stall = sum.causes_stall || event.causes_stall;
  }
  for (std::int64_t* count : {&sum.amount, &sum.conflicts}) *count = scaled(*count, gap.length, window);
  for (Cycles& cycles : shares.cycles) cycles = scaled(cycles, gap.length, window);
  return {sum, shares};
}

// The state in which a dataflow process says that it is done may lie past the end of the run.
void cut_to_fit(Events& events, Cycles room, std::vector<trace::Repeat>& repeats) {
  Cycles excess = -room;
  for (const Event& event : events) excess += event.time.length();
  while (excess > 0) {
    Event& last = events.back();
    const Cycles cut = std::min(excess, last.time.length());
    excess -= cut;
    last.time.end -= cut;
    if (last.repeat != kNone) repeats[last.repeat].shares.take(cut);
    if (last.time.length() > 0) break;
    const Event gone = last;
    events.pop_back();
    if (events.empty()) break;
    events.back().amount += gone.amount;
    events.back().conflicts += gone.conflicts;
  }
}

void move_back(Events& events, Cycles end) {
  for (Event& event : std::views::reverse(events)) {
    if (event.time.end <= end) break;
    event.time = {end - event.time.length(), end};
    end = event.time.start;
  }
}

}  // namespace

Cycles Timeline::end_of(TrackId track) const {
  const auto found = tracks.find(track);
  return found == tracks.end() || found->second.empty() ? 0 : found->second.back().time.end;
}

void Timeline::add(TrackId track, Event event) {
  const Cycles length = event.time.length();
  if (length <= 0 || logbook_.is_full()) return;
  Events& events = tracks[track];
  Event* const last = events.empty() ? nullptr : &events.back();
  const Cycles start = std::max(event.time.start, last == nullptr ? 0 : last->time.end);
  event.time = {start, start + length};
  // Two calls of a task stay two events.
  const auto key = [](const Event& one) { return std::tie(one.kind, one.label, one.block, one.blame, one.repeat); };
  if (last != nullptr && last->time.end == start && key(*last) == key(event) &&
      logbook_.type_of(track) > trace::Track::Type::Bank) {
    last->time.end += length;
    last->amount += event.amount;
    return;
  }
  events.push_back(event);
  logbook_.count(1);
  ++counted_;
}

void Timeline::overlay(TrackId track, Event event) {
  const Cycles end = std::min(end_of(track), event.time.end);
  if (end > std::max<Cycles>(event.time.start, 0)) {
    const Event covered = split_at(event, end);
    Event& last = tracks[track].back();
    last.amount += covered.amount;
    last.conflicts += covered.conflicts;
  }
  add(track, event);
}

void Timeline::occupy(TrackId track, DataWindow window, Picoseconds clock, Event event) {
  Remainder& remainder = remainders_[track];
  Picoseconds& time = remainder.time.at(static_cast<std::size_t>(event.kind));
  time += window.last - window.first;
  const Cycles length = (time + (clock / 2)) / clock;
  time -= length * clock;
  if (event.amount > 0) event.amount += std::exchange(remainder.amount, 0);
  if (length == 0) remainder.amount += event.amount;
  event.time = {window.first / clock, (window.first / clock) + length};
  add(track, event);
}

// A task that is itself stalled only passes the stall on.
void Timeline::mark_causes() {
  for (const auto& [victim, stalls] : tracks) {
    for (const Event& stall : stalls) {
      const auto blamed = tracks.find(stall.blame);
      if (blamed == tracks.end()) continue;
      const bool is_task = logbook_.type_of(stall.blame) == trace::Track::Type::Task;
      Events& events = blamed->second;
      for (auto event = first_after(events, stall.time.start);
           event != events.end() && event->time.start < stall.time.end; ++event)
        event->causes_stall = event->causes_stall || !is_task || !trace::is_stall(event->kind);
    }
  }
}

void Timeline::insert_repeats(TrackId track, const std::vector<Gap>& gaps,
                              const std::function<void(std::size_t, trace::Shares&)>& correct) {
  if (gaps.empty() || (!correct && !tracks.contains(track))) return;
  Events& moved = tracks[track];
  Events events = std::exchange(moved, {});
  std::vector<std::pair<Event, trace::Shares>> estimates;
  estimates.reserve(gaps.size());
  for (const Gap& gap : gaps) estimates.push_back(extrapolate(events, gap));
  Cycles shift = 0;
  const auto move_on = [&](Event event) {
    event.time = {event.time.start + shift, event.time.end + shift};
    moved.push_back(event);
  };
  const int label = logbook_.label("fast-forwarded");
  for (std::size_t index = 0; index < gaps.size(); ++index) {
    const Gap& gap = gaps[index];
    for (; !events.empty() && events.front().time.end <= gap.at; events.pop_front()) move_on(events.front());
    if (!events.empty() && events.front().time.start < gap.at) move_on(split_at(events.front(), gap.at));
    auto& [repeat, shares] = estimates[index];
    repeat.time = {gap.at, gap.at + gap.length};
    repeat.label = label;
    if (correct) correct(index, shares);
    if (gap.length > 0 && (correct || shares.sum() > 0)) {
      logbook_.repeat(repeat, shares, gap.windows);
      logbook_.count(2);
      move_on(repeat);
    }
    shift += gap.length;
  }
  for (; !events.empty(); events.pop_front()) move_on(events.front());
}

void Timeline::close(Cycles length, const std::vector<TrackId>& tasks) {
  length_ = length;
  for (auto& [track, events] : tracks) {
    cut_to_fit(events, length, logbook_.made.repeats);
    move_back(events, length);
    if (!events.empty() && remainders_.contains(track)) events.back().amount += remainders_.at(track).amount;
  }
  const int idle = logbook_.label("idle");
  for (const TrackId task : tasks) {
    Events& covered = tracks[task];
    const auto idle_until = [&](Cycles time) { add(task, {.time = {end_of(task), time}, .label = idle}); };
    for (Events events = std::exchange(covered, {}); !events.empty(); events.pop_front()) {
      idle_until(events.front().time.start);
      covered.push_back(events.front());
    }
    idle_until(length);
  }
  logbook_.check();
}

void Timeline::clear() {
  logbook_.count(-std::exchange(counted_, 0));
  tracks.clear();
  remainders_.clear();
}

}  // namespace fsim
