// Answers questions about a trace's file, in a time that does not depend on how many events it has.
//
// For a large trace, run benchmarks/matmul with --exact and a larger n; docs/trace.md has sizes.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "report/trace/trace.h"

namespace fsim::trace {

// One event, or several that are too narrow to draw apart.
struct Span {
  Range time;
  Totals totals;
  std::int64_t events = 1;
  int label = kNone;       // kNone if its events have different ones
  Kind kind = Kind::Idle;  // the chief one
  bool causes_stall = false;
  bool repeats = false;  // it is, or holds, a marked repeat
};

// Of an array's bank, over all cores.
struct Heat {
  double accesses = 0;
  double conflicts = 0;
};

// Every member throws an Error with the id `bad-trace` where it meets damage. Ids that it returns are in range. The
// file stays open, so a reader is not disturbed when a new trace replaces it. Use it from one thread at a time.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);
  Reader(Reader&& other) noexcept;
  Reader& operator=(Reader&& other) noexcept;
  ~Reader();

  [[nodiscard]] const Contents& contents() const;
  [[nodiscard]] std::int64_t event_count() const;

  // In order and without overlap, all that touches the range; the first and the last may reach outside it. Events of a
  // pixel or more stand alone, and the rest merge into spans of about a pixel, so there are at most two spans a pixel.
  [[nodiscard]] std::vector<Span> spans(TrackId track, Range range, double cycles_per_pixel) const;
  // An event that lies partly in the range counts in proportion.
  [[nodiscard]] Totals totals(TrackId track, Range range) const;
  // By bank, then by each of `columns` equal parts of the range.
  [[nodiscard]] std::vector<std::vector<Heat>> heat(const Array& array, Range range, int columns) const;

  [[nodiscard]] std::optional<Event> event_at(TrackId track, Cycles time) const;
  // The first that starts after `time`, and the last that starts before it. Both pass over idle events.
  [[nodiscard]] std::optional<Event> next_event(TrackId track, Cycles time) const;
  [[nodiscard]] std::optional<Event> previous_event(TrackId track, Cycles time) const;
  // The first `most` that touch the range.
  [[nodiscard]] std::vector<Event> events(TrackId track, Range range, int most) const;

  [[nodiscard]] Repeat repeat(int index) const;
  [[nodiscard]] Schedule schedule(int loop) const;

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace fsim::trace
