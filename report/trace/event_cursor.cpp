#include "report/trace/event_cursor.h"

#include <algorithm>

namespace fsim::trace {

std::optional<Event> EventCursor::next() {
  constexpr int kEventsInPage = 256;
  if (page_.empty()) {
    page_ = reader_.events(track_, unread_, kEventsInPage);
    std::ranges::reverse(page_);
  }
  if (page_.empty()) return std::nullopt;
  Event event = page_.back();
  page_.pop_back();
  event.time = {std::max(event.time.start, unread_.start), std::min(event.time.end, unread_.end)};
  unread_.start = event.time.end;
  return event;
}

}  // namespace fsim::trace
