#include "sim/axi_adapter.h"

#include <algorithm>

namespace fsim {

void AxiAdapter::keep_pace(Picoseconds time) const {
  if (shared_ && time > now()) sc_core::wait(delay_until(time));
}

void AxiAdapter::request(std::uint64_t address, std::int64_t bytes, bool writes, Picoseconds time) {
  if (bytes <= 0) {
    if (writes) responses_.push_back(time);
    return;
  }
  (writes ? to_write_ : to_read_).push_back({address, bytes});
  if (!writes) send_reads(time);
}

// A burst keeps its place in the buffer until the code has taken all of it.
void AxiAdapter::send_reads(Picoseconds time) {
  while (!to_read_.empty() && count_of(arriving_) < port_.outstanding(false)) {
    // One leaves in each cycle, so those of masters that start together reach the memory in turn.
    time = std::max(time, port_.ready(false));
    if (shared_ && time > now()) {
      keep_pace(time);
      continue;
    }
    Range& range = to_read_.front();
    const std::int64_t bytes = port_.burst_bytes(range.address, range.bytes, false);
    arriving_.push_back({bytes, 0, port_.send(range.address, bytes, false, time, activity_)});
    range = {range.address + bytes, range.bytes - bytes};
    if (range.bytes == 0) to_read_.pop_front();
  }
}

Picoseconds AxiAdapter::read(std::int64_t bytes, Picoseconds time) {
  while (bytes > 0 && !arriving_.empty()) {
    Arriving& burst = arriving_.front();
    const std::int64_t part = std::min(bytes, burst.bytes - burst.taken);
    burst.taken += part;
    bytes -= part;
    const std::int64_t beat = (burst.taken - 1) / port_.beat_bytes();
    time = std::max(time, burst.window.first + ((burst.window.last - burst.window.first) * beat /
                                                ceil_div(burst.bytes, port_.beat_bytes())));
    if (burst.taken < burst.bytes) break;
    arriving_.pop_front();
    send_reads(time + clock_);
  }
  return time;
}

// A burst is sent once all its data is in the buffer.
Picoseconds AxiAdapter::write(std::int64_t bytes, Picoseconds time) {
  gathered_ += bytes;
  while (gathered_ > 0 && !to_write_.empty()) {
    if (count_of(drained_) > port_.outstanding(true)) {
      time = std::max(time, drained_.front());
      drained_.pop_front();
    }
    if (shared_ && time > now() &&
        gathered_ >= port_.burst_bytes(to_write_.front().address, to_write_.front().bytes, true)) {
      // Another process may use the adapter meanwhile.
      keep_pace(time);
      continue;
    }
    Range& range = to_write_.front();
    const std::int64_t length = port_.burst_bytes(range.address, range.bytes, true);
    if (gathered_ < length) break;
    const DataWindow window = port_.send(range.address, length, true, std::max(time, port_.ready(true)), activity_);
    drained_.push_back(window.first);
    gathered_ -= length;
    range = {range.address + length, range.bytes - length};
    if (range.bytes > 0) continue;
    responses_.push_back(window.last);
    to_write_.pop_front();
  }
  return time;
}

Picoseconds AxiAdapter::respond(Picoseconds time) {
  if (responses_.empty()) return time;
  time = std::max(time, responses_.front());
  responses_.pop_front();
  return time;
}

}  // namespace fsim
