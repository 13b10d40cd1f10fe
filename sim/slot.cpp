#include "sim/slot.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/trace/slot_probe.h"

namespace fsim {

void Lockstep::release_if_all_met() {
  if (waiting_ < members_) return;
  waiting_ = 0;
  all_met_.notify();
}

void Lockstep::leave() {
  --members_;
  release_if_all_met();
}

void Lockstep::meet() {
  const bool last = ++waiting_ == members_;
  release_if_all_met();
  if (!last) sc_core::wait(all_met_);
}

Slot::Slot(const sc_core::sc_module_name& name, Launching& launching, int index, std::vector<AxiPort*> ports,
           Lockstep& lockstep, Activity none)
    : sc_module(name),
      launching_(launching),
      hardware_(launching.platform.hardware),
      index_(index),
      ports_(std::move(ports)),
      lockstep_(lockstep),
      banks_("banks", hardware_),
      queue_(launching.workload, launching.platform.profile, index, std::int64_t{hardware_.cores} * hardware_.slots),
      tasks_(hardware_.tasks.size()),
      activity_(std::move(none)) {
  lockstep.join();
  if (SlotProbe* probe = launching.platform.probe) {
    queue_.on_skip = [this, probe](const Call& call, std::int64_t windows) {
      probe->skip(index_, call, windows, activity_);
    };
  }
  spawn("sequencer", [this] { sequence(); });
  for (TaskId task = 0; task < count_of(tasks_); ++task) {
    if (launching.workload.totals().tasks[task].calls > 0)
      spawn("task" + std::to_string(task), [this, task] { serve(task); });
  }
}

// SystemC would keep only the message of an exception that leaves a process.
template <typename Body>
void Slot::spawn(const std::string& name, Body body) {
  sc_core::sc_spawn(
      [this, body] {
        try {
          body();
        } catch (const Error&) {
          if (!launching_.error) launching_.error = std::current_exception();
          sc_core::sc_pause();
        }
      },
      name.c_str());
}

void Slot::sequence() {
  for (std::uint64_t calls = 1; !queue_.done(); ++calls) {
    if (calls % 1024 == 0) launching_.platform.check_limits();
    if (launching_.fast_forward != nullptr) {
      if (launching_.fast_forward->misled()) break;
      fast_forward();
    }
    lockstep_.meet();
    dispatch();
    queue_.next_call();
  }
  if (launching_.fast_forward != nullptr) launching_.fast_forward->finish(index_);
  lockstep_.leave();
  banks_.wait_for_at_most(0);
  // No later block hides the way of the last one through the pipelines.
  const auto [drain, draining_task] = drain_;
  activity_.task_stall[draining_task] += static_cast<double>(drain);
  finished_at_ = now() + (drain * launching_.platform.clock);
  if (SlotProbe* probe = launching_.platform.probe) probe->drain(index_, draining_task, {now(), finished_at_});
  finished_ = true;
  for (TaskQueue& task : tasks_) task.changed.notify();
}

void Slot::fast_forward() {
  FastForward& fast_forward = *launching_.fast_forward;
  fast_forward.before_call(index_, queue_, activity_, now());
  if (SlotProbe* probe = launching_.platform.probe)
    probe->end_skip(index_, now(), fast_forward.skipped(index_), activity_);
}

void Slot::dispatch() {
  const Call& call = queue_.call();
  const bool overlaps = hardware_.overlapped.contains(call.task);
  // Control code waits only for the buffers that it uses, but all that comes after it waits for it.
  if (!overlaps && call.task != kControl) banks_.wait_for_at_most(0);
  if (queue_.at_block_start()) banks_.begin_block();
  block_drain_ = (queue_.at_block_start() ? 0 : block_drain_) + call.drain;
  if (block_drain_ > drain_.first) drain_ = {block_drain_, call.task};
  Job& job = tasks_[call.task].jobs.emplace_back(Job{queue_.program(), &call, queue_.block()});
  const Ticket ticket = job.ticket = banks_.claim(call, job.awaited);
  if (SlotProbe* probe = launching_.platform.probe) probe->dispatch(index_, call, banks_);
  tasks_[call.task].changed.notify();
  if (overlaps) {
    banks_.wait_for_at_most(kCallsAhead);
  } else {
    banks_.wait_for(ticket);
  }
}

void Slot::serve(TaskId task) {
  TaskQueue& queue = tasks_[task];
  TrafficPlayer& player = players_.emplace_back(launching_.platform, ports_, activity_);
  while (!finished_) {
    if (queue.jobs.empty()) {
      wait(queue.changed);
      continue;
    }
    const Job& job = queue.jobs.front();
    for (const Ticket& ticket : job.awaited) banks_.wait_for(ticket);
    perform(job, player);
    banks_.release(job.ticket);
    queue.jobs.pop_front();
  }
}

// Returns when the call's transfers end.
Picoseconds Slot::move_data(const Job& job, TrafficPlayer& player) const {
  const Call& call = *job.call;
  const Picoseconds clock = launching_.platform.clock;
  if (launching_.platform.ideal_memory) {
    std::map<int, Cycles> chains;
    Cycles longest = 0;
    for (const Move& move : call.moves)
      longest = std::max(longest, chains[move.chain] += move.scheduled() + move.bank_stall);
    return now() + (longest * clock);
  }
  return player.play_moves(call.moves, now());
}

void Slot::perform(const Job& job, TrafficPlayer& player) {
  const Call& call = *job.call;
  const Platform& platform = launching_.platform;
  const Picoseconds start = now() + (call.control * platform.clock);
  player.enter_block(job.block);
  if (platform.probe != nullptr) platform.probe->memory().begin(call.task, job.block);
  Picoseconds end = start + ((call.cycles - call.move_cycles + call.bank_stall) * platform.clock);
  if (!platform.ideal_memory) end += player.play_runs(call.runs, start);
  if (!call.moves.empty()) {
    if (end > now()) wait(delay_until(end));
    std::set<int> held;
    for (const Move& move : call.moves) {
      if (move.row_by_row) held.insert(hardware_.memories[move.traffic.buffer].port);
    }
    for (const int port : held) ports_[port]->owner.lock();
    end = move_data(job, player);
    if (!held.empty()) wait(delay_until(end));
    for (const int port : held) ports_[port]->owner.unlock();
  }
  const Cycles taken = ceil_div(std::max(end, now()) - start, platform.clock);
  wait(delay_until(start + (taken * platform.clock)));
  activity_.task_stall[call.task] += static_cast<double>(taken - call.cycles);
  activity_.task_dsp_work[call.task] += call.dsp_work;
  if (platform.probe != nullptr) platform.probe->perform(index_, call, job.block, start / platform.clock, taken);
}

}  // namespace fsim
