// A trace in the making: it numbers tracks, labels and sources as they come up, and holds the events to their limit.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/limits.h"
#include "report/trace/trace_writer.h"

namespace fsim {

using trace::TrackId;

// No kernel can have this name.
constexpr const char* kMemoryGroup = "off-chip memory";

class Logbook {
 public:
  static constexpr std::int64_t kUsualEvents = 25'000'000;

  Logbook(std::int64_t most_events, Limits limits);

  trace::Place place(const Location& where);
  int label(const std::string& text, trace::Place place = {});
  // The one with this name under `parent`, which is made if need be. They are shown in the order of their making.
  TrackId track(TrackId parent, const std::string& name, trace::Track::Type type = trace::Track::Type::Group,
                const std::string& note = "");
  [[nodiscard]] trace::Track::Type type_of(TrackId track) const { return made.contents.tracks[track].type; }
  // Makes the event a marked repeat. The shares need not hold the idle time.
  void repeat(trace::Event& event, trace::Shares shares, std::int64_t times);

  // Events that are held anywhere.
  void count(std::int64_t more) { events_ += more; }
  [[nodiscard]] bool is_full() const { return events_ > room_; }
  // Fails if it is full.
  void check() const;
  // Fails if a launch's `events` are many, and would be far too many once they have grown by this factor.
  void check_pace(std::int64_t events, double growth) const;

  // Puts the tracks in order, and drops those that have no events. The sources have no texts yet.
  trace::Trace finish() &&;

  trace::Trace made;
  std::map<trace::Place, trace::Line> lines;

 private:
  [[noreturn]] void refuse(const std::string& size) const;

  std::int64_t most_events_;
  Limits limits_;
  std::int64_t room_;
  std::int64_t events_ = 0;
  std::map<std::string, int> sources_;
  std::map<trace::Label, int> labels_;
  std::map<std::pair<TrackId, std::string>, TrackId> tracks_;
};

}  // namespace fsim
