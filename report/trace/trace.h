// A trace as plain data: the only link between the simulator and the viewer. docs/trace.md has its file.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim::trace {

using TrackId = int;

// From `start` up to, but not including, `end`.
struct Range {
  Cycles start = 0;
  Cycles end = 0;

  [[nodiscard]] Cycles length() const { return end - start; }
  bool operator==(const Range&) const = default;
};

// What a cycle of a track is spent on. On a port or a DRAM channel, Fetch and Write are data on the move.
enum class Kind : std::uint8_t { Idle, Host, Fetch, Compute, Write, Conflict, Buffer, Bank, Port, Dram, Drain };

struct KindName {
  const char* key;
  const char* title;
};
constexpr std::array<KindName, 11> kKinds{{{"idle", "Idle"},
                                           {"host", "Waiting for the host"},
                                           {"fetch", "Fetch"},
                                           {"compute", "Compute"},
                                           {"write", "Write"},
                                           {"conflict", "Bank conflict, in the schedule"},
                                           {"buffer", "Waiting for a buffer or FIFO"},
                                           {"bank", "Waiting for an arbitrated bank"},
                                           {"port", "Waiting for a port"},
                                           {"dram", "Waiting for DRAM"},
                                           {"drain", "Draining a pipeline"}}};

constexpr const KindName& name_of(Kind kind) { return kKinds.at(static_cast<std::size_t>(kind)); }
// These make up a task's `busy_cycles` in the report.
constexpr bool is_scheduled(Kind kind) { return kind >= Kind::Fetch && kind <= Kind::Conflict; }
constexpr bool is_stall(Kind kind) { return kind >= Kind::Conflict; }

// Cycles by kind.
struct Shares {
  std::array<Cycles, kKinds.size()> cycles{};

  Cycles& operator[](Kind kind) { return cycles[static_cast<std::size_t>(kind)]; }
  Cycles operator[](Kind kind) const { return cycles[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] Cycles sum() const { return std::reduce(cycles.begin(), cycles.end()); }
  Shares& operator+=(const Shares& more) {
    for (std::size_t kind = 0; kind < cycles.size(); ++kind) cycles[kind] += more.cycles[kind];
    return *this;
  }
  // Removes up to so many cycles, the first kinds first, and returns them.
  Shares take(Cycles most);
  // The largest share but Idle, which it is only if there is no other.
  [[nodiscard]] Kind chief() const;
  bool operator==(const Shares&) const = default;
};

// What happened on a track in some time.
struct Totals {
  Shares shares;  // they add up to that time
  std::int64_t amount = 0;
  std::int64_t conflicts = 0;

  // Idle time is left out, since it is whatever remains.
  void add(const Totals& more, std::int64_t times = 1);
};

struct Place {
  int source = kNone;  // of Contents::sources
  int line = 0;        // from 1

  auto operator<=>(const Place&) const = default;
};

struct Source {
  std::string path;
  std::string text;
};

// Summed over cores and launches.
struct Line {
  Place place;
  Cycles cycles = 0;          // scheduled and stalled
  std::int64_t accesses = 0;  // to arrays and buffers
  std::int64_t conflicts = 0;
  Cycles conflict_cycles = 0;
};

struct Track {
  // A Group has no events. The events of a Host or a Task cover the whole run; other tracks are idle in their gaps.
  enum class Type : std::uint8_t { Group, Host, Task, Bank, Fifo, Port, BoardPort, Channel };

  std::string name;
  Type type = Type::Group;
  TrackId parent = kNone;
  std::string note;  // a few words, such as "128 bits"
};
constexpr std::array<const char*, 8> kTrackTypes{"group", "host", "task",       "bank",
                                                 "fifo",  "port", "board_port", "channel"};

// What an event's `amount` counts on such a track; empty if nothing.
const char* unit_of(Track::Type type);

// What events are called, and where in the source they come from.
struct Label {
  std::string text;
  Place place;

  auto operator<=>(const Label&) const = default;
};

// The events of a track are in order, at least a cycle long, and do not overlap.
struct Event {
  Range time;
  std::int64_t block = kNone;  // of the grid, x fastest; on the host, the number of a launch
  std::int64_t amount = 0;     // see unit_of()
  std::int64_t conflicts = 0;  // of a bank's accesses, those that waited
  int label = 0;               // of Contents::labels
  TrackId blame = kNone;       // of a stall: the track that it waits for
  int repeat = kNone;          // if it stands for work that is not shown; `kind` is then the chief one
  Kind kind = Kind::Idle;
  bool causes_stall = false;  // a stall on another track waits for it

  bool operator==(const Event&) const = default;
};

// What a marked repeat stands for: a span that was fast-forwarded, or launches like an earlier one.
struct Repeat {
  Shares shares;           // they add up to the event's length
  std::int64_t times = 1;  // windows, trips or launches
};

// Accesses that want one bank at the same time.
struct Collision {
  struct Access {
    int lane = kNone;   // kNone if it serves all lanes, or there are none
    std::string index;  // as "[3][4]"
    bool writes = false;
    Place place;
  };

  int bank = 0;
  std::string text;  // a sentence that explains it
  std::vector<Access> accesses;
};

struct Array {
  std::string kernel;
  std::string name;
  std::string layout;
  Place place;
  bool arbitrated = false;
  std::int64_t conflicts = 0;  // as in the report
  Cycles conflict_cycles = 0;
  std::vector<std::vector<TrackId>> banks;  // by bank: its track in each core, and in each half of a doubled buffer
  std::optional<Collision> collision;
};

struct Loop {
  std::string kernel;
  std::string task;
  std::string label;
  Place place;
  int ii = 0;  // 0 if it is not pipelined
  int depth = 0;
  Cycles cycles = 0;       // of all its entries
  std::string limit_kind;  // as in the report: none, recurrence, ports, bus or requested
  std::string limit_text;
};

// One trip of a Loop. What is `critical` sets its II: the recurrence, or the accesses that share the port.
struct Schedule {
  struct Operation {
    std::string name;  // as "load Bs" or "fmul"
    int lane = kNone;
    int start = 0;
    int latency = 0;  // 0 if it is done within its first cycle
    Place place;
    bool critical = false;
  };
  struct Dependence {
    int from = 0;
    int to = 0;
    int distance = 0;  // in trips
    bool critical = false;
  };

  std::vector<Operation> operations;
  std::vector<Dependence> dependences;
};

// All of a trace that is small enough to read at once.
struct Contents {
  std::string title;  // the kernel's name, or a program's first source
  Cycles cycles = 0;  // where every track ends: the report's `cycles`, plus a program's time on the host
  double clock_ns = 0;
  std::string report;  // the JSON that --json writes; the settings are its provenance.config
  std::vector<Source> sources;
  std::vector<Line> lines;    // in the order of their places
  std::vector<Track> tracks;  // as they are shown: each group is followed by all that lies under it
  std::vector<Label> labels;
  std::vector<Array> arrays;
  std::vector<Loop> loops;

  // The names from the root down, as "core 0/tasks/fetch".
  [[nodiscard]] std::string path_of(TrackId track) const;
};

// The tracks with events, in order, that match any pattern; all of them if there is no pattern. A pattern matches if it
// is found anywhere in a track's path, in either case; `*` stands for any text and `?` for a character. One that
// matches nothing is an Error.
std::vector<TrackId> select_tracks(const Contents& contents, const std::vector<std::string>& patterns);

// The range of --from and --until, cut off at the trace's end. An empty one is an Error.
Range select_range(const Contents& contents, std::optional<Cycles> from, std::optional<Cycles> until);

}  // namespace fsim::trace
