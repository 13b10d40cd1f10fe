// The state of walk_program(). walk.cpp has its states, branches and loops; walk_events.cpp its FIFOs and off-chip
// traffic; walk_dataflow.cpp its dataflow regions; walk_passages.cpp what a trace needs.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "model/hls/itinerary.h"
#include "model/hls/walk.h"

namespace fsim {

class Walker {
 public:
  Walker(const Kernel& kernel, const Hardware& hardware, const Profile& profile, CountMode count, MemoryMode memory,
         const Limits& limits, PassageLog* log);

  Walked run();

 private:
  struct Site {
    std::optional<Series::Cursor> cursor;
    bool is_branch = false;
    std::uint64_t outcomes = 0;
    int outcomes_left = 0;
    // Of the entry of a loop that is being followed.
    std::int64_t passes = 0;
    int exit = 0;
    std::int64_t base = 0;  // the pass that the first copy of the body is in
    bool left = false;
  };
  // What a Run has come across.
  struct Found {
    Events events;
    std::vector<std::pair<OperationId, Script>> calls;
    std::optional<int> exit_cycles;
  };
  // The processes of a dataflow region, over all the trips of its loop.
  struct Flow {
    std::map<int, Script> scripts;  // by module
    Cycles interval = 0;
  };

  struct Run {
    Cycles start = 0;
    Cycles end = 0;
  };

  std::int64_t next(SiteId site);
  bool is_taken(const Control& control);
  void follow(const Controls& controls);
  void follow_branches(std::span<const Control> arms);
  void follow_run(const Control& run);
  void follow_cues(const Controls& cues, Found& found);
  void follow_silently(const Control& control);
  Script follow_module(int module);
  void place(Found& found, Cycles states);
  void read_entry(SiteId site, const Program::Loop* loop);
  void follow_loop(const Control& control);
  Cycles exposed(Cycles latency, Cycles least);
  void follow_trips(const Control& control);
  void follow_trip(const Control& control, bool is_last);
  void check_size();

  void note_event(const Control& cue, Events& events);
  void note_traffic(const Control& cue, Events& events);
  int traffic_of(OperationId operation);
  void close_burst(OperationId request);
  void add_events(Script& script, Cycles start, const Events& events);
  void add_fork(Cycles start, Timetable::Fork fork);

  void flow(const Program::Region& region, Found& found);
  static std::vector<Cycles> find_tails(const Hardware& hardware);
  [[nodiscard]] std::map<int, Run> run_by_schedule(const Program::Region& region,
                                                   const std::map<int, Cycles>& lengths) const;
  void pass_tokens(const Program::Region& region, int module, bool starts, Script& script);
  void start_processes(Flow& processes);

  [[nodiscard]] bool notes_passages() const { return log_ != nullptr && !in_passage_ && weight_ > 0; }
  void count_body(BodyId body, std::int64_t runs, Cycles cycles, Cycles lost);
  void follow_as_passage(const Control& control);
  void close_passages(Cycles length);
  void note_call(const Script& call, Cycles start);

  const Kernel& kernel_;
  const Hardware& hardware_;
  const Program& program_;
  const Profile& profile_;
  const Limits& limits_;
  PassageLog* log_;
  bool executed_;
  bool timed_;
  Itinerary itinerary_;
  Walked out_;
  std::vector<Site> sites_;
  std::vector<const Program::Region*> regions_;  // by body
  std::vector<Cycles> tails_;

  Script script_;  // of the module being followed; its length is the time
  std::int64_t weight_ = 1;
  const Body* pipeline_ = nullptr;
  bool leaving_ = false;
  bool overlapping_ = false;     // the trips of the loop being followed
  Cycles hidden_ = 0;            // of this trip, behind the next
  Cycles drain_ = 0;             // the most of any trip so far
  bool skipped_branch_ = false;  // so the code after it has no state to share
  bool in_passage_ = false;
  Flow* flow_ = nullptr;
  Cycles in_processes_ = 0;  // of the present task's time
  std::uint64_t steps_ = 0;
  std::int64_t stretches_ = 0;
  std::set<std::string> guessed_;  // loops whose count in a report is taken from the run

  std::map<Events, int> patterns_;
  int last_pattern_ = kNone;
  std::map<std::tuple<int, int, std::int64_t>, int> fifos_;  // by memory and offset; or by region, channel and role
  std::map<OperationId, int> traffic_;
  std::map<OperationId, std::pair<std::int64_t, std::int64_t>> bursts_;  // the offset and the length so far
};

}  // namespace fsim
