// Hardware: the tasks, datapaths, memories and ports of one core at one design point.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/design.h"
#include "model/hls/program.h"
#include "model/kernel.h"
#include "model/layout.h"
#include "model/linear.h"
#include "model/operators.h"
#include "model/schedule.h"

namespace fsim {

enum class TaskKind : std::uint8_t { Fetch, Compute, Write };

struct Task {
  std::string name;
  TaskKind kind = TaskKind::Compute;
  std::int64_t dsp = 0;  // in its pool
};

// The state machine that starts the other tasks, with the scalar code between them.
constexpr TaskId kControl = 0;

struct Memory {
  enum class Kind : std::uint8_t {
    Global,
    Shared,
    Constant,
    Private,   // an array of each thread
    Staging,   // holds a burst for a kernel that has no array for it
    Variable,  // a value of each thread that outlives a thread loop
    Stream,    // each bank is a FIFO
  };
  enum class Fabric : std::uint8_t { Auto, Bram, Lutram, Uram };
  std::string name;
  Kind kind = Kind::Global;
  std::int64_t word_bytes = 4;
  std::vector<std::int64_t> dims{1};
  std::int64_t copies = 1;  // Private and Variable: one for each lane, or for each thread
  Layout layout;
  Storage storage = Storage::Ram2P;
  bool arbitrated = false;
  bool widened = false;  // the source set the width of its words
  bool doubled = false;
  bool used = false;
  bool between_tasks = false;   // more than one task uses it
  int port = kNone;             // Global
  std::int64_t lane_slice = 0;  // if FCUDA splits it: the words from one index of the split dimension to the next
  std::int64_t lane_extent = 0;
  Position position;
  Resources area;

  // Of HLS code.
  ArrayId array = kNone;
  int word_bits = 0;  // 0: all of its bytes
  Fabric fabric = Fabric::Auto;
  int read_latency = 1;
  int read_ports = 0;   // of a replicated bank; 0: as many as it needs
  int write_ports = 1;  // likewise
  std::int64_t fifo_depth = 0;
  std::vector<std::int64_t> stretches;  // if it is built as a shift register: the runs of words between its taps
  int turns = 2;                        // the copies that it has if it is doubled
  bool external = false;                // it lies outside, behind an interface
  bool reshaped = false;                // its banks stand side by side in the words of one RAM
  bool directed = false;                // the user chose its storage
  bool partitioned = false;             // by the user

  [[nodiscard]] int bits() const { return word_bits > 0 ? word_bits : static_cast<int>(word_bytes) * 8; }
  [[nodiscard]] std::int64_t words() const;
  [[nodiscard]] std::int64_t depth() const {
    return ceil_div(layout.words_per_bank(words()) * copies, layout.lane_banks);
  }
  // An access may have to wait.
  [[nodiscard]] bool blocks() const { return kind == Kind::Global || kind == Kind::Stream; }
  [[nodiscard]] bool is_registers() const { return !blocks() && depth() == 1; }
  // Of one bank. Registers and replicated memories can serve any number of reads.
  [[nodiscard]] Problem::Pool ports() const;
};

struct Port {
  static constexpr int kWidestBytes = 128;
  std::string name;
  std::vector<std::string> buffers;
  int bytes = 4;                     // in a beat
  std::array<int, 2> burst{16, 16};  // reading, then writing
  std::array<int, 2> outstanding{16, 16};
  Cycles latency = 0;        // that the schedule allows for, beyond the adapter's own
  int widest_bytes = 0;      // to which the tool may widen it
  bool whole_beats = false;  // it serves a Transfer, so every access moves the beats that it touches

  // If it is the way from load-store units to their buffer.
  int gathered_requests = 0;    // the most in a burst
  std::vector<int> unit_bytes;  // by unit: of a request

  [[nodiscard]] bool has_units() const { return gathered_requests > 0; }
};

// One lane's copy of an Op, or the copy that lanes share.
struct Operation {
  Opcode code = Opcode::Parameter;  // a Parameter is any value that is ready in a register
  Type type;
  // A Load has its offset; a Store its offset, value and guard; a Carried its first and next values. A Variable's
  // accesses have the offset 0.
  std::vector<OperationId> operands;
  std::int64_t literal = 0;
  std::string name;
  MemoryId memory = kNone;
  int lane = kNone;  // of an access; kNone if it serves them all
  bool atomic = false;
  Position position;

  BodyId body = kNone;  // none if it takes no hardware
  int scope = 0;
  Linear form;
  Interval range;
  bool live = false;  // at first: it has an effect, so it and all that it uses must stay
  int bits = 0;       // that matter

  Operator unit;
  int start = 0;
  std::vector<int> banks;  // that an on-chip access may reach
  bool rides = false;      // it shares the port of an access to the same word
  bool waits = false;      // it is late for want of a port
  int request_bytes = 0;   // through a load-store unit; 0 if it is part of the request of another access

  // Of HLS code.
  OperationId guard = kNone;      // the condition under which it has its effect
  OperationId condition = kNone;  // under which it is wanted; a RAM is read without waiting for that
  OperationId burst = kNone;      // the Request that an off-chip access belongs to
  int call = 0;                   // of the Kernel, in which it stands
  int choice = kNone;             // of Program::choices

  int most_bits = 0;        // above which it is known to be zero; 0: no bound
  bool wired = false;       // logic in which one operand of each bit is a constant
  bool alternates = false;  // it takes the port of an access that never happens in the same trip
  bool counts = false;      // a Carried that steps by the same amount in every trip

  bool fused = false;  // a Mul and the addition that takes its result, in one DSP; or two additions in one adder

  // That hold every value that it can have.
  [[nodiscard]] int value_bits() const {
    const int most = most_bits > 0 ? most_bits : type.bits;
    return type.is_float || type.bits > 64 ? most : std::min(most, range.bits());
  }
  [[nodiscard]] bool writes() const {
    return code == Opcode::Store || code == Opcode::Push ||
           (code >= Opcode::Request && code <= Opcode::Response && literal == 1);
  }
};

struct Limit {
  enum class Kind : std::uint8_t { None, Recurrence, Ports, Bus, Requested };
  Kind kind = Kind::None;
  std::string text;
};

// What a task must own before it starts.
struct BufferUse {
  MemoryId memory = kNone;
  bool writes = false;
  bool refills = false;  // it needs nothing that is there, so it can take the other half of a doubled buffer
};

// Straight-line code with one schedule.
struct Body {
  TaskId task = kControl;
  Position position;
  int scope = 0;
  int lanes = 1;
  int copies = 1;        // FCUDA repeats a branch for each lane; only the first copy is built
  int least_cycles = 0;  // the first body of a loop takes a state even if it is empty
  bool pipelined = false;
  Setting<int> wanted_ii;
  // A pipeline of a loop of the kernel: the iterations from one trip of a thread to its next, and that loop's counter.
  int trip_distance = 0;
  int trip_symbol = kNone;
  int group_symbol = kNone;             // of a thread loop: it counts the groups of lanes
  std::vector<OperationId> exits;       // conditions that the next trip waits for
  std::vector<OperationId> operations;  // each after those that it needs

  // Of HLS code, whose dependences are given, not worked out from lanes.
  struct Order {
    OperationId from = kNone;
    OperationId to = kNone;
    std::optional<int> gap;  // as in Problem::Dependence
    int distance = 0;
  };
  std::vector<Order> orders;
  int module = 0;

  int length = 1;
  int ii = 1;
  int unhindered = 1;  // what cycles() would be with unlimited ports
  Limit limit;
  std::int64_t dsp = 0;  // the DSP slots that one run fills
  std::vector<BufferUse> uses;

  [[nodiscard]] int least_ii() const { return wanted_ii.value_or(1); }
  [[nodiscard]] int cycles() const { return pipelined ? ii : length; }
};

// Which threads run side by side.
struct LaneMap {
  int lanes = 1;
  int groups = 1;
  std::vector<int> group;  // by thread
  std::vector<int> lane;
};

// A copy between a global buffer and a memory, in bursts.
struct Transfer {
  MemoryId buffer = kNone;
  MemoryId memory = kNone;  // none if it writes values that it computes itself
  bool writes = false;
  BodyId body = kNone;            // its on-chip side
  std::int64_t thread_bytes = 0;  // that each active thread, or each element of an FCUDA burst, stands for
  std::int64_t line = 1;          // the threads after which its lanes begin anew: a row, or the block
  int bounds = 0;                 // the comparisons in its guards from which it works out which threads to move
  bool fills = false;             // threads that fail its guard store a constant
  bool row_by_row = false;        // each row pays the request's latency
  int chain = 0;                  // the transfers of a stage that have the same one run in turn
};

// The code between two cuts: its fetches, its thread loop and its writes.
struct Stage {
  int lane_map = 0;
  bool thread_major = false;  // each group of lanes runs to its end before the next starts
  bool idle = false;          // its thread loop has nothing to do, and is not built
  bool reaches_off_chip = false;
  std::vector<BodyId> bodies;  // of the thread loop
  std::vector<int> transfers;
};

// A row of the report's table of loops.
struct LoopRow {
  std::string label;
  Position position;
  TaskId task = kControl;
  BodyId body = kNone;  // that runs once in each trip
  bool innermost = true;
};

// The plan has the Kernel's branches and accesses in their order, so that it can follow a block's record, and between
// them the hardware that runs.
struct Step {
  enum class Kind : std::uint8_t {
    Branch,  // `site`
    Loop,
    Exit,     // `site`
    Access,   // `site`, with `operations` by lane; `index` is its transfer, if any
    Pass,     // runs body `index`
    Fill,     // fills and drains the pipeline of body `index`
    Test,     // the cycle in which a loop of task `index` finds that it has ended
    Measure,  // adds to loop row `index`
    Stage,    // `index`
    Task,     // one call of FCUDA task `index`
  };
  // How often a Pass, Fill, Test or Measure counts each time that the block reaches it.
  enum class Count : std::uint8_t { Times, ActiveGroups, ActiveThreads };

  Kind kind = Kind::Pass;
  int index = kNone;
  Count count = Count::Times;
  std::int64_t times = 1;
  SiteId site = kNone;
  MemoryId memory = kNone;
  bool is_copy = false;
  Position position;
  std::vector<OperationId> operations;
  std::vector<Step> body;

  // Of an Access. In a branch that FCUDA copies for each lane, the first lane's stands for all.
  [[nodiscard]] OperationId operation_of(int lane) const {
    return operations.empty() ? kNone : operations[lane < count_of(operations) ? lane : 0];
  }
};
using Steps = std::vector<Step>;

struct Hardware {
  int cores = 1;
  int slots = 1;  // blocks that a core runs in lockstep, on the same ports
  bool fcuda = false;
  bool ping_pong = false;
  bool overlaps_blocks = false;  // a block enters a pipeline while the one before it is still there
  std::set<TaskId> overlapped;   // with ping-pong: the tasks that may run beside others
  TaskId stream_task = kNone;

  std::vector<Task> tasks;
  std::vector<Memory> memories;
  std::vector<Port> ports;
  std::vector<Operation> operations;
  SymbolTable symbols;
  std::vector<Body> bodies;
  std::vector<LaneMap> lane_maps;
  std::vector<Transfer> transfers;
  std::vector<Stage> stages;
  std::vector<LoopRow> loops;
  Steps plan;
  Program program;  // HLS code has this in place of the plan, its stages and its transfers

  Resources resources;  // of all cores
  Resources unreported;
  std::vector<std::string> assumptions;

  [[nodiscard]] bool is_hls() const { return !program.modules.empty(); }
  // The stem, with a number after it if a memory has that name.
  [[nodiscard]] std::string unused_name(const std::string& stem) const;
  // Whether the memory is off chip, behind load-store units.
  [[nodiscard]] bool has_units(MemoryId memory) const {
    return memory != kNone && memories[memory].port != kNone && ports[memories[memory].port].has_units();
  }
  [[nodiscard]] const Linear& offset_of(const Operation& access) const { return operations[access.operands[0]].form; }
};

}  // namespace fsim
