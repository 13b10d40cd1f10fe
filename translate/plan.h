// The Plan: a block's work as the printed code does it. Control code, which runs once for the block, stands around
// transfers and thread loops. Where a thread loop has several lanes and loops of its own, the same form is found again
// inside it: control code that runs once for the lanes, around segments that each lane runs.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/outline.h"
#include "model/shapes.h"

namespace fsim::translation {

struct Term {
  ValueId value = kNone;
  bool holds = true;

  [[nodiscard]] Term inverse() const { return {value, !holds}; }
  bool operator==(const Term&) const = default;
};
using Terms = std::vector<Term>;  // all of them

struct Assignment {
  ValueId to = kNone;
  ValueId from = kNone;
};

// What each thread that passes the guards does: code, assignments that happen at once, or setting a flag.
struct Part {
  Terms guards;
  std::span<const Node> nodes;
  std::vector<Assignment> assignments;
  ValueId tally = kNone;
  bool among_lanes = false;  // the tally is of one group
};

struct Segment {
  std::vector<Part> parts;
  int thread_loop = kNone;
  int loop = kNone;  // that its exits leave
};

struct ThreadLoop {
  int lanes = 1;
  int groups = 1;
  bool pipelined = true;
  int ii = 1;
  int states = 1;             // of its longest stretch of straight code
  bool in_pipeline = false;   // that of the loop around it
  bool flattened = false;     // and it has several groups
  bool by_hand = false;       // the tool would not flatten the two, so they are printed as one loop
  bool repeats = false;       // it stands in a loop
  bool updates_port = false;  // its lanes must take turns
  int segments = 0;
  TaskId task = kControl;
  Position position;
};

// A Transfer of the Hardware, with the code that it takes over.
struct Movement {
  struct Access {
    ValueId value = kNone;
    Terms guards;
  };
  Burst burst;  // of an FCUDA copy, only its one access
  // In the order of the code, so the first has the fewest guards. Both are empty if the code never runs.
  std::vector<Access> off_chip;
  std::vector<Access> on_chip;  // to the kernel's own array
};

struct Item {
  enum class Kind : std::uint8_t {
    Value,     // `index` is a uniform value; a load is made only if the `guards` hold
    Threads,   // thread loop `index`
    Segment,   // `index`
    Transfer,  // `index`
    If,        // runs its body unless it is sure that no thread passes `test`
    Loop,      // the Kernel's loop `index`
    Break,     // if no thread passes `test`: runs its body, makes its `assignments` and leaves the loop
  };
  Kind kind = Kind::Value;
  int index = kNone;
  Term test;
  Terms guards;
  std::vector<Assignment> assignments;
  std::vector<Item> body;
};
using Items = std::vector<Item>;

struct LoopStyle {
  int unroll = 1;  // that is left to the tool: a factor or Loop::kFully
  bool pipelined = false;
  int ii = 1;
  bool flattened = false;
  bool unasked = false;  // the tool pipelines it by itself, which gives another schedule than a pragma
  ValueId mask = kNone;  // of the threads that are still in it
  const Node* node = nullptr;
};

struct Plan {
  // Where a value is computed.
  enum class Place : std::uint8_t {
    Nowhere,     // in code that never runs
    Leaf,        // it is given
    Recomputed,  // wherever it is used
    Control,     // it is uniform
    Segment,     // in the thread code of one
    Variable,    // each thread's, of a loop of the control code
  };
  struct Value {
    Op op;
    Shape shape;
    Interval range;
    Place place = Place::Nowhere;
    int segment = kNone;
    int depth = 0;  // of a Variable: the guards around its loop
  };

  const Kernel& kernel;
  const Hardware& hardware;
  Dim3 block{1, 1, 1};
  std::vector<Value> values;  // the Kernel's, and after them masks and conditions
  Items items;
  std::vector<Segment> segments;
  std::vector<ThreadLoop> thread_loops;
  std::vector<Movement> movements;  // by transfer
  std::map<ValueId, int> moved;     // the transfer that takes an operation over
  std::vector<LoopStyle> loops;

  [[nodiscard]] const Op& op(ValueId value) const { return values[value].op; }
  [[nodiscard]] bool uniform(ValueId value) const { return values[value].shape.uniform(); }
  [[nodiscard]] std::optional<std::int64_t> constant(ValueId value) const;
  [[nodiscard]] bool never_runs(const Node& node) const {
    return node.kind == Node::Kind::If && constant(node.value) == 0;
  }
  // The buffer that the thread loop accesses in place of global memory, if there is one.
  [[nodiscard]] MemoryId staging_of(ValueId access) const;
  // What an exit gives to those of its loop's results that are uniform, or to the others.
  [[nodiscard]] std::vector<Assignment> results_of(int loop, const Node& exit, bool uniform_ones) const;

  // Visits the nodes that may run, with all below them but the bodies of loops if `into_loops` is false.
  template <typename Visit>
  void walk(std::span<const Node> nodes, bool into_loops, const Visit& visit) const {
    for (const Node& node : nodes) {
      if (never_runs(node)) continue;
      visit(node);
      if (into_loops || node.kind != Node::Kind::Loop) walk(node.body, into_loops, visit);
    }
  }
};

Plan plan_threads(const Outline& outline, const Hardware& hardware, const Dim3& block);
// The tool keeps no order among the trips of a pipeline on a port whose bursts the code requests itself. This takes the
// pipeline from each loop that needs such an order, and warns of that.
void order_port_updates(Plan& plan, Warnings& warnings);
// Of a single work-item, whose Hardware is from build_hls().
Plan plan_sequence(const Kernel& kernel, const Hardware& hardware);

}  // namespace fsim::translation
