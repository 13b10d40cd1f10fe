// A block slot of a core: a sequencer that starts the calls of its blocks, and a process for each task.
#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <vector>

#include "sim/bram_banks.h"
#include "sim/fast_forward.h"
#include "sim/traffic.h"

namespace fsim {

// How far a sequencer may run ahead of its tasks with ping-pong.
constexpr std::int64_t kCallsAhead = 16;

// What the slots of a launch share.
struct Launching {
  const Platform& platform;
  Workload& workload;
  FastForward* fast_forward;  // null for an exact run
  std::exception_ptr error;   // the first that a process threw; it pauses the simulation
};

// Keeps the slots of a core in step, call by call.
class Lockstep {
 public:
  void join() { ++members_; }
  void leave();
  void meet();

 private:
  void release_if_all_met();

  int members_ = 0;
  int waiting_ = 0;
  sc_core::sc_event all_met_;
};

class Slot : public sc_core::sc_module {
 public:
  Slot(const sc_core::sc_module_name& name, Launching& launching, int index, std::vector<AxiPort*> ports,
       Lockstep& lockstep, Activity none);

  [[nodiscard]] const Activity& activity() const { return activity_; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] Picoseconds finished_at() const { return finished_at_; }

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): moving Tickets to a vector of the same kind allocates nothing.
  struct Job {
    std::shared_ptr<const BlockProgram> program;  // keeps the call alive
    const Call* call;
    std::int64_t block;
    Ticket ticket;
    Tickets awaited;
  };
  struct TaskQueue {
    std::deque<Job> jobs;
    sc_core::sc_event changed;
  };

  template <typename Body>
  void spawn(const std::string& name, Body body);
  void sequence();
  void fast_forward();
  void dispatch();
  void serve(TaskId task);
  void perform(const Job& job, TrafficPlayer& player);
  Picoseconds move_data(const Job& job, TrafficPlayer& player) const;

  Launching& launching_;
  const Hardware& hardware_;
  int index_;
  std::vector<AxiPort*> ports_;
  Lockstep& lockstep_;
  BramBanks banks_;
  BlockQueue queue_;
  std::vector<TaskQueue> tasks_;
  Activity activity_;
  std::deque<TrafficPlayer> players_;  // not on their processes' stacks, which a run that is given up never unwinds
  std::pair<Cycles, TaskId> drain_{0, kControl};  // the longest of any block
  Cycles block_drain_ = 0;
  Picoseconds finished_at_ = 0;
  bool finished_ = false;
};

}  // namespace fsim
