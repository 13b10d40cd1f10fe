#include "report/trace/trace_reader.h"

#include <algorithm>

#include "report/trace/read_contents.h"
#include "report/trace/tiles.h"

namespace fsim::trace {
namespace {

constexpr const char* kEventsOfTrack =
    "SELECT start, cycles, block, amount, conflicts, label, blame, repeat, kind, causes_stall FROM events "
    "WHERE track = ?1 AND ";

std::int64_t part_of(std::int64_t figure, Cycles part, Cycles whole) {
  return static_cast<std::int64_t>(__int128_t{figure} * part / whole);
}

// Rounds so that the shares add up to the time that lies in the range.
Totals part_in(const Span& span, Range range) {
  const Cycles whole = span.time.length();
  const Cycles part = std::min(span.time.end, range.end) - std::max(span.time.start, range.start);
  Totals totals{{}, part_of(span.totals.amount, part, whole), part_of(span.totals.conflicts, part, whole)};
  Cycles so_far = 0;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    const Cycles before = part_of(so_far, part, whole);
    totals.shares.cycles[kind] = part_of(so_far += span.totals.shares.cycles[kind], part, whole) - before;
  }
  return totals;
}

}  // namespace

struct Reader::File {
  explicit File(const std::filesystem::path& path) : database(open_trace(path)) {
    Statement run(database, "SELECT events, (SELECT coalesce(max(id) + 1, 0) FROM repeats) FROM run");
    run.next_row();
    events = run.integer(0, kLargestFigure);
    repeats = static_cast<int>(run.integer(0, kLargestCount));
    for (Statement row(database, "SELECT * FROM levels ORDER BY track, grain"); row.next_row();) {
      std::vector<Cycles>& of_track = grains[row.integer(0, count_of(grains) - 1)];
      of_track.push_back(row.integer(1, of_track.empty() ? 1 : kLargestFigure));
    }
  }

  // Visits the spans of a level from the last tile that begins by `from`, for as long as `visit` returns true. Returns
  // the totals before that tile.
  template <typename Visit>
  Totals scan(TrackId track, double grain, Cycles from, const Visit& visit) {
    const std::vector<Cycles>& stored = grains.at(track);
    if (stored.empty()) return {};
    const auto coarser = std::upper_bound(stored.begin() + 1, stored.end(), grain);
    if (!tiles.with(track, coarser[-1], from).next_row()) database.fail("a track has lost its tiles");
    std::optional<Totals> before;
    Span span;
    do {
      const Cycles start = tiles.integer(span.time.end, contents.cycles);
      TileReader tile(tiles.bytes(), start, {contents.cycles, count_of(contents.labels)});
      if (!before) before = tile.before();
      while (tile.next(span)) {
        if (!visit(span)) return *before;
      }
      if (tile.damaged()) database.fail("the events of '" + contents.path_of(track) + "' cannot be read");
    } while (tiles.next_row());
    return *before;
  }

  // Of the events that start before `time`, and the last of them.
  std::pair<Totals, Span> totals_before(TrackId track, Cycles time) {
    std::pair<Totals, Span> found;
    const Totals earlier = scan(track, 1, time - 1, [&](const Span& span) {
      if (span.time.start < time) found.first.add((found.second = span).totals);
      return span.time.end < time;
    });
    found.first.add(earlier);
    return found;
  }

  std::optional<Event> next_in(Statement& rows) const {
    if (!rows.next_row()) return std::nullopt;
    const Cycles start = rows.integer(0, contents.cycles);
    return Event{{start, start + rows.integer(1, contents.cycles - start)},
                 rows.optional_index(kLargestFigure),
                 rows.integer(0, kLargestFigure),
                 rows.integer(0, kLargestFigure),
                 static_cast<int>(rows.integer(0, count_of(contents.labels) - 1)),
                 static_cast<TrackId>(rows.optional_index(count_of(contents.tracks))),
                 static_cast<int>(rows.optional_index(repeats)),
                 static_cast<Kind>(rows.integer(0, count_of(kKinds) - 1)),
                 rows.flag()};
  }

  Database database;
  Contents contents = read_contents(database);
  std::int64_t events = 0;
  int repeats = 0;
  std::vector<std::vector<Cycles>> grains{contents.tracks.size()};  // by track, of its levels
  Statement tiles{database,
                  "SELECT start, data FROM tiles WHERE track = ?1 AND grain = ?2 AND start >= coalesce((SELECT "
                  "max(start) FROM tiles WHERE track = ?1 AND grain = ?2 AND start <= ?3), 0) ORDER BY start"};
  Statement latest{database, std::string(kEventsOfTrack) + "start <= ?2 AND kind >= ?3 ORDER BY start DESC"};
  Statement earliest{database, std::string(kEventsOfTrack) + "start > ?2 AND kind >= ?3 ORDER BY start"};
  Statement shares{database, "SELECT kind, cycles, times FROM repeats WHERE id = ?"};
};

Reader::Reader(const std::filesystem::path& path) : file_(std::make_unique<File>(path)) {}
Reader::Reader(Reader&& other) noexcept = default;
Reader& Reader::operator=(Reader&& other) noexcept = default;
Reader::~Reader() = default;

const Contents& Reader::contents() const { return file_->contents; }

std::int64_t Reader::event_count() const { return file_->events; }

// It starts and ends at a whole pixel, so that what merges does not depend on the range.
std::vector<Span> Reader::spans(TrackId track, Range range, double cycles_per_pixel) const {
  constexpr double kWidestScreen = 8192;
  std::vector<Span> found;
  if (range.length() <= 0) return found;
  const double grain = std::clamp(cycles_per_pixel, 1.0, static_cast<double>(kLargestFigure));
  const Range wider{range.start - static_cast<Cycles>(2 * grain), range.end + static_cast<Cycles>(grain)};
  found.reserve(static_cast<std::size_t>(std::min(static_cast<double>(range.length()) / grain, kWidestScreen)) + 8);
  Merger merger(grain, found);
  file_->scan(track, grain, wider.start, [&](const Span& span) {
    if (span.time.end > wider.start && span.time.start < wider.end) merger.add(span);
    return span.time.end < wider.end;
  });
  merger.finish();
  while (!found.empty() && found.back().time.start >= range.end) found.pop_back();
  found.erase(found.begin(),
              std::ranges::find_if(found, [&](const Span& span) { return span.time.end > range.start; }));
  return found;
}

Totals Reader::totals(TrackId track, Range range) const {
  if (range.length() <= 0) return {};
  const auto [earlier, first] = file_->totals_before(track, range.start);
  auto [sum, last] = file_->totals_before(track, range.end);
  sum.add(earlier, -1);
  if (first.time.length() > 0 && first.time.end > range.start) sum.add(part_in(first, range));
  if (last.time.length() > 0 && last.time.start >= range.start && last.time.end > range.end) {
    sum.add(last.totals, -1);
    sum.add(part_in(last, range));
  }
  sum.shares[Kind::Idle] = range.length() - sum.shares.sum();
  return sum;
}

std::vector<std::vector<Heat>> Reader::heat(const Array& array, Range range, int columns) const {
  std::vector heat(array.banks.size(), std::vector<Heat>(std::max(columns, 0)));
  if (range.length() <= 0 || columns <= 0) return heat;
  const double width = static_cast<double>(range.length()) / columns;
  const auto spread = [&](const Span& span, std::vector<Heat>& row) {
    const double left = static_cast<double>(span.time.start - range.start) / width;
    const double right = static_cast<double>(span.time.end - range.start) / width;
    for (int column = static_cast<int>(std::clamp<double>(left, 0, columns)); column < std::min<double>(right, columns);
         ++column) {
      const double share = (std::min(right, column + 1.0) - std::max<double>(left, column)) / (right - left);
      row[column].accesses += share * static_cast<double>(span.totals.amount);
      row[column].conflicts += share * static_cast<double>(span.totals.conflicts);
    }
    return span.time.end < range.end;
  };
  for (std::size_t bank = 0; bank < heat.size(); ++bank) {
    for (const TrackId track : array.banks[bank])
      file_->scan(track, width, range.start, [&](const Span& span) { return spread(span, heat[bank]); });
  }
  return heat;
}

std::optional<Event> Reader::event_at(TrackId track, Cycles time) const {
  const std::optional<Event> event = file_->next_in(file_->latest.with(track, time, 0));
  return event && event->time.end > time ? event : std::nullopt;
}

std::optional<Event> Reader::next_event(TrackId track, Cycles time) const {
  return file_->next_in(file_->earliest.with(track, time, 1));
}

std::optional<Event> Reader::previous_event(TrackId track, Cycles time) const {
  return file_->next_in(file_->latest.with(track, time - 1, 1));
}

std::vector<Event> Reader::events(TrackId track, Range range, int most) const {
  std::vector<Event> found;
  if (range.length() <= 0) return found;
  const std::optional<Event> first = event_at(track, range.start);
  Statement& rows = file_->earliest.with(track, (first ? first->time.start : range.start) - 1, 0);
  while (count_of(found) < most) {
    const std::optional<Event> event = file_->next_in(rows);
    if (!event || event->time.start >= range.end) break;
    if (event->time.end <= range.start || (!found.empty() && event->time.start < found.back().time.end))
      file_->database.fail("the events of '" + contents().path_of(track) + "' overlap");
    found.push_back(*event);
  }
  return found;
}

Repeat Reader::repeat(int index) const {
  Repeat repeat;
  for (Statement& row = file_->shares.with(index); row.next_row();) {
    Cycles& share = repeat.shares.cycles[row.integer(0, count_of(kKinds) - 1)];
    share = row.integer(1, contents().cycles);
    repeat.times = row.integer(0, kLargestFigure);
  }
  if (repeat.shares.sum() == 0) file_->database.fail("a repeat stands for nothing");
  return repeat;
}

Schedule Reader::schedule(int loop) const { return read_schedule(file_->database, contents(), loop); }

}  // namespace fsim::trace
