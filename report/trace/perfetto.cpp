// The Trace Event format: a process for each track at the root, a thread for each track, and a slice for each event.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <iterator>
#include <utility>

#include "report/trace/event_cursor.h"
#include "report/trace/export.h"

namespace fsim::trace {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

TrackId root_of(const Contents& contents, TrackId track) {
  while (contents.tracks[track].parent != kNone) track = contents.tracks[track].parent;
  return track;
}

class PerfettoWriter {
 public:
  PerfettoWriter(const Reader& reader, std::ostream& out) : reader_(reader), contents_(reader.contents()), out_(out) {
    for (const auto& [text, place] : contents_.labels) {
      names_.push_back(json_string(text));
      places_.push_back(place.source == kNone
                            ? ""
                            : json_string(fmt::format("{}:{}", contents_.sources[place.source].path, place.line)));
    }
    for (TrackId track = 0; track < count_of(contents_.tracks); ++track)
      paths_.push_back(json_string(contents_.path_of(track)));
  }

  void write(const Selection& selection) {
    put(R"({{"displayTimeUnit":"ns","otherData":{{"title":{},"clock_ns":{}}},"traceEvents":[)",
        json_string(contents_.title), contents_.clock_ns);
    TrackId root = kNone;
    for (const TrackId track : selection.tracks) {
      if (const TrackId own = root_of(contents_, track); own != root) {
        root = own;
        name("process", root, root, paths_[root]);
      }
      name("thread", root, track, paths_[track]);
      EventCursor events(reader_, track, selection.range);
      for (auto event = events.next(); event && out_; event = events.next()) {
        if (event->kind != Kind::Idle) slice(root, track, *event);
      }
    }
    put("\n]}}\n");
    flush();
  }

 private:
  template <typename... Values>
  void put(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  void flush() {
    out_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
  }

  // Perfetto keeps process and thread 0 for the idle task.
  void begin_record(char phase, TrackId root, TrackId track) {
    flush();
    put(R"({}{{"ph":"{}","pid":{},"tid":{})", std::exchange(separator_, ",\n"), phase, root + 1, track + 1);
  }

  void name(const char* what, TrackId root, TrackId track, const std::string& path) {
    begin_record('M', root, track);
    put(R"(,"name":"{}_name","args":{{"name":{}}}}})", what, path);
    begin_record('M', root, track);
    put(R"(,"name":"{}_sort_index","args":{{"sort_index":{}}}}})", what, track);
  }

  // Both ends are rounded to Perfetto's nanoseconds before the length is taken, so neighbours still only touch.
  void slice(TrackId root, TrackId track, const Event& event) {
    const auto nanoseconds = [&](Cycles cycle) { return std::round(static_cast<double>(cycle) * contents_.clock_ns); };
    const double start = nanoseconds(event.time.start);
    begin_record('X', root, track);
    put(R"(,"ts":{:.3f},"dur":{:.3f},"name":{},"cat":"{}","args":{{"start":{},"cycles":{})", start / 1000,
        (nanoseconds(event.time.end) - start) / 1000, names_[event.label], name_of(event.kind).key, event.time.start,
        event.time.length());
    if (!places_[event.label].empty()) put(R"(,"source":{})", places_[event.label]);
    const Track::Type type = contents_.tracks[track].type;
    if (event.block != kNone) put(R"(,"{}":{})", type == Track::Type::Host ? "launch" : "block", event.block);
    if (event.amount != 0) put(R"(,"{}":{})", unit_of(type), event.amount);
    if (event.conflicts != 0) put(R"(,"conflicts":{})", event.conflicts);
    if (event.blame != kNone) put(R"(,"waits_for":{})", paths_[event.blame]);
    if (event.repeat != kNone) put_repeat(reader_.repeat(event.repeat));
    put("}}}}");
  }

  void put_repeat(const Repeat& repeat) {
    put(R"(,"repeat":{{"times":{})", repeat.times);
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
      if (repeat.shares.cycles[kind] != 0) put(R"(,"{}":{})", kKinds[kind].key, repeat.shares.cycles[kind]);
    }
    put("}}");
  }

  const Reader& reader_;
  const Contents& contents_;
  std::ostream& out_;
  std::vector<std::string> names_;   // by label, as JSON
  std::vector<std::string> places_;  // likewise; empty if it has none
  std::vector<std::string> paths_;   // by track, as JSON
  fmt::memory_buffer text_;
  const char* separator_ = "\n";
};

}  // namespace

void write_perfetto(const Reader& reader, const Selection& selection, std::ostream& out) {
  PerfettoWriter(reader, out).write(selection);
}

}  // namespace fsim::trace
