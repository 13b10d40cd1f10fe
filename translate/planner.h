// The state of plan_threads(). Its two parts are the control flow, and the stages within it.
#pragma once

#include <functional>

#include "translate/plan.h"

namespace fsim::translation {

// With the values that need no place of their own.
Plan begin_plan(const Kernel& kernel, const Hardware& hardware, const Dim3& block);
// Gives the segment the values of these nodes that have no place yet.
void place_in_segment(Plan& plan, std::span<const Node> nodes, int segment);

class Planner {
 public:
  Planner(const Outline& outline, const Hardware& hardware, const Dim3& block);
  Plan run();

 private:
  using Span = std::span<const Node>;
  using Visit = std::function<void(const Node&, const Terms&)>;
  struct OpenLoop {
    int index = kNone;
    std::size_t guards = 0;  // up to and with its mask
    bool among_lanes = false;
  };

  // plan_control.cpp
  void block_code(Span nodes, Items& out);
  void lane_code(Span nodes, Items& out);
  void code(Span nodes, Items& out) { thread_loop_ == kNone ? block_code(nodes, out) : lane_code(nodes, out); }
  void branch(const Node& node, Items& out);
  Items& if_any_thread(Items& out);
  [[nodiscard]] bool reads_uniformly(const Node& node) const;
  void hoist_invariants(const Node& loop, Items& out);
  [[nodiscard]] std::size_t header_of(const Node& loop, int flattened) const;
  [[nodiscard]] bool needs_no_mask(const Node& loop, const Node& exit) const;
  void loop(const Node& node, int flattened, Items& out);
  void flattened_body(const Node& loop, int index, Span nodes, const std::vector<Assignment>& next, Items& out);
  void loop_body(Span body, std::size_t header, Items& out);
  void assign(const std::vector<Assignment>& assignments, Items& out);
  ValueId tally(const Terms& guards, Items& out);
  ValueId add_flag(const char* name, Plan::Place place);

  // plan_stages.cpp
  void stage(int index, Span nodes, Items& out);
  int add_thread_loop(int stage);
  int last_segment(Items& out);
  void add_part(Part part, Items& out);
  void leave(Span nodes, Items& out);
  void hoist(Span nodes, Items& out);
  [[nodiscard]] bool is_ready(ValueId value) const;
  void describe_transfers(int index, Span nodes, const Terms& for_writes);
  void visit(Span nodes, const Visit& visitor);
  void visit(Span nodes, Terms& path, Terms& stayed, const Visit& visitor);
  [[nodiscard]] ValueId mask() const { return loops_.empty() ? kNone : plan_.loops[loops_.back().index].mask; }

  const Outline& outline_;
  const Kernel& kernel_;
  const Hardware& hardware_;
  const std::vector<bool> divergent_;  // by loop
  Plan plan_;
  std::map<const Node*, int> stages_;     // by their first nodes
  std::map<const Node*, ValueId> taken_;  // by exit: its condition, with those of the ifs around it in its stage
  Terms guards_;                          // that differ between threads
  std::size_t tested_ = 0;                // of them: some lane of the group is known to pass these
  std::vector<OpenLoop> loops_;
  int thread_loop_ = kNone;
};

}  // namespace fsim::translation
