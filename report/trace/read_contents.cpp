#include "report/trace/read_contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "report/trace/schema.h"

namespace fsim::trace {
namespace {

namespace fs = std::filesystem;

constexpr int kMostBanks = 1 << 20;
constexpr int kDeepestTree = 16;

Error bad_trace(const fs::path& path, const std::string& text) {
  return {ExitCode::BadConfig, "bad-trace", {path.string()}, text};
}

// SQLite's own words for these faults would tell the user little.
void check_header(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  std::ifstream file;
  if (!error) file.open(path, std::ios::binary);
  if (!file.is_open()) {
    throw Error(ExitCode::BadConfig, "cannot-read", {},
                fmt::format("cannot read '{}': {}", path.string(), error ? error.message() : std::strerror(errno)));
  }
  std::array<char, 100> header{};
  file.read(header.data(), header.size());
  const auto field = [&](int offset, int bytes) {
    std::uint64_t value = 0;
    for (const char byte : std::span(header).subspan(offset, bytes))
      value = (value << 8U) | static_cast<std::uint8_t>(byte);
    return value;
  };
  const bool is_sqlite = std::string_view(header.data(), 15) == "SQLite format 3";
  if (size == 0) throw bad_trace(path, "this file is empty");
  if (is_sqlite && size < header.size()) throw bad_trace(path, "this trace is cut short");
  if (!is_sqlite || field(68, 4) != kApplicationId)
    throw bad_trace(path, "this is not a trace; fsim run --trace FILE.fsim writes one");
  if (const std::uint64_t format = field(60, 4); format != kFormat) {
    throw bad_trace(path, fmt::format("this trace has format {}, but this fsim reads format {}; {}", format, kFormat,
                                      format > kFormat ? "it needs a newer fsim" : "write it again"));
  }
  if (const std::uint64_t whole = field(16, 2) * field(28, 4); size < whole)
    throw bad_trace(path, fmt::format("this trace is cut short: it has {} of its {} bytes", size, whole));
}

int small(Statement& row) { return static_cast<int>(row.integer(0, kLargestCount)); }
std::int64_t figure(Statement& row) { return row.integer(0, kLargestFigure); }
int lane(Statement& row) { return static_cast<int>(row.optional_index(kLargestCount)); }

Place place(Statement& row, const Contents& contents) {
  return {static_cast<int>(row.optional_index(count_of(contents.sources))), small(row)};
}

// Of a query whose first column numbers its rows from 0.
template <typename Row, typename Read>
void read_numbered(Statement&& query, std::vector<Row>& rows, const Read& read) {
  while (query.next_row()) {
    query.integer(count_of(rows), count_of(rows));
    rows.push_back(read(query));
  }
}

void read_tracks(const Database& database, std::vector<Track>& tracks) {
  std::vector<TrackId> groups;  // that the last track lies in, or is
  read_numbered({database, "SELECT * FROM tracks"}, tracks, [&](Statement& row) {
    std::string name = row.text();
    const auto* const type = std::ranges::find(kTrackTypes, row.text());
    const auto parent = static_cast<TrackId>(row.optional_index(count_of(tracks)));
    while (!groups.empty() && groups.back() != parent) groups.pop_back();
    if (type == kTrackTypes.end() || (groups.empty() && parent != kNone) || groups.size() > kDeepestTree)
      database.fail("its tracks do not form a tree");
    if (type == kTrackTypes.begin()) groups.push_back(count_of(tracks));
    return Track{std::move(name), static_cast<Track::Type>(type - kTrackTypes.begin()), parent, row.text()};
  });
}

void read_arrays(const Database& database, Contents& contents) {
  int room = kMostBanks;
  read_numbered({database, "SELECT * FROM arrays"}, contents.arrays, [&](Statement& row) {
    Array array{row.text(), row.text(), row.text(), place(row, contents), row.flag(), figure(row), figure(row)};
    array.banks.resize(row.integer(0, room));
    room -= count_of(array.banks);
    return array;
  });
  const auto array_in = [&](Statement& row) -> Array& {
    return contents.arrays[row.integer(0, count_of(contents.arrays) - 1)];
  };
  for (Statement row(database, "SELECT * FROM banks"); row.next_row();) {
    Array& array = array_in(row);
    std::vector<TrackId>& tracks = array.banks[row.integer(0, count_of(array.banks) - 1)];
    tracks.push_back(static_cast<TrackId>(row.integer(0, count_of(contents.tracks) - 1)));
  }
  for (Statement row(database, "SELECT * FROM collisions"); row.next_row();) {
    Array& array = array_in(row);
    array.collision = {static_cast<int>(row.integer(0, count_of(array.banks) - 1)), row.text()};
  }
  for (Statement row(database, "SELECT * FROM colliding_accesses"); row.next_row();) {
    Array& array = array_in(row);
    if (!array.collision) database.fail("an access belongs to no collision");
    array.collision->accesses.push_back({lane(row), row.text(), row.flag(), place(row, contents)});
  }
}

}  // namespace

Database open_trace(const fs::path& path) {
  check_header(path);
  Database database(path, false,
                    [path](const std::string& reason) { return bad_trace(path, "this trace is damaged: " + reason); });
  // One transaction for good spares each query a look at the file.
  database.execute("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA cache_size = -65536; BEGIN");
  // A view in a table's place could make a query endless.
  Statement definition(database, "SELECT sql FROM sqlite_schema WHERE name = ?");
  for (const Table& table : kTables) {
    if (!definition.with(table.name).next_row() || definition.text() != table.definition())
      database.fail(fmt::format("its table '{}' is missing or has been altered", table.name));
  }
  return database;
}

Contents read_contents(const Database& database) {
  Statement run(database, "SELECT title, cycles, clock_ns, report FROM run");
  if (!run.next_row()) database.fail("it describes no run");
  Contents contents{run.text(), figure(run), run.real(), run.text()};
  if (contents.clock_ns < 1e-3 || contents.clock_ns > 1e9) database.fail("its clock is out of range");
  read_numbered({database, "SELECT * FROM sources"}, contents.sources,
                [](Statement& row) { return Source{row.text(), row.text()}; });
  for (Statement row(database, "SELECT * FROM lines ORDER BY source, line"); row.next_row();)
    contents.lines.push_back({place(row, contents), figure(row), figure(row), figure(row), figure(row)});
  read_tracks(database, contents.tracks);
  read_numbered({database, "SELECT * FROM labels"}, contents.labels,
                [&](Statement& row) { return Label{row.text(), place(row, contents)}; });
  read_arrays(database, contents);
  read_numbered({database, "SELECT * FROM loops"}, contents.loops, [&](Statement& row) {
    return Loop{row.text(),  row.text(), row.text(), place(row, contents), small(row), small(row),
                figure(row), row.text(), row.text()};
  });
  return contents;
}

Schedule read_schedule(const Database& database, const Contents& contents, int loop) {
  Schedule schedule;
  const auto rows_of = [&](const char* columns, const char* table) {
    return Statement(database, fmt::format("SELECT id, {} FROM {} WHERE loop = {}", columns, table, loop));
  };
  read_numbered(rows_of("name, lane, start, latency, source, line, critical", "operations"), schedule.operations,
                [&](Statement& row) {
                  return Schedule::Operation{row.text(),           lane(row), small(row), small(row),
                                             place(row, contents), row.flag()};
                });
  const auto operation = [&](Statement& row) {
    return static_cast<int>(row.integer(0, count_of(schedule.operations) - 1));
  };
  read_numbered(rows_of("first, second, distance, critical", "dependences"), schedule.dependences, [&](Statement& row) {
    return Schedule::Dependence{operation(row), operation(row), small(row), row.flag()};
  });
  return schedule;
}

}  // namespace fsim::trace
