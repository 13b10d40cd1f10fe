// The state machines of HLS code: modules, each a tree of loops and branches over Bodies. The tree also has the
// Kernel's sites in their order, as cues, so that it can follow a Profile.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/kernel.h"

namespace fsim {

using OperationId = int;
using BodyId = int;
using MemoryId = int;  // for CUDA, the first memories are the kernel's arrays, under their ArrayIds
using TaskId = int;

// A list of Controls begins and ends with a Run, and has one between any two others. A Run whose body has no
// `least_cycles` begins in the last state of what ran before it.
struct Control {
  enum class Kind : std::uint8_t {
    Run,     // body `index`; its children are cues
    Branch,  // states that run only if `site` is taken
    Loop,    // `index`
    // Cues.
    Guard,  // cues that count only if `site` is taken
    Event,  // `operation` takes place; it reads an address from `site`, if that is recorded
    Skip,   // passes over an entry of `site`, which needs no hardware here
    Exit,   // exit `index` of the loop with this `site`
    Begin,  // reads the entry of a loop that is unrolled fully
    Leave,  // an Exit from such a loop
  };
  Kind kind = Kind::Run;
  int index = kNone;
  SiteId site = kNone;
  OperationId operation = kNone;  // or the condition
  int copy = 0;                   // of the unrolled body, for an Exit or a Leave
  bool otherwise = false;         // as in Node
  bool until_left = false;        // a Branch or a Guard that is taken until the unrolled loop `site` is left
  bool peeks = false;             // an Event that was moved before a loop, and leaves its entries to a Skip
  int cycles = 0;  // of its body, that an Exit takes; until that is scheduled, the first operation after it
  std::vector<Control> body;
};
using Controls = std::vector<Control>;

struct Program {
  struct Loop {
    int origin = kNone;  // the Kernel's
    int factor = 1;      // copies of the body
    int depth = 0;       // the scope of its body
    int symbol = kNone;  // counts its trips
    int test = 0;        // the number of the exit that counts
    bool tests_first = true;
    bool is_countable = false;           // the trips are known when it starts
    std::optional<std::int64_t> passes;  // of the test, if that is a constant
    std::optional<std::int64_t> stated;  // the most trips, by loop_tripcount
    int bound_scope = 0;                 // the deepest that the count depends on
    std::vector<OperationId> exits;
    std::vector<OperationId> carried;
    std::vector<OperationId> results;
    bool pipelined = false;
    bool unasked = false;
    bool may_flatten = true;
    bool dataflow = false;
    bool overlaps = false;  // it has loops inside it, and a trip begins while the one before it drains
    bool skips_exit_check = false;

    // Of the outermost loop of a pipeline: the loops that were flattened into it, from itself inward.
    std::vector<int> nest;
    BodyId pipeline = kNone;
    int row = kNone;

    [[nodiscard]] std::optional<std::int64_t> trips() const {
      return passes ? std::optional(ceil_div(*passes + (tests_first ? 0 : 1), factor)) : std::nullopt;
    }
  };

  struct Module {
    enum class Kind : std::uint8_t { Function, Pipeline, Process };
    std::string name;
    Kind kind = Kind::Function;
    int parent = kNone;
    OperationId invoke = kNone;
    TaskId task = 0;
    Controls body;
    bool is_copy = false;  // another call of a function, which runs on the same hardware
  };

  // What one process of a dataflow region leaves for a later one.
  struct Channel {
    int from = kNone;  // modules
    int to = kNone;
    MemoryId memory = kNone;  // none for a scalar
    bool streams = false;
  };
  struct Region {
    BodyId body = kNone;
    std::vector<int> processes;
    std::vector<Channel> channels;
  };

  // What bind_op and allocation ask of an operation.
  struct Choice {
    std::string implementation;
    std::optional<int> latency;
    int limit = 0;  // on the units for the operations with the same `allocation`
    int allocation = kNone;
  };

  std::vector<Module> modules;  // the first is the top function
  std::vector<Loop> loops;
  std::vector<Region> regions;
  std::vector<Choice> choices;
  int control_words = kNone;  // of arguments in the AXI-Lite block, if there is one

  [[nodiscard]] const Region* region_of(BodyId body) const;
};

// Visits the controls and all below them, in program order, but not the modules that they invoke.
template <typename List, typename Visit>
void walk_controls(List& controls, const Visit& visit) {
  for (auto& control : controls) {
    visit(control);
    walk_controls(control.body, visit);
  }
}

}  // namespace fsim
