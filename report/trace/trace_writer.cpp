#include "report/trace/trace_writer.h"

#include <fmt/format.h>

#include "report/trace/draft.h"
#include "report/trace/schema.h"
#include "report/trace/tiles.h"

namespace fsim::trace {
namespace {

std::optional<std::int64_t> or_null(std::int64_t index) { return index == kNone ? std::nullopt : std::optional(index); }

Statement inserter(const Database& database, const char* table, int columns) {
  return {database, fmt::format("INSERT INTO {} VALUES ({})", table, fmt::join(std::vector(columns, '?'), ", "))};
}

// Calls `write` with a statement that inserts, and each row with its number.
template <typename Rows, typename Write>
void write_rows(const Database& database, const char* table, int columns, const Rows& rows, const Write& write) {
  Statement insert = inserter(database, table, columns);
  for (int id = 0; id < count_of(rows); ++id) write(insert, id, rows[id]);
}

void write_contents(const Database& database, const Contents& contents) {
  write_rows(database, "kinds", 3, kKinds,
             [](Statement& insert, int id, const KindName& kind) { insert.run(id, kind.key, kind.title); });
  write_rows(database, "sources", 3, contents.sources,
             [](Statement& insert, int id, const Source& source) { insert.run(id, source.path, source.text); });
  write_rows(database, "lines", 6, contents.lines, [](Statement& insert, int /*id*/, const Line& line) {
    insert.run(or_null(line.place.source), line.place.line, line.cycles, line.accesses, line.conflicts,
               line.conflict_cycles);
  });
  write_rows(database, "tracks", 6, contents.tracks, [&](Statement& insert, int id, const Track& track) {
    insert.run(id, track.name, kTrackTypes.at(static_cast<std::size_t>(track.type)), or_null(track.parent), track.note,
               contents.path_of(id));
  });
  write_rows(database, "labels", 4, contents.labels, [](Statement& insert, int id, const Label& label) {
    insert.run(id, label.text, or_null(label.place.source), label.place.line);
  });
  write_rows(database, "loops", 11, contents.loops, [](Statement& insert, int id, const Loop& loop) {
    insert.run(id, loop.kernel, loop.task, loop.label, or_null(loop.place.source), loop.place.line, loop.ii, loop.depth,
               loop.cycles, loop.limit_kind, loop.limit_text);
  });
}

void write_arrays(const Database& database, const std::vector<Array>& arrays) {
  Statement bank_row = inserter(database, "banks", 3);
  Statement collision_row = inserter(database, "collisions", 3);
  Statement access_row = inserter(database, "colliding_accesses", 6);
  write_rows(database, "arrays", 10, arrays, [&](Statement& insert, int id, const Array& array) {
    insert.run(id, array.kernel, array.name, array.layout, or_null(array.place.source), array.place.line,
               array.arbitrated, array.conflicts, array.conflict_cycles, count_of(array.banks));
    for (int bank = 0; bank < count_of(array.banks); ++bank) {
      for (const TrackId track : array.banks[bank]) bank_row.run(id, bank, track);
    }
    if (!array.collision) return;
    collision_row.run(id, array.collision->bank, array.collision->text);
    for (const auto& [lane, index, writes, place] : array.collision->accesses)
      access_row.run(id, or_null(lane), index, writes, or_null(place.source), place.line);
  });
}

void write_schedule(const Database& database, int loop, const Schedule& schedule) {
  write_rows(database, "operations", 9, schedule.operations,
             [&](Statement& insert, int id, const Schedule::Operation& one) {
               insert.run(loop, id, one.name, or_null(one.lane), one.start, one.latency, or_null(one.place.source),
                          one.place.line, one.critical);
             });
  write_rows(database, "dependences", 6, schedule.dependences,
             [&](Statement& insert, int id, const Schedule::Dependence& one) {
               insert.run(loop, id, one.from, one.to, one.distance, one.critical);
             });
}

Span span_of(const Event& event, const Trace& trace) {
  Span span{event.time,           {{}, event.amount, event.conflicts}, 1, event.label, event.kind, event.causes_stall,
            event.repeat != kNone};
  if (span.repeats) {
    span.totals.shares = trace.repeats[event.repeat].shares;
  } else {
    span.totals.shares[event.kind] = event.time.length();
  }
  return span;
}

void write_track(const Database& database, const Trace& trace, TrackId track) {
  Statement event_row = inserter(database, "events", 11);
  LevelMaker levels;
  Cycles end = 0;
  for (const Event& event : trace.events[track]) {
    const Span span = span_of(event, trace);
    if (event.time.start < end || event.time.length() <= 0 || event.time.end > trace.contents.cycles ||
        span.totals.shares.sum() != event.time.length()) {
      throw Error(ExitCode::Internal, "internal", {},
                  fmt::format("the event at {} does not fit on '{}'", event.time.start, trace.contents.path_of(track)));
    }
    end = event.time.end;
    event_row.run(track, event.time.start, event.time.length(), or_null(event.block), event.amount, event.conflicts,
                  event.label, or_null(event.blame), or_null(event.repeat), static_cast<int>(event.kind),
                  event.causes_stall);
    levels.add(span);
  }
  Statement level_row = inserter(database, "levels", 2);
  Statement tile_row = inserter(database, "tiles", 4);
  for (const Level& level : std::move(levels).finish()) {
    level_row.run(track, level.grain);
    for (const Tile& tile : level.tiles) tile_row.run(track, level.grain, tile.start, Bytes(tile.data));
  }
}

void write_tables(const Database& database, const Trace& trace) {
  const Contents& contents = trace.contents;
  std::int64_t events = 0;
  for (const Events& track : trace.events) events += std::ssize(track);
  inserter(database, "run", 5).run(contents.title, contents.cycles, contents.clock_ns, events, contents.report);
  write_contents(database, contents);
  write_arrays(database, contents.arrays);
  for (int loop = 0; loop < count_of(trace.schedules); ++loop) write_schedule(database, loop, trace.schedules[loop]);
  write_rows(database, "repeats", 4, trace.repeats, [](Statement& insert, int id, const Repeat& repeat) {
    for (int kind = 0; kind < count_of(kKinds); ++kind) {
      if (repeat.shares.cycles[kind] != 0) insert.run(id, kind, repeat.shares.cycles[kind], repeat.times);
    }
  });
  for (TrackId track = 0; track < count_of(trace.events); ++track) write_track(database, trace, track);
}

}  // namespace

void write_trace(const std::filesystem::path& path, const Trace& trace) {
  Draft draft(path);
  {
    const Database database(draft.path(), true, [&](const std::string& reason) { return draft.cannot_write(reason); });
    database.execute(
        fmt::format("PRAGMA page_size = 4096; PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = {}; PRAGMA "
                    "user_version = {}",
                    kApplicationId, kFormat));
    for (const Table& table : kTables) database.execute(table.definition());
    database.execute(kViews);
    write_tables(database, trace);
    database.execute("COMMIT");
  }
  draft.finish();
}

}  // namespace fsim::trace
