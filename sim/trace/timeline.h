// The events of one launch, from its own cycle 0. They are in simulated time until the repeats are put in.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>

#include "sim/picoseconds.h"
#include "sim/trace/logbook.h"

namespace fsim {

// Where fast-forwarding left out `length` cycles: `windows` times what came just before.
struct Gap {
  Cycles at = 0;
  Cycles length = 0;
  std::int64_t windows = 1;
};

class Timeline {
 public:
  explicit Timeline(Logbook& logbook) : logbook_(logbook) {}

  // One that would overlap the last is moved behind it, and one that only prolongs the last is joined to it. Once the
  // logbook is full, events are dropped.
  void add(TrackId track, trace::Event event);
  // For a bank: where it overlaps the last event, that takes its share of the counts.
  void overlay(TrackId track, trace::Event event);
  // For what may take less than a cycle. Lengths are rounded so that their sum stays right.
  void occupy(TrackId track, DataWindow window, Picoseconds clock, trace::Event event);
  [[nodiscard]] Cycles end_of(TrackId track) const;

  void mark_causes();
  // Moves later events on, and fills each gap with a repeat of the window before it. `correct` may improve on that.
  void insert_repeats(TrackId track, const std::vector<Gap>& gaps,
                      const std::function<void(std::size_t gap, trace::Shares&)>& correct = {});
  // Moves back what reaches past the end, cuts off what still finds no room, and makes events of the idle time of
  // `tasks`.
  void close(Cycles length, const std::vector<TrackId>& tasks);
  void clear();

  [[nodiscard]] Cycles length() const { return length_; }
  [[nodiscard]] std::int64_t event_count() const { return counted_; }
  std::map<TrackId, trace::Events> tracks;

 private:
  struct Remainder {
    std::array<Picoseconds, trace::kKinds.size()> time{};
    std::int64_t amount = 0;
  };

  Logbook& logbook_;
  std::unordered_map<TrackId, Remainder> remainders_;
  std::int64_t counted_ = 0;
  Cycles length_ = 0;
};

}  // namespace fsim
