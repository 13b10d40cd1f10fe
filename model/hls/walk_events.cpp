// The part of Walker that notes the uses of FIFOs and off-chip memory.
#include <algorithm>

#include "model/hls/walker.h"

namespace fsim {

void Walker::add_events(Script& script, Cycles start, const Events& events) {
  if (events.empty()) return;
  std::vector<Events>& patterns = out_.timetable.patterns;
  if (last_pattern_ == kNone || patterns[last_pattern_] != events) {
    const auto [entry, fresh] = patterns_.try_emplace(events, count_of(patterns));
    if (fresh) patterns.push_back(events);
    last_pattern_ = entry->second;
  }
  stretches_ -= std::ssize(script.stretches);
  script.add(start, last_pattern_);
  stretches_ += std::ssize(script.stretches);
}

void Walker::add_fork(Cycles start, Timetable::Fork fork) {
  std::vector<Events>& patterns = out_.timetable.patterns;
  script_.add(start, count_of(patterns));
  patterns.push_back({{Event::Kind::Fork, count_of(out_.timetable.forks)}});
  out_.timetable.forks.push_back(std::move(fork));
}

void Walker::note_event(const Control& cue, Events& events) {
  const Operation& operation = hardware_.operations[cue.operation];
  const Memory& memory = hardware_.memories[operation.memory];
  if (memory.kind == Memory::Kind::Global) {
    note_traffic(cue, events);
    return;
  }
  const std::int64_t offset = cue.site == kNone ? operation.literal : next(cue.site);
  const auto [entry, fresh] = fifos_.try_emplace({kNone, operation.memory, offset}, count_of(out_.timetable.fifos));
  if (fresh) {
    const Array& array = kernel_.arrays[memory.array];
    const bool declared = array.members[array.member_at(offset)].stream_depth.has_value();
    out_.timetable.fifos.push_back(
        {declared ? array.name_at(offset) : memory.name, memory.fifo_depth, 0, memory.position});
  }
  events.push_back({operation.writes() ? Event::Kind::Push : Event::Kind::Pop, entry->second, operation.start});
}

int Walker::traffic_of(OperationId operation) {
  const Operation& made = hardware_.operations[operation];
  const auto [entry, fresh] = traffic_.try_emplace(operation, count_of(out_.timetable.traffic));
  const auto bytes =
      made.code == Opcode::Beat ? static_cast<int>(hardware_.memories[made.memory].word_bytes) : made.type.bytes();
  if (fresh)
    out_.timetable.traffic.push_back(
        {made.memory, made.writes(), hardware_.has_units(made.memory) ? made.request_bytes : bytes});
  return entry->second;
}

// The length of an inferred burst is known only once its accesses have been followed.
void Walker::close_burst(OperationId request) {
  const auto open = bursts_.find(request);
  if (open == bursts_.end()) return;
  Timetable::Traffic& traffic = out_.timetable.traffic[traffic_of(request)];
  traffic.offsets.push(open->second.first);
  traffic.lengths.push(open->second.second);
  bursts_.erase(open);
}

void Walker::note_traffic(const Control& cue, Events& events) {
  const Operation& operation = hardware_.operations[cue.operation];
  const int index = traffic_of(cue.operation);
  const int bytes = out_.timetable.traffic[index].word_bytes;
  const bool moves = operation.code != Opcode::Request && operation.code != Opcode::Response;
  Totals::OfPort& total = out_.totals.ports[hardware_.memories[operation.memory].port];
  (operation.writes() ? total.written_bytes : total.read_bytes) += moves ? weight_ * bytes : 0;
  if (!timed_) return;
  const auto add = [&](Event::Kind kind, int cycle) { events.push_back({kind, index, operation.start + cycle}); };
  std::int64_t offset = 0;
  if (cue.site != kNone && cue.peeks) {
    const std::optional<Series>& sequence = profile_.sequences[cue.site];
    Series::Cursor ahead = sites_[cue.site].cursor ? *sites_[cue.site].cursor : Series::Cursor(*sequence);
    offset = ahead.done() ? 0 : ahead.next();
  } else if (cue.site != kNone) {
    offset = next(cue.site);
  }
  if (hardware_.has_units(operation.memory)) {
    if (bytes == 0) return;
    out_.timetable.traffic[index].offsets.push(offset);
    add(Event::Kind::Request, 0);
    add(operation.writes() ? Event::Kind::Response : Event::Kind::Move, operation.unit.latency);
    return;
  }
  // The load of a field stands for that of its struct.
  if (moves && bytes == hardware_.memories[operation.memory].word_bytes) offset -= floor_mod(offset, bytes);
  if (operation.code == Opcode::Response || operation.code == Opcode::Beat) {
    add(moves ? Event::Kind::Move : Event::Kind::Response, operation.unit.latency);
  } else if (operation.burst == cue.operation) {
    close_burst(cue.operation);
    bursts_[cue.operation] = {0, 0};
    add(Event::Kind::Request, 0);
  } else if (operation.burst != kNone) {
    auto& [first, length] = bursts_[operation.burst];
    first = length == 0 ? offset : std::min(first, offset);
    length += bytes;
    add(Event::Kind::Move, 0);
  } else {
    out_.timetable.traffic[index].offsets.push(offset);
    out_.timetable.traffic[index].lengths.push(moves ? bytes : next(cue.site + 1));
    add(Event::Kind::Request, 0);
    if (moves)
      add(Event::Kind::Move, operation.writes() ? std::min(operation.unit.latency, 1) : operation.unit.latency);
    if (moves && operation.writes()) add(Event::Kind::Response, operation.unit.latency);
  }
}

}  // namespace fsim
