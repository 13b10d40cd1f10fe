// A burst-coalesced load-store unit of a single-work-item kernel: it plays the requests of one access, in bursts.
#pragma once

#include <deque>

#include "model/hls/timetable.h"
#include "sim/axi_port.h"

namespace fsim {

class LoadStoreUnit {
 public:
  // The buffer lies at `address`, and has `buffer_bytes`.
  LoadStoreUnit(AxiPort& port, const Timetable::Traffic& traffic, std::uint64_t address, std::int64_t buffer_bytes);

  // A request never waits, since the unit has room for as many as its latency in the schedule.
  void request(Picoseconds time, Activity& activity);
  // When the oldest request has its data, or has been written; `time` at the earliest.
  Picoseconds answer(Picoseconds time);

 private:
  std::int64_t next_offset(Series::Cursor& offsets) const;
  DataWindow send(Picoseconds time, Activity& activity);

  AxiPort& port_;
  const Timetable::Traffic& traffic_;
  std::uint64_t address_;
  std::int64_t buffer_bytes_;
  Series::Cursor offsets_;
  std::deque<Picoseconds> answers_;

  // Of the present burst.
  std::int64_t start_ = 0;
  std::int64_t bytes_ = 0;
  int requests_left_ = 0;
  DataWindow window_;
};

}  // namespace fsim
