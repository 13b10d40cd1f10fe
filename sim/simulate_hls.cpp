#include "sim/simulate_hls.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <map>
#include <queue>

#include "sim/axi_adapter.h"
#include "sim/load_store_unit.h"
#include "sim/off_chip.h"
#include "sim/trace/process_probe.h"

namespace fsim {
namespace {

// Processes run ahead of simulated time, so a FIFO holds the cycle from which each word, and each free place, can be
// used.
struct Fifo {
  std::deque<Cycles> words;
  std::deque<Cycles> places;
  std::int64_t unused = 0;  // places that have been free from the start
  sc_core::sc_event changed;
  int waiting = 0;
};

class Player {
 public:
  Player(const Hardware& hardware, const Timetable& timetable, const Target& target, const Limits& limits,
         ProcessProbe* probe)
      : hardware_(hardware),
        timetable_(timetable),
        limits_(limits),
        probe_(probe),
        clock_(from_ns(target.clock_ns)),
        memory_(hardware, target, probe == nullptr ? nullptr : &probe->memory()),
        activity_(memory_.no_activity()),
        addresses_(place_buffers(hardware, target)),
        fifos_(timetable.fifos.size()) {
    at_fifos.resize(hardware.tasks.size());
    const std::vector<AxiPort*> ports = memory_.add_ports();
    for (AxiPort* port : ports) adapters_.emplace_back(*port, clock_, target.memory == MemoryMode::Board, activity_);
    for (const Timetable::Traffic& traffic : timetable.traffic) {
      const Memory& memory = hardware.memories[traffic.memory];
      ranges_.emplace_back(traffic.offsets, traffic.lengths);
      if (hardware.has_units(traffic.memory))
        units_.emplace_back(*ports[memory.port], traffic, addresses_[traffic.memory],
                            memory.words() * memory.word_bytes);
    }
    for (std::size_t index = 0; index < fifos_.size(); ++index) {
      fifos_[index].words.resize(timetable.fifos[index].filled);
      fifos_[index].unused = timetable.fifos[index].depth - timetable.fifos[index].filled;
    }
  }

  // Null if the processes wait for each other.
  std::optional<Cycles> run() {
    std::optional<Cycles> end;
    sc_core::sc_spawn([&] { end = play(timetable_.top, 0, true); });
    Context::run();
    if (probe_ != nullptr) probe_->check();
    if (stopped_) throw limits_.time_error({}, "of simulation");
    return end;
  }

  [[nodiscard]] const Activity& activity() const { return activity_; }
  // The FIFO at which each process waits, and whether to write.
  std::multimap<TaskId, std::pair<int, bool>> blocked;
  std::vector<double> at_fifos;  // by task: the cycles that it waited there

 private:
  struct Pending {
    Cycles cycle;
    std::uint64_t order;
    const Event* event;
    auto operator<=>(const Pending&) const = default;
  };

  // A stall freezes the whole of a process, so all its later events move by as much.
  Cycles play(const Script& script, Cycles start, bool is_task) {
    constexpr std::uint64_t kEventsBetweenChecks = 1U << 18U;
    std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending;
    ProcessProbe::Progress progress{script, start};
    if (probe_ != nullptr) probe_->memory().begin(script.task, kNone);
    const auto play_until = [&](Cycles cycle) {
      for (; !pending.empty() && pending.top().cycle <= cycle && !stopped_; pending.pop()) {
        const Event& event = *pending.top().event;
        const Cycles due = start + pending.top().cycle;
        const Cycles late = perform(event, due, script.task) - due;
        start += late;
        const bool awaits_tasks =
            event.kind == Event::Kind::Fork && timetable_.forks[event.target].scripts[0].task != script.task;
        if (is_task && !awaits_tasks) activity_.task_stall[script.task] += static_cast<double>(late);
        if (is_task && event.kind <= Event::Kind::Push) at_fifos[script.task] += static_cast<double>(late);
        if (probe_ == nullptr || late == 0) continue;
        probe_->blame(event, script.task);
        if (is_task) probe_->stop(progress, pending.top().cycle, late, !awaits_tasks);
      }
    };
    for (const Script::Stretch& stretch : script.stretches) {
      for (std::int64_t repeat = 0; repeat < stretch.count && !stopped_; ++repeat) {
        const Cycles cycle = stretch.start + (repeat * stretch.period);
        play_until(cycle - 1);
        for (const Event& event : timetable_.patterns[stretch.pattern]) {
          pending.push({cycle + event.cycle, ++events_, &event});
          if (events_ % kEventsBetweenChecks == 0)
            stopped_ = limits_.out_of_time() || (probe_ != nullptr && probe_->is_full());
        }
      }
    }
    play_until(std::numeric_limits<Cycles>::max());
    if (probe_ != nullptr && is_task) probe_->end(progress);
    return start + script.length;
  }

  // Returns the cycle in which it takes place.
  Cycles perform(const Event& event, Cycles cycle, TaskId task) {
    if (event.kind == Event::Kind::Fork) return fork(timetable_.forks[event.target], cycle, task);
    if (event.kind <= Event::Kind::Push) return use_fifo(event.target, event.kind == Event::Kind::Push, cycle, task);
    const Timetable::Traffic& traffic = timetable_.traffic[event.target];
    const Memory& memory = hardware_.memories[traffic.memory];
    AxiAdapter& adapter = adapters_[memory.port];
    const Picoseconds time = cycle * clock_;
    if (!units_.empty()) {
      if (event.kind != Event::Kind::Request) return ceil_div(units_[event.target].answer(time), clock_);
      units_[event.target].request(time, activity_);
      return cycle;
    }
    if (event.kind == Event::Kind::Response) return ceil_div(adapter.respond(time), clock_);
    if (event.kind == Event::Kind::Move)
      return ceil_div(traffic.writes ? adapter.write(traffic.word_bytes, time) : adapter.read(traffic.word_bytes, time),
                      clock_);
    auto& [offsets, lengths] = ranges_[event.target];
    // A read out of bounds goes to some place in the buffer.
    const std::int64_t offset = floor_mod(offsets.next(), memory.words() * memory.word_bytes);
    adapter.request(addresses_[traffic.memory] + offset, lengths.next(), traffic.writes, time);
    return cycle;
  }

  Cycles use_fifo(int index, bool writes, Cycles cycle, TaskId task) {
    Fifo& fifo = fifos_[index];
    std::deque<Cycles>& wanted = writes ? fifo.places : fifo.words;
    if (writes && fifo.unused > 0) {
      --fifo.unused;
    } else {
      while (wanted.empty()) {
        const auto entry = blocked.emplace(task, std::pair{index, writes});
        ++fifo.waiting;
        sc_core::wait(fifo.changed);
        --fifo.waiting;
        blocked.erase(entry);
      }
      cycle = std::max(cycle, wanted.front());
      wanted.pop_front();
    }
    (writes ? fifo.words : fifo.places).push_back(cycle + 1);
    if (probe_ != nullptr) probe_->use_fifo(index, writes, cycle, task);
    if (fifo.waiting > 0) fifo.changed.notify();
    return cycle;
  }

  Cycles fork(const Timetable::Fork& fork, Cycles cycle, TaskId task) {
    Cycles end = cycle + fork.scheduled;
    std::size_t running = fork.scripts.size();
    sc_core::sc_event& done = joins_.emplace_back();
    for (const Script& script : fork.scripts) {
      sc_core::sc_spawn([&, cycle, task] {
        const Cycles own = play(script, cycle, script.task != task);
        end = std::max(end, own);
        if (--running == 0) done.notify();
      });
    }
    sc_core::wait(done);
    joins_.remove_if([&](const sc_core::sc_event& one) { return &one == &done; });
    return end - fork.scheduled;
  }

  const Hardware& hardware_;
  const Timetable& timetable_;
  const Limits& limits_;
  ProcessProbe* probe_;
  Picoseconds clock_;
  OffChip memory_;
  Activity activity_;
  std::vector<std::uint64_t> addresses_;
  std::vector<Fifo> fifos_;
  std::deque<AxiAdapter> adapters_;
  std::deque<LoadStoreUnit> units_;                                // by traffic, if they stand in place of the adapters
  std::vector<std::pair<Series::Cursor, Series::Cursor>> ranges_;  // by traffic
  std::list<sc_core::sc_event> joins_;  // here, since the stack of a process that never ends is not unwound
  std::uint64_t events_ = 0;
  bool stopped_ = false;  // by a limit
};

[[noreturn]] void report_deadlock(const Kernel& kernel, const Hardware& hardware, const Timetable& timetable,
                                  const Player& player) {
  std::vector<std::string> waits;
  Position position;
  for (const auto& [task, wait] : player.blocked) {
    const Timetable::Fifo& fifo = timetable.fifos[wait.first];
    if (position.line == 0 || wait.second) position = fifo.position;
    const std::string what = wait.second
                                 ? fmt::format("to write to '{}', which is full at depth {}", fifo.name, fifo.depth)
                                 : fmt::format("to read from '{}', which is empty", fifo.name);
    waits.push_back(fmt::format("{} waits {}", hardware.tasks[task].name,
                                fifo.of_tokens ? fmt::format("for the buffer '{}'", fifo.name) : what));
  }
  throw Error(ExitCode::RunFailed, "deadlock", kernel.locate(position),
              fmt::format("deadlock: {}", fmt::join(waits, "; ")));
}

}  // namespace

Simulated simulate_hls(const Kernel& kernel, const Hardware& hardware, const Walked& walked, const Target& target,
                       const Limits& limits, ProcessProbe* probe) {
  const Context context;
  Player player(hardware, walked.timetable, target, limits, probe);
  const std::optional<Cycles> end = player.run();
  if (!end) report_deadlock(kernel, hardware, walked.timetable, player);
  Simulated simulated{
      .cycles = *end, .core_cycles = {*end}, .activity = player.activity(), .task_blocked = player.at_fifos};
  for (BodyId body = 0; body < count_of(hardware.bodies); ++body)
    simulated.activity.task_dsp_work[hardware.bodies[body].task] +=
        static_cast<double>(hardware.bodies[body].dsp * walked.totals.bodies[body].runs);
  return simulated;
}

}  // namespace fsim
