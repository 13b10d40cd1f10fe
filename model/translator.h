// The state of translate(). Its three parts are the code around thread loops, the code in them, and transfers.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "model/lane_values.h"
#include "model/outline.h"

namespace fsim {

class Translator {
 public:
  Translator(Outline& outline, const Profile& profile, const Limits& limits, Warnings& warnings);
  Hardware run();

 private:
  using Span = std::span<const Node>;
  static constexpr TaskId kFetch = 1;
  static constexpr TaskId kCompute = 2;
  static constexpr TaskId kWrite = 3;

  struct Guard {
    ValueId condition;
    bool holds;  // or must fail, for an exit
  };
  // What becomes of an access that a transfer takes over.
  struct Moved {
    int transfer = kNone;
    MemoryId staging = kNone;  // the thread loop accesses this instead, at `offset` in the thread's word
    std::int64_t offset = 0;
    bool is_recorded_side = false;  // its addresses are those of the transfer, off chip or on it
  };
  struct PendingTransfer {
    int index;
    ValueId off_chip;
    ValueId on_chip = kNone;
  };
  // How the code in a thread loop is being built.
  struct Mode {
    Body body;  // the pattern for new bodies
    Step::Count count = Step::Count::ActiveGroups;
    int lanes = 1;  // that are built
  };

  // translate_block.cpp
  void declare_memories();
  void declare_tasks();
  [[nodiscard]] bool is_cut(const Node& node) const;
  [[nodiscard]] TaskId task_for(TaskId plain) const;
  [[nodiscard]] bool outside_tasks() const { return kernel_.is_fcuda() && region_ == kNone; }
  [[nodiscard]] int lanes() const;
  BodyId control_body(Steps& out, const Position& position, int least_cycles);
  void block_code(Span nodes, Steps& out);
  void block_cut(const Node& node, Steps& out);
  [[nodiscard]] bool is_decided_at_corners(const Node& loop, ValueId condition) const;
  void block_loop(const Node& node, Steps& out);
  bool can_flatten(const Node& loop);
  [[nodiscard]] bool has_thread_work(const Node& loop) const;
  void flattened_loop(const Node& node, Steps& out);
  void stage(Span nodes, Steps& out);
  Step begin_stage();
  [[nodiscard]] Body thread_body(const Position& position) const;
  [[nodiscard]] bool pipelines_threads() const;
  void thread_loop(Span nodes, Steps& out);
  int lane_map(int lane_count);
  LaneValues::Threads adjacent_threads(int lane_count);
  LaneValues::Threads fcuda_threads(bool nested, Steps& out);
  Step measure(const std::string& label, const Position& position, Step::Count count);

  // translate_threads.cpp
  BodyId open_body(int least_cycles);
  void thread_code(Span nodes, Steps& out, Step first);
  Span straight_code(Span nodes, Steps& out);
  bool is_branch(const Node& node);
  void converted_if(const Node& node, Steps& out);
  void branch(const Node& node, Steps& out);
  [[nodiscard]] std::vector<ValueId> latched_values(int loop, int exit) const;
  void exit(const Node& node, Steps& out);
  void thread_private_loop(const Node& node, Steps& out);
  void statement(Span nodes, Steps& out);
  void operation(ValueId value, int lane, Step& step);
  OperationId guard(int lane);
  OperationId access(ValueId value, int lane, MemoryId memory, OperationId offset, BodyId body);
  void keep(OperationId operation) { hardware_.operations[operation].live = true; }
  [[nodiscard]] int built_lanes(ValueId value, bool in_threads) const;
  BodyId begin_loop(const Node& node, const Body& first, bool in_threads);
  void end_loop(const Node& node, bool in_threads);

  // translate_transfers.cpp
  void plan_transfers(Span nodes, const Staging& staging);
  int add_transfer(Transfer transfer, ValueId off_chip, ValueId on_chip);
  MemoryId add_staging(const Burst& burst);
  void plan_copy(ValueId value);
  OperationId staging_offset(ValueId off_chip, int lane, std::int64_t offset);
  [[nodiscard]] std::int64_t line_of(const Op& off_chip) const;
  LaneValues::Threads threads_in_lines(std::int64_t line);
  [[nodiscard]] int count_bounds(ValueId condition) const;
  void note_guards(int transfer);
  OperationId clip(int bounds);
  void build_transfers(Steps& steps);
  void build_transfer(const PendingTransfer& pending, Steps& steps);

  Outline& outline_;
  const Settings& settings_;
  const Kernel& kernel_;
  const Profile& profile_;
  const Dim3 block_;
  Warnings& warnings_;
  const Shapes shapes_;
  const StagingFinder finder_;
  Hardware hardware_;
  Datapath datapath_;
  LaneValues values_;

  int region_ = kNone;      // the FCUDA task
  int outer_loop_ = kNone;  // the innermost loop around the thread loops
  bool outer_loop_applied_ = false;
  BodyId control_ = kNone;   // before the stage
  BodyId prologue_ = kNone;  // in the stage, before its thread loop
  BodyId body_ = kNone;
  Mode mode_;
  std::vector<Guard> guards_;
  std::set<ValueId> early_loads_;
  std::map<ValueId, Moved> moved_;
  std::vector<PendingTransfer> pending_;
};

}  // namespace fsim
