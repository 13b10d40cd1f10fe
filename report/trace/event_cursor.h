// Steps through the events of a track, holding only a few at a time.
#pragma once

#include <optional>
#include <vector>

#include "report/trace/trace_reader.h"

namespace fsim::trace {

class EventCursor {
 public:
  EventCursor(const Reader& reader, TrackId track, Range range) : reader_(reader), track_(track), unread_(range) {}

  // Its time is cut to the range; its counts are those of the whole event.
  std::optional<Event> next();

 private:
  const Reader& reader_;
  TrackId track_;
  Range unread_;
  std::vector<Event> page_;  // the next one last
};

}  // namespace fsim::trace
