// The tables of a trace's file, which docs/trace.md explains. A change to them or to the tiles is a new format.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace fsim::trace {

constexpr std::uint32_t kApplicationId = 0x6673696d;  // "fsim"
constexpr std::uint32_t kFormat = 1;

struct Table {
  const char* name;
  const char* columns;

  [[nodiscard]] std::string definition() const { return std::string("CREATE TABLE ") + name + " " + columns; }
};

constexpr std::array<Table, 17> kTables{{
    {"run", "(title TEXT, cycles INT, clock_ns REAL, events INT, report TEXT)"},
    {"kinds", "(id INTEGER PRIMARY KEY, name TEXT, title TEXT)"},
    {"sources", "(id INTEGER PRIMARY KEY, path TEXT, text TEXT)"},
    {"lines", "(source INT, line INT, cycles INT, accesses INT, conflicts INT, conflict_cycles INT)"},
    {"tracks", "(id INTEGER PRIMARY KEY, name TEXT, type TEXT, parent INT, note TEXT, path TEXT)"},
    {"labels", "(id INTEGER PRIMARY KEY, text TEXT, source INT, line INT)"},
    {"events",
     "(track INT, start INT, cycles INT, block INT, amount INT, conflicts INT, label INT, blame INT, repeat INT, "
     "kind INT, causes_stall INT, PRIMARY KEY (track, start)) WITHOUT ROWID"},
    {"repeats", "(id INT, kind INT, cycles INT, times INT, PRIMARY KEY (id, kind)) WITHOUT ROWID"},
    {"arrays",
     "(id INTEGER PRIMARY KEY, kernel TEXT, name TEXT, layout TEXT, source INT, line INT, arbitrated INT, "
     "conflicts INT, conflict_cycles INT, banks INT)"},
    {"banks", "(array INT, bank INT, track INT)"},
    {"collisions", "(array INTEGER PRIMARY KEY, bank INT, text TEXT)"},
    {"colliding_accesses", "(array INT, lane INT, element TEXT, writes INT, source INT, line INT)"},
    {"loops",
     "(id INTEGER PRIMARY KEY, kernel TEXT, task TEXT, label TEXT, source INT, line INT, ii INT, depth INT, "
     "cycles INT, limit_kind TEXT, limit_text TEXT)"},
    {"operations",
     "(loop INT, id INT, name TEXT, lane INT, start INT, latency INT, source INT, line INT, critical INT, "
     "PRIMARY KEY (loop, id)) WITHOUT ROWID"},
    {"dependences",
     "(loop INT, id INT, first INT, second INT, distance INT, critical INT, PRIMARY KEY (loop, id)) WITHOUT ROWID"},
    {"levels", "(track INT, grain INT)"},
    {"tiles", "(track INT, grain INT, start INT, data BLOB, PRIMARY KEY (track, grain, start))"},
}};

// For people; the reader does not use them.
constexpr const char* kViews = R"(
CREATE VIEW timeline AS
  SELECT tracks.path AS track, start, cycles, kinds.name AS kind, labels.text AS label, sources.path AS file, line,
         block, amount, conflicts, blamed.path AS blame, causes_stall, repeat
  FROM events JOIN tracks ON tracks.id = track JOIN kinds ON kinds.id = kind JOIN labels ON labels.id = label
  LEFT JOIN sources ON sources.id = source LEFT JOIN tracks AS blamed ON blamed.id = blame;
CREATE VIEW totals AS
  SELECT path AS track, kinds.name AS kind, sum(coalesce(repeats.cycles, events.cycles)) AS cycles
  FROM events JOIN tracks ON tracks.id = track LEFT JOIN repeats ON repeats.id = repeat
  JOIN kinds ON kinds.id = coalesce(repeats.kind, events.kind) GROUP BY tracks.id, kinds.id;
)";

}  // namespace fsim::trace
