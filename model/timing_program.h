// The timing program of a block: the calls of its tasks, each with its scheduled time and its off-chip traffic.
// It is all that the simulator needs to know of a kernel.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/work.h"

namespace fsim {

// Consecutive bytes: a row of a transfer, or the word that one lane wants.
struct Piece {
  std::int64_t offset = 0;
  int bytes = 0;
  int group = 0;  // of lanes, which asks for it
};

struct Pieces {
  std::vector<Piece> all;  // in the order of their groups
  std::int64_t bytes = 0;  // that are wanted; a load-store unit also moves what lies between them
  std::int64_t trips = 0;  // in which the lanes of a transfer move them
};

// A piece begins `base + offset` bytes after the block's origin for `site`.
struct Traffic {
  MemoryId buffer = kNone;
  SiteId site = kNone;
  bool writes = false;
  std::int64_t base = 0;
  std::shared_ptr<const Pieces> pieces;
  Cycles latency = 0;  // that the schedule allows for a request
};

// Accesses that go out on their own, from a body that each active group of lanes runs once.
struct Phase {
  struct Access {
    Traffic traffic;
    Cycles start = 0;
    std::int64_t stride = 0;  // bytes from one repeat of its Run to the next
  };
  Cycles cycles = 0;                          // for one group
  const std::vector<bool>* active = nullptr;  // by group; null for all
  std::vector<Access> accesses;
};

// Each group in turn goes through all the phases.
struct Run {
  Cycles start = 0;  // within the call
  int groups = 1;
  std::vector<Phase> phases;
  std::int64_t repeats = 1;
  Cycles period = 0;
};

// A transfer. Its bursts are requested back to back, or with `row_by_row` each piece after the last has moved.
struct Move {
  Traffic traffic;
  Cycles cycles = 0;  // in which the on-chip side can move all of it
  int chain = 0;      // moves with the same one run in turn
  bool row_by_row = false;
  Cycles bank_stall = 0;  // at arbitrated banks, on top of `cycles`

  [[nodiscard]] Cycles scheduled() const {
    return cycles + (traffic.latency *
                     (row_by_row ? std::ssize(traffic.pieces->all) : std::min<std::int64_t>(traffic.pieces->bytes, 1)));
  }
};

struct Call {
  TaskId task = kControl;
  Cycles control = 0;     // scalar code before it
  Cycles cycles = 0;      // as scheduled
  Cycles bank_stall = 0;  // at arbitrated banks, on top of that
  double dsp_work = 0;    // DSP slots that do work
  bool follows = false;   // it needs the call before it, whatever buffers they use
  std::vector<BufferUse> uses;
  std::vector<Run> runs;
  std::vector<Move> moves;
  Cycles move_cycles = 0;  // the part of `cycles` that they take, at its end
  Cycles drain = 0;        // the depth of its pipelines, where other blocks hide that

  std::uint64_t shape = 0;     // equal for calls that differ only in where their traffic begins
  std::shared_ptr<Work> work;  // only for a trace
};

using BlockProgram = std::vector<Call>;

}  // namespace fsim
