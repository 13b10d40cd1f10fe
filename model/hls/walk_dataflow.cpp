// The part of Walker that handles dataflow regions.
#include <algorithm>

#include "model/hls/walker.h"

namespace fsim {

// By task: the cycles from its last input to its end.
std::vector<Cycles> Walker::find_tails(const Hardware& hardware) {
  std::vector<Cycles> tails(hardware.tasks.size(), 1);
  std::vector<Cycles> responses(hardware.tasks.size());
  for (const Body& body : hardware.bodies) {
    if (body.pipelined) tails[body.task] = std::max<Cycles>(tails[body.task], body.length - 1);
    for (const OperationId id : body.operations) {
      const Operation& operation = hardware.operations[id];
      if (!body.pipelined && operation.code == Opcode::Response) responses[body.task] = operation.unit.latency + 1;
    }
  }
  std::ranges::transform(tails, responses, tails.begin(), std::plus());
  return tails;
}

// As a report has it: a process starts just after one that streams to it, and cannot end before it.
std::map<int, Walker::Run> Walker::run_by_schedule(const Program::Region& region,
                                                   const std::map<int, Cycles>& lengths) const {
  std::map<int, Run> times;
  for (const auto& [module, length] : lengths) {
    Cycles start = 0;
    Cycles end = 0;
    for (const Program::Channel& channel : region.channels) {
      if (channel.to != module || !times.contains(channel.from)) continue;
      const auto [first, last] = times.at(channel.from);
      start = std::max(start, channel.streams ? first + 1 : last);
      end = std::max(end, last + tails_[program_.modules[module].task]);
    }
    times[module] = {start, std::max(start + length, end)};
  }
  return times;
}

// A process takes a full half of each buffer that it reads and a free half of each that it writes, and hands them on.
void Walker::pass_tokens(const Program::Region& region, int module, bool starts, Script& script) {
  Events events;
  for (int index = 0; index < count_of(region.channels); ++index) {
    const Program::Channel& channel = region.channels[index];
    if (channel.streams || (channel.from != module && channel.to != module)) continue;
    const bool full = (channel.to == module) == starts;
    const auto [entry, fresh] = fifos_.try_emplace({region.body, index, full ? 1 : 0}, count_of(out_.timetable.fifos));
    const Memory* memory = channel.memory == kNone ? nullptr : &hardware_.memories[channel.memory];
    if (fresh) {
      const int turns = memory != nullptr ? memory->turns : 2;
      out_.timetable.fifos.push_back(
          {memory != nullptr ? memory->name : "a result of " + program_.modules[channel.from].name, turns,
           full ? 0 : turns, memory != nullptr ? memory->position : hardware_.bodies[region.body].position, true});
    }
    events.push_back({starts ? Event::Kind::Pop : Event::Kind::Push, entry->second});
  }
  add_events(script, script.length, events);
}

void Walker::flow(const Program::Region& region, Found& found) {
  Flow own;
  Flow& processes = flow_ != nullptr ? *flow_ : own;
  std::map<int, Cycles> lengths;
  Cycles longest = 0;
  for (const auto& [invoke, call] : found.calls) {
    const auto module = static_cast<int>(hardware_.operations[invoke].literal);
    lengths[module] = call.length + call.forked + 1;
    longest = std::max(longest, lengths[module]);
    if (!executed_) continue;
    Script& script = processes.scripts[module];
    script.task = call.task;
    pass_tokens(region, module, true, script);
    script.append(call, script.length);
    script.passages.append(call.passages, script.length, call.task);
    script.length += call.length;
    pass_tokens(region, module, false, script);
    ++script.length;
  }
  const std::map<int, Run> runs =
      executed_ && processes.interval > 0 ? std::map<int, Run>() : run_by_schedule(region, lengths);
  Cycles longest_path = 0;
  for (const auto& [module, run] : runs) longest_path = std::max(longest_path, run.end);
  if (executed_) script_.forked += processes.interval == 0 ? longest_path : longest;
  processes.interval = std::max(processes.interval, longest);
  const Cycles path = executed_ ? 0 : longest_path;
  if (path > 0 && notes_passages()) {
    log_->cut(script_.passages, script_.length, script_.task);
    for (const auto& [invoke, call] : found.calls) {
      const Cycles start = runs.at(static_cast<int>(hardware_.operations[invoke].literal)).start;
      script_.passages.append(call.passages, script_.length + start, script_.task);
    }
    log_->cut(script_.passages, script_.length + path, script_.task, path);
  }
  script_.length += path;
  in_processes_ += weight_ * path;
  if (flow_ != nullptr) return;
  start_processes(own);
  script_.length += path == 0 ? 1 : 0;
}

void Walker::start_processes(Flow& processes) {
  if (processes.scripts.empty()) return;
  Timetable::Fork fork;
  for (auto& [module, script] : processes.scripts) {
    --script.length;
    fork.scripts.push_back(std::move(script));
  }
  add_fork(script_.length, std::move(fork));
}

}  // namespace fsim
