#include "sim/trace/process_probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace fsim {

using trace::Kind;

ProcessProbe::ProcessProbe(Rig& rig, Timeline& timeline, const Timetable& timetable)
    : rig_(rig),
      timeline_(timeline),
      timetable_(timetable),
      memory_(rig, timeline),
      work_(rig, timeline),
      causes_(rig.hardware.tasks.size()) {
  Logbook& logbook = rig.logbook;
  const TrackId group = logbook.track(rig.units[0].group, "FIFOs");
  std::map<std::string, int> namesakes;
  for (const Timetable::Fifo& fifo : timetable.fifos) {
    Fifo& added = fifos_.emplace_back();
    const auto label = [&](const char* text) {
      return logbook.label(fmt::format(fmt::runtime(text), fifo.name), rig.place(fifo.position));
    };
    if (fifo.of_tokens) {
      added.stall_labels.fill(label("waits for {}"));
      continue;
    }
    const int number = ++namesakes[fifo.name];
    added.track = logbook.track(group, number == 1 ? fifo.name : fmt::format("{} ({})", fifo.name, number),
                                trace::Track::Type::Fifo, fmt::format("depth {}", fifo.depth));
    added.stall_labels = {label("waits to read {}"), label("waits to write {}")};
    added.labels = {label("{} holds words"), label("{} is full")};
  }
}

// The FIFO is full from when it has `depth` words until its oldest leaves.
void ProcessProbe::record_word(int fifo) {
  Fifo& own = fifos_[fifo];
  const std::int64_t depth = timetable_.fifos[fifo].depth;
  const Cycles start = std::max(own.pushes.front(), timeline_.end_of(own.track));
  const Cycles end = std::max(own.pops.front(), start + 1);
  const Cycles full = std::ssize(own.pushes) < depth ? end : std::clamp(own.pushes[depth - 1] + 1, start, end);
  timeline_.add(own.track, {.time = {start, full}, .amount = 1, .label = own.labels[0], .kind = Kind::Write});
  timeline_.add(own.track,
                {.time = {full, end}, .amount = full == start ? 1 : 0, .label = own.labels[1], .kind = Kind::Buffer});
  own.pushes.pop_front();
  own.pops.pop_front();
}

void ProcessProbe::use_fifo(int fifo, bool writes, Cycles cycle, TaskId task) {
  Fifo& own = fifos_[fifo];
  own.ends.at(writes ? 1 : 0) = task;
  if (own.track == kNone) return;
  (writes ? own.pushes : own.pops).push_back(cycle);
  if (!own.pops.empty() && std::ssize(own.pushes) >= timetable_.fifos[fifo].depth) record_word(fifo);
}

void ProcessProbe::blame(const Event& event, TaskId task) {
  if (event.kind == Event::Kind::Fork) return;
  if (event.kind > Event::Kind::Push) {
    const Timetable::Traffic& traffic = timetable_.traffic[event.target];
    causes_[task] = memory_.stall(traffic.memory, traffic.writes);
    return;
  }
  const bool writes = event.kind == Event::Kind::Push;
  const Fifo& fifo = fifos_[event.target];
  const TaskId other = fifo.ends.at(writes ? 0 : 1);
  causes_[task] = {.label = fifo.stall_labels.at(writes ? 1 : 0),
                   .blame = other == kNone || other == task ? fifo.track : rig_.units[0].tasks[other],
                   .kind = Kind::Buffer};
}

// A part of a passage, in the time of its schedule. What it loses at banks is drawn at its end.
void ProcessProbe::work(const Passage& passage, trace::Range part, Cycles start) {
  const TrackId track = rig_.units[0].tasks[passage.task];
  const WorkProbe::Summary& summary = work_.summarise(passage.task, passage.work);
  const Cycles lost = std::min(summary.lost, passage.busy);
  trace::Event event{.time = {start + part.start, start + part.end}, .label = summary.label, .kind = summary.kind};
  if (passage.busy < passage.length) {
    trace::Shares shares;
    shares[summary.kind] = passage.busy - lost;
    shares[Kind::Conflict] = lost;
    rig_.logbook.repeat(event, shares, passage.work->bodies.empty() ? 1 : passage.work->bodies.begin()->second.runs);
    timeline_.add(track, event);
    return;
  }
  event.time.end = start + std::clamp(passage.start + passage.length - lost, part.start, part.end);
  timeline_.add(track, event);
  if (event.time.end == start + part.end) return;
  trace::Event conflict = work_.conflict(summary, 0, {}, Kind::Conflict);
  conflict.time = {event.time.end, start + part.end};
  timeline_.add(track, conflict);
}

// Only a passage in which the script's own task is busy throughout can be cut by a stall.
void ProcessProbe::advance(Progress& progress, Cycles cycle) {
  const std::vector<Passage>& all = progress.script.passages.all;
  for (; progress.passage < all.size() && all[progress.passage].start < cycle; ++progress.passage) {
    const Passage& passage = all[progress.passage];
    const bool own = passage.task == progress.script.task && passage.busy == passage.length;
    const Cycles end = passage.start + passage.length;
    const trace::Range part = own ? trace::Range{std::max(passage.start, progress.reached), std::min(end, cycle)}
                                  : trace::Range{passage.start, end};
    if (part.start == passage.start) progress.passage_start = progress.start + passage.start;
    if (passage.busy > 0 && part.length() > 0) work(passage, part, progress.start);
    if (own) progress.reached = std::max(progress.reached, part.end);
    if (part.end < end) return;
    const WorkProbe::Summary& summary = work_.summarise(passage.task, passage.work);
    work_.use_banks(summary, 0, {}, {progress.passage_start, progress.start + end}, summary.lost, kNone);
  }
}

void ProcessProbe::stop(Progress& progress, Cycles cycle, Cycles late, bool is_stall) {
  cycle = std::max(std::min(cycle, progress.script.length), progress.reached);
  advance(progress, cycle);
  trace::Event stall = causes_[progress.script.task];
  stall.time = {progress.start + cycle, progress.start + cycle + late};
  if (is_stall) timeline_.add(rig_.units[0].tasks[progress.script.task], stall);
  progress.start += late;
}

void ProcessProbe::end(Progress& progress) { advance(progress, std::numeric_limits<Cycles>::max()); }

void ProcessProbe::finish(Cycles cycles, const std::vector<bool>& reported) {
  for (int fifo = 0; fifo < count_of(fifos_); ++fifo) {
    while (!fifos_[fifo].pops.empty() && !fifos_[fifo].pushes.empty()) record_word(fifo);
  }
  timeline_.mark_causes();
  std::vector<TrackId> tasks;
  for (TaskId task = 0; task < count_of(reported); ++task) {
    if (reported[task]) tasks.push_back(rig_.units[0].tasks[task]);
  }
  timeline_.close(cycles, tasks);
}

}  // namespace fsim
