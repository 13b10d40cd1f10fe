#include "sim/load_store_unit.h"

#include <algorithm>

#include "model/load_store_units.h"

namespace fsim {

LoadStoreUnit::LoadStoreUnit(AxiPort& port, const Timetable::Traffic& traffic, std::uint64_t address,
                             std::int64_t buffer_bytes)
    : port_(port), traffic_(traffic), address_(address), buffer_bytes_(buffer_bytes), offsets_(traffic.offsets) {}

// A read out of bounds goes to some place in the buffer.
std::int64_t LoadStoreUnit::next_offset(Series::Cursor& offsets) const {
  return floor_mod(offsets.next(), buffer_bytes_);
}

DataWindow LoadStoreUnit::send(Picoseconds time, Activity& activity) {
  return port_.send(address_ + start_, bytes_, traffic_.writes, std::max(time, port_.ready(traffic_.writes)), activity);
}

// A burst is read at its first request, which spares simulating the queue in which the real unit gathers it. It is
// written at its last.
void LoadStoreUnit::request(Picoseconds time, Activity& activity) {
  const std::int64_t offset = next_offset(offsets_);
  if (requests_left_ == 0) {
    Gathering burst(port_.described(), traffic_.writes, offset, traffic_.word_bytes);
    Series::Cursor ahead = offsets_;
    for (bool grows = true; grows && !ahead.done();) grows = burst.take(next_offset(ahead), traffic_.word_bytes);
    std::tie(start_, bytes_, requests_left_) = std::tuple{burst.start(), burst.bytes(), burst.requests()};
    if (!traffic_.writes) window_ = send(time, activity);
  }
  --requests_left_;
  if (traffic_.writes) {
    answers_.push_back(requests_left_ == 0 ? send(time, activity).last : time);
  } else {
    const std::int64_t needed = offset + traffic_.word_bytes - start_;
    answers_.push_back(window_.first + ((window_.last - window_.first) * needed / bytes_));
  }
}

Picoseconds LoadStoreUnit::answer(Picoseconds time) {
  time = std::max(time, answers_.front());
  answers_.pop_front();
  return time;
}

}  // namespace fsim
