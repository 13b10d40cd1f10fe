#include "sim/trace/logbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fsim {
namespace {

using trace::Track;

// Those that have events, and the groups above them, each before all that lies under it.
std::vector<TrackId> order_tracks(const trace::Trace& trace) {
  const std::vector<Track>& tracks = trace.contents.tracks;
  std::map<TrackId, std::vector<TrackId>> children;  // the last first
  for (TrackId track = count_of(tracks) - 1; track >= 0; --track) {
    if (!trace.events[track].empty() || children.contains(track)) children[tracks[track].parent].push_back(track);
  }
  // What all kernels share stands below them.
  std::ranges::stable_partition(children[kNone], [&](TrackId track) { return tracks[track].name == kMemoryGroup; });
  std::vector<TrackId> order;
  for (std::vector<TrackId> waiting = children[kNone]; !waiting.empty();) {
    order.push_back(waiting.back());
    waiting.pop_back();
    std::ranges::copy(children[order.back()], std::back_inserter(waiting));
  }
  return order;
}

}  // namespace

Logbook::Logbook(std::int64_t most_events, Limits limits)
    : most_events_(most_events),
      limits_(std::move(limits)),
      room_(std::min(most_events, limits_.memory_bytes() / std::int64_t{2 * sizeof(trace::Event)})) {}

trace::Place Logbook::place(const Location& where) {
  if (where.file.empty()) return {};
  const auto [entry, fresh] = sources_.try_emplace(where.file, count_of(sources_));
  if (fresh) made.contents.sources.push_back({where.file});
  return {entry->second, where.line};
}

int Logbook::label(const std::string& text, trace::Place place) {
  const auto [entry, fresh] = labels_.try_emplace({text, place}, count_of(labels_));
  if (fresh) made.contents.labels.push_back(entry->first);
  return entry->second;
}

TrackId Logbook::track(TrackId parent, const std::string& name, Track::Type type, const std::string& note) {
  const auto [entry, fresh] = tracks_.try_emplace({parent, name}, count_of(tracks_));
  if (!fresh) return entry->second;
  // An empty track takes as much memory as this many events.
  constexpr std::int64_t kEventsInTrack = 32;
  count(kEventsInTrack);
  made.contents.tracks.push_back({name, type, parent, note});
  made.events.emplace_back();
  return entry->second;
}

void Logbook::repeat(trace::Event& event, trace::Shares shares, std::int64_t times) {
  shares[trace::Kind::Idle] += event.time.length() - shares.sum();
  event.kind = shares.chief();
  event.repeat = count_of(made.repeats);
  made.repeats.push_back({shares, times});
}

void Logbook::refuse(const std::string& size) const {
  if (room_ < most_events_) throw limits_.memory_error({}, "the trace");
  throw Error(ExitCode::Limit, "trace-limit", limits_.kernel,
              fmt::format("the trace would have {} events; trace a smaller run, or raise limits.trace_events from {}",
                          size, most_events_));
}

void Logbook::check() const {
  if (is_full()) refuse("too many");
}

// The margin is for launches whose first blocks move more data than the rest.
void Logbook::check_pace(std::int64_t events, double growth) const {
  constexpr double kMargin = 2;
  constexpr std::int64_t kLeastShare = 32;
  const double expected = static_cast<double>(events) * growth;
  if (events > room_ / kLeastShare && expected > kMargin * static_cast<double>(room_))
    refuse(fmt::format("about {:.0f}", expected));
}

trace::Trace Logbook::finish() && {
  check();
  const std::vector<TrackId> order = order_tracks(made);
  std::vector<TrackId> numbers(made.events.size(), kNone);
  for (TrackId track = 0; track < count_of(order); ++track) numbers[order[track]] = track;
  const auto renumber = [&](TrackId& track) { track = track == kNone ? kNone : numbers[track]; };

  const std::vector<Track> tracks = std::exchange(made.contents.tracks, {});
  std::vector<trace::Events> events = std::exchange(made.events, std::vector<trace::Events>(order.size()));
  for (const TrackId track : order) {
    renumber(made.contents.tracks.emplace_back(tracks[track]).parent);
    for (trace::Event& event : events[track]) renumber(event.blame);
    made.events[numbers[track]] = std::move(events[track]);
  }
  for (trace::Array& array : made.contents.arrays) {
    for (std::vector<TrackId>& bank : array.banks) {
      std::ranges::for_each(bank, renumber);
      std::erase(bank, kNone);
    }
  }
  for (auto [place, line] : lines) {
    line.place = place;
    made.contents.lines.push_back(line);
  }
  return std::move(made);
}

}  // namespace fsim
