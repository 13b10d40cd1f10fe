#include "sim/trace/host_timeline.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace fsim {
namespace {

using trace::Event;
using trace::Kind;
using Sums = std::map<TrackId, trace::Totals>;

// Past this many, launches share their repeats, so that only the host's track grows with them.
constexpr std::int64_t kMostRepeats = 200;

Sums sums_of(const Timeline& launch, const Logbook& logbook) {
  Sums sums;
  for (const auto& [track, events] : launch.tracks) {
    trace::Totals& sum = sums[track];
    for (const Event& event : events) {
      trace::Totals own{{}, event.amount, event.conflicts};
      own.shares[event.kind] = event.time.length();
      if (event.repeat != kNone) own.shares = logbook.made.repeats[event.repeat].shares;
      sum.add(own);
    }
  }
  return sums;
}

void move_events(Logbook& logbook, Timeline& launch, Cycles start) {
  for (auto& [track, events] : launch.tracks) {
    for (; !events.empty(); events.pop_front()) {
      Event& event = logbook.made.events[track].emplace_back(events.front());
      event.time = {event.time.start + start, event.time.end + start};
    }
  }
}

class HostTimeline {
 public:
  HostTimeline(Logbook& logbook, const ProgramProfile& profile, std::deque<std::deque<Timeline>>& launches)
      : logbook_(logbook), profile_(profile), launches_(launches), host_(host_track(logbook)) {
    std::int64_t all = 0;
    for (int variant = 0; variant < count_of(launches); ++variant) {
      for (const LaunchGroup& group : profile.variants[variant].groups) all += group.launches;
      for (const Timeline& launch : launches[variant]) {
        for (const auto& [track, events] : launch.tracks) {
          if (logbook.type_of(track) == trace::Track::Type::Task) tasks_.insert(track);
        }
      }
    }
    launches_in_repeat_ = ceil_div(all, kMostRepeats);
  }

  void copy(const HostStep& step, double cycles) {
    constexpr std::array kTexts{"copy to the device", "copy from the device", "copy within the device"};
    on_host(step, host_time(cycles), kTexts.at(static_cast<std::size_t>(step.kind)),
            {.amount = step.bytes, .kind = step.kind == HostStep::Kind::ToDevice ? Kind::Fetch : Kind::Write});
  }

  void launch(const HostStep& step, double overhead) {
    const std::string& name = profile_.variants[step.variant].kernel.name;
    Timeline& launch = launches_[step.variant][step.group];
    on_host(step, host_time(overhead), "launch " + name, {.block = ++number_, .kind = Kind::Host});
    const auto [sums, first] = sums_.try_emplace({step.variant, step.group});
    if (first || count_ == launches_in_repeat_) end_repeat();
    if (count_ == 0) fill_tasks(now_, Kind::Host);
    if (first) {
      sums->second = sums_of(launch, logbook_);
      move_events(logbook_, launch, now_);
      fill_tasks(now_ + launch.length(), Kind::Idle);
    } else {
      if (count_++ == 0) repeat_ = {now_, now_};
      in_repeat_[&sums->second] += 1;
      on_host_in_repeat_ += now_ - repeat_.end;
      repeat_.end = now_ + launch.length();
    }
    on_host(step, launch.length(), name, {.block = number_, .kind = Kind::Compute});
    logbook_.check();
  }

  void finish() {
    end_repeat();
    fill_tasks(now_, Kind::Host);
    logbook_.made.contents.cycles = now_;
  }

 private:
  void add(TrackId track, const Event& event) {
    if (event.time.length() <= 0) return;
    logbook_.made.events[track].push_back(event);
    logbook_.count(1);
  }

  Cycles host_time(double cycles) {
    const Cycles before = std::llround(on_host_);
    return std::llround(on_host_ += cycles) - before;
  }

  void on_host(const HostStep& step, Cycles length, const std::string& text, Event event) {
    event.time = {now_, now_ + length};
    event.label = logbook_.label(text, logbook_.place(profile_.places[step.place]));
    add(host_, event);
    now_ += length;
  }

  void fill_tasks(Cycles until, Kind kind) {
    const int label = logbook_.label(kind == Kind::Idle ? "idle" : "waits for the host");
    for (const TrackId task : tasks_) {
      const trace::Events& events = logbook_.made.events[task];
      add(task, {.time = {events.empty() ? 0 : events.back().time.end, until}, .label = label, .kind = kind});
    }
  }

  void end_repeat() {
    if (count_ == 0) return;
    Sums all;
    for (const TrackId task : tasks_) all[task].shares[Kind::Host] = on_host_in_repeat_;
    for (const auto& [sums, times] : in_repeat_) {
      for (const auto& [track, more] : *sums) all[track].add(more, times);
    }
    const int label = logbook_.label(count_ == 1 ? "a launch like an earlier one" : "launches like earlier ones");
    for (const auto& [track, sum] : all) {
      if (sum.shares.sum() == 0) continue;
      Event event{.time = repeat_, .amount = sum.amount, .conflicts = sum.conflicts, .label = label};
      logbook_.repeat(event, sum.shares, count_);
      add(track, event);
    }
    fill_tasks(repeat_.end, Kind::Idle);
    in_repeat_.clear();
    count_ = on_host_in_repeat_ = 0;
  }

  Logbook& logbook_;
  const ProgramProfile& profile_;
  std::deque<std::deque<Timeline>>& launches_;
  TrackId host_;
  std::set<TrackId> tasks_;
  std::int64_t launches_in_repeat_ = 1;
  std::map<std::pair<int, int>, Sums> sums_;  // of the groups that have been shown
  Cycles now_ = 0;
  double on_host_ = 0;
  std::int64_t number_ = 0;

  // Of the repeat that is open.
  trace::Range repeat_;
  std::int64_t count_ = 0;
  std::map<const Sums*, std::int64_t> in_repeat_;
  Cycles on_host_in_repeat_ = 0;
};

}  // namespace

TrackId host_track(Logbook& logbook) { return logbook.track(kNone, "host program", trace::Track::Type::Host); }

void place_launch(Logbook& logbook, Timeline& launch) {
  logbook.made.contents.cycles = launch.length();
  move_events(logbook, launch, 0);
}

void place_program(Logbook& logbook, const ProgramProfile& profile, std::deque<std::deque<Timeline>>& launches,
                   const Target& target, const std::optional<HostLink>& link) {
  HostTimeline timeline(logbook, profile, launches);
  const double cycles_per_second = 1e9 / target.clock_ns;
  for (const HostStep& step : profile.steps) {
    if (step.kind == HostStep::Kind::Launch) {
      timeline.launch(step, link ? link->launch_us / 1e6 * cycles_per_second : 0);
    } else if (link) {
      timeline.copy(step, link->seconds_for(step.kind, {1, step.bytes}, target) * cycles_per_second);
    }
  }
  timeline.finish();
}

}  // namespace fsim
