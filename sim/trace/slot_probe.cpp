#include "sim/trace/slot_probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/bram_banks.h"

namespace fsim {
namespace {

using trace::Event;
using trace::Kind;
using trace::Shares;

constexpr std::array kStalls{Kind::Bank, Kind::Port, Kind::Dram};

// Deals a stall to its causes as they were seen.
Shares deal(Cycles stall, const Shares& seen) {
  Cycles all = 0;
  for (const Kind kind : kStalls) all += seen[kind];
  Shares dealt;
  for (const Kind kind : kStalls)
    dealt[kind] = static_cast<Cycles>(__int128_t{stall} * seen[kind] / std::max<Cycles>(all, 1));
  const Kind chief = all == 0 ? Kind::Dram : std::ranges::max(kStalls, {}, [&](Kind kind) { return seen[kind]; });
  dealt[chief] += stall - dealt.sum();
  return dealt;
}

}  // namespace

SlotProbe::SlotProbe(Rig& rig, Timeline& timeline, Cycles to_simulate)
    : rig_(rig), timeline_(timeline), memory_(rig, timeline), work_(rig, timeline), to_simulate_(to_simulate) {
  restart();
}

void SlotProbe::check() const {
  rig_.logbook.check();
  if (dispatched_ > 0)
    rig_.logbook.check_pace(timeline_.event_count(),
                            static_cast<double>(to_simulate_) / static_cast<double>(dispatched_));
}

void SlotProbe::restart() {
  timeline_.clear();
  dispatched_ = 0;
  slots_.assign(rig_.units.size(), {});
  for (Slot& slot : slots_) {
    slot.halves.resize(rig_.hardware.tasks.size());
    slot.holders.resize(rig_.hardware.memories.size());
    slot.skipped.push_back({std::vector<Shares>(rig_.hardware.tasks.size())});
  }
}

void SlotProbe::dispatch(int slot, const Call& call, const BramBanks& banks) {
  dispatched_ += call.control + call.cycles;
  WorkProbe::Halves& halves = slots_[slot].halves[call.task].emplace_back(rig_.hardware.memories.size());
  for (const BufferUse& use : call.uses) halves[use.memory] = banks.half_in_use(use.memory);
}

// A task waits for a buffer while another has it. Before that it is idle.
void SlotProbe::wait_for_buffer(int slot, const Call& call, const WorkProbe::Halves& halves, trace::Range time,
                                Event event) {
  Holder last;
  MemoryId wanted = kNone;
  for (const BufferUse& use : call.uses) {
    const Holder holder = std::exchange(slots_[slot].holders[use.memory].at(halves[use.memory]), {call.task, time});
    if (holder.time.end > last.time.end && holder.time.end <= time.start)
      std::tie(last, wanted) = std::pair{holder, use.memory};
  }
  const std::vector<TrackId>& tasks = rig_.units[slot].tasks;
  event.time = {std::max(last.time.start, timeline_.end_of(tasks[call.task])), last.time.end};
  if (event.time.length() <= 0) return;
  event.label = rig_.logbook.label("waits for " + rig_.hardware.memories[wanted].name,
                                   rig_.logbook.made.contents.labels[event.label].place);
  event.blame = tasks[last.task];
  event.kind = Kind::Buffer;
  timeline_.add(tasks[call.task], event);
}

// Stalls are spread over the call, but only their sum is known, so they are drawn at its end.
void SlotProbe::perform(int slot, const Call& call, std::int64_t block, Cycles start, Cycles taken) {
  const std::vector<TrackId>& tasks = rig_.units[slot].tasks;
  std::deque<WorkProbe::Halves>& waiting = slots_[slot].halves[call.task];
  const WorkProbe::Halves halves = std::move(waiting.front());
  waiting.pop_front();
  const int control = work_.summarise(kControl, call.work.get()).label;
  const WorkProbe::Summary& summary = work_.summarise(call.task, call.work.get());
  wait_for_buffer(slot, call, halves, {start - call.control, start + taken}, {.block = block, .label = summary.label});
  timeline_.add(tasks[kControl],
                {.time = {start - call.control, start}, .block = block, .label = control, .kind = Kind::Compute});

  Cycles time = start;
  const auto spend = [&](Cycles cycles, Event event) {
    event.time = {time, time + cycles};
    event.block = block;
    timeline_.add(tasks[call.task], event);
    time += cycles;
  };
  const Cycles lost = std::min(summary.lost, call.cycles);
  Cycles at_banks = call.bank_stall;
  for (const Move& move : call.moves) at_banks += move.bank_stall;
  at_banks = std::min(at_banks, taken - call.cycles);
  spend(call.cycles - lost, {.label = summary.label, .kind = summary.kind});
  if (lost > 0) spend(lost, work_.conflict(summary, slot, halves, Kind::Conflict));
  if (at_banks > 0) spend(at_banks, work_.conflict(summary, slot, halves, Kind::Bank));
  work_.use_banks(summary, slot, halves, {start, time}, lost + at_banks, block);
  if (time < start + taken) spend(start + taken - time, memory_.stall());
}

void SlotProbe::drain(int slot, TaskId task, DataWindow time) {
  if (time.first == time.last) return;
  timeline_.add(rig_.units[slot].tasks[task], {.time = {time.first / rig_.clock, time.last / rig_.clock},
                                               .label = rig_.logbook.label("the last block drains"),
                                               .kind = Kind::Drain});
}

void SlotProbe::skip(int slot, const Call& call, std::int64_t windows, const Activity& activity) {
  Skipped& skipped = slots_[slot].skipped.back();
  const WorkProbe::Summary& summary = work_.summarise(call.task, call.work.get());
  const Cycles lost = std::min(summary.lost, call.cycles);
  skipped.scheduled[kControl][Kind::Compute] += call.control * windows;
  skipped.scheduled[call.task][summary.kind] += (call.cycles - lost) * windows;
  skipped.scheduled[call.task][Kind::Conflict] += lost * windows;
  skipped.windows = windows;
  skipped.stalls = activity.task_stall;
}

void SlotProbe::end_skip(int slot, Picoseconds now, double skipped, const Activity& activity) {
  Slot& own = slots_[slot];
  if (own.skipped.back().windows == 0) return;
  const Cycles before = std::exchange(own.all_skipped, std::llround(skipped / static_cast<double>(rig_.clock)));
  own.gaps.push_back({now / rig_.clock, own.all_skipped - before, own.skipped.back().windows});
  own.skipped.back().stalls = activity.task_stall - own.skipped.back().stalls;
  own.skipped.push_back({std::vector<Shares>(rig_.hardware.tasks.size())});
  rig_.logbook.count(2 * std::ssize(activity.task_stall));
}

// A task's repeats hold what the report counts for them. A task that is never idle may be given a little more than
// the time that was skipped, and its next repeat then takes that.
void SlotProbe::repeat_task(TaskId task) {
  double stalls = 0;
  Cycles stalls_dealt = 0;
  Shares owed;
  for (int slot = 0; slot < count_of(slots_); ++slot) {
    const Slot& own = slots_[slot];
    timeline_.insert_repeats(rig_.units[slot].tasks[task], own.gaps, [&](std::size_t gap, Shares& shares) {
      const Cycles stall = std::llround(stalls += own.skipped[gap].stalls[task]) - stalls_dealt;
      stalls_dealt += stall;
      owed += own.skipped[gap].scheduled[task];
      owed += deal(stall, shares);
      const Cycles at_buffers = shares[Kind::Buffer];
      shares = owed.take(own.gaps[gap].length);
      shares[Kind::Buffer] = std::min(at_buffers, own.gaps[gap].length - shares.sum());
    });
  }
}

// Slots skip unequally far. What they share keeps to the time of the one that ends last.
void SlotProbe::finish(const Simulated& simulated, const std::vector<bool>& reported) {
  timeline_.mark_causes();
  std::vector<TrackId> tasks;
  for (TaskId task = 0; task < count_of(reported); ++task) {
    if (!reported[task]) continue;
    repeat_task(task);
    for (const Rig::Unit& unit : rig_.units) tasks.push_back(unit.tasks[task]);
  }
  for (const auto [track, unit] : rig_.owners) timeline_.insert_repeats(track, slots_[unit].gaps);
  const Slot& last = slots_[std::ranges::max_element(simulated.core_cycles) - simulated.core_cycles.begin()];
  for (const auto& ways : rig_.board_ports) {
    for (const TrackId track : ways) timeline_.insert_repeats(track, last.gaps);
  }
  for (const TrackId track : rig_.channels) timeline_.insert_repeats(track, last.gaps);
  timeline_.close(simulated.cycles, tasks);
}

}  // namespace fsim
