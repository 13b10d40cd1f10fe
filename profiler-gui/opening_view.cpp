#include "profiler-gui/opening_view.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "profiler-gui/kind_style.h"

namespace fsim::viewer {
namespace {

using trace::Reader;
using trace::TrackId;
using Type = trace::Track::Type;

std::string without_digits(std::string name) {
  std::erase_if(name, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return name;
}

// By track: whether it is, or lies under, a group like an earlier one beside it, as core 1 is like core 0.
std::vector<bool> find_copies(const trace::Contents& contents) {
  std::vector<bool> is_copy;
  std::set<std::pair<TrackId, std::string>> seen;
  for (const trace::Track& track : contents.tracks) {
    const bool repeats = track.type == Type::Group && !seen.emplace(track.parent, without_digits(track.name)).second;
    is_copy.push_back(repeats || (track.parent != kNone && is_copy[track.parent]));
  }
  return is_copy;
}

// In the order in which groups are folded.
enum class Rank : std::uint8_t { Banks, WithinCopy, Copy, Storage, Ports, Memory, Tasks };

std::map<Rank, std::vector<TrackId>> rank_groups(const trace::Contents& contents) {
  const std::vector<bool> is_copy = find_copies(contents);
  std::vector<Rank> ranks(contents.tracks.size(), Rank::Banks);
  std::map<Rank, std::vector<TrackId>> groups;
  for (TrackId id = count_of(contents.tracks) - 1; id >= 0; --id) {
    const trace::Track& track = contents.tracks[id];
    const Rank lent = track.type == Type::Group  ? std::max(ranks[id], Rank::Storage)
                      : track.type <= Type::Task ? Rank::Tasks
                      : track.type == Type::Bank ? Rank::Banks
                      : track.type == Type::Fifo ? Rank::Storage
                      : track.type == Type::Port ? Rank::Ports
                                                 : Rank::Memory;
    if (track.parent != kNone) ranks[track.parent] = std::max(ranks[track.parent], lent);
    if (track.type != Type::Group) continue;
    const bool is_within_copy = track.parent != kNone && is_copy[track.parent];
    groups[std::min(ranks[id], is_within_copy ? Rank::WithinCopy : is_copy[id] ? Rank::Copy : ranks[id])].push_back(id);
  }
  return groups;
}

int count_rows(const trace::Contents& contents, const std::set<TrackId>& folded) {
  std::vector<bool> is_hidden;
  is_hidden.reserve(contents.tracks.size());
  for (const trace::Track& track : contents.tracks)
    is_hidden.push_back(track.parent != kNone && (is_hidden[track.parent] || folded.contains(track.parent)));
  return std::ranges::count(is_hidden, false);
}

}  // namespace

Interval opening_interval(const Run& run) {
  constexpr int kRounds = 5;
  constexpr int kMostLookedAt = 2000;
  const Interval whole = interval_of(run.whole());
  std::vector<TrackId> tasks = leading_tasks(run, count_of(run.contents().tracks));
  std::erase_if(tasks, [&](TrackId track) { return run.track(track).type != Type::Task; });
  if (tasks.empty()) return whole;
  const TrackId busiest = most_telling(run, tasks, 1).front();

  // A round begins with each event like the task's longest piece of work.
  std::vector<trace::Event> work = run.ask(&Reader::events, busiest, run.whole(), kMostLookedAt);
  work.erase(std::ranges::find_if(work, [](const trace::Event& event) { return event.repeat != kNone; }), work.end());
  std::erase_if(work, [](const trace::Event& event) { return !is_scheduled(event.kind); });
  if (work.empty()) return whole;
  const trace::Event longest =
      std::ranges::max(work, {}, [](const trace::Event& event) { return event.time.length(); });
  const double first = work.front().time.start;
  std::erase_if(work,
                [&](const trace::Event& event) { return event.label != longest.label || event.kind != longest.kind; });
  if (std::ssize(work) <= kRounds) return whole;
  const double until = work[kRounds].time.start;
  // What leads up to the work is shown too, unless it takes longer.
  return {first < until - first ? 0 : first - ((until - first) / 4), until};
}

std::set<TrackId> opening_folds(const Run& run, int room) {
  // Where there are more, each is not worth counting the rows again.
  constexpr int kMostFoldedSingly = 64;
  std::set<TrackId> folded;
  for (const auto& [rank, groups] : rank_groups(run.contents())) {
    if (count_rows(run.contents(), folded) <= room) break;
    const bool is_single = (rank == Rank::Copy || rank == Rank::Tasks) && count_of(groups) <= kMostFoldedSingly;
    for (const TrackId group : groups) {
      if (is_single && count_rows(run.contents(), folded) <= room) break;
      // The first tasks always show.
      if (rank != Rank::Tasks || group > groups.back() + 1) folded.insert(group);
    }
  }
  return folded;
}

std::vector<TrackId> most_telling(const Run& run, std::vector<TrackId> tracks, int most) {
  if (count_of(tracks) <= most) return tracks;
  std::map<TrackId, std::tuple<bool, std::int64_t, Cycles>> weights;
  for (const TrackId track : tracks) {
    const trace::Totals totals = run.ask(&Reader::totals, track, run.whole());
    const Type type = run.track(track).type;
    weights[track] = {type == Type::Task, totals.conflicts, busy_cycles(totals.shares, type)};
  }
  std::ranges::stable_sort(tracks, std::greater(), [&](TrackId track) { return weights[track]; });
  // Banks that work in step would hide the other half of a doubled buffer.
  std::set<Cycles> starts;
  std::vector<TrackId> chosen;
  for (const TrackId track : tracks) {
    if (count_of(chosen) == most) break;
    const auto first = run.ask(&Reader::next_event, track, Cycles{-1});
    if (run.track(track).type != Type::Bank || starts.insert(first ? first->time.start : 0).second)
      chosen.push_back(track);
  }
  std::ranges::sort(chosen);
  return chosen;
}

std::vector<TrackId> leading_tasks(const Run& run, int most) {
  const std::vector<bool> is_copy = find_copies(run.contents());
  std::vector<TrackId> tracks;
  std::vector<TrackId> tasks;
  for (TrackId track = 0; track < std::ssize(is_copy); ++track) {
    if (run.track(track).type == Type::Host && run.ask(&Reader::next_event, track, Cycles{-1})) tracks.push_back(track);
    if (run.track(track).type == Type::Task && !is_copy[track]) tasks.push_back(track);
  }
  for (const TrackId task : most_telling(run, tasks, std::max(most - count_of(tracks), 1))) tracks.push_back(task);
  return tracks;
}

}  // namespace fsim::viewer
