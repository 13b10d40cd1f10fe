// The tracks of one kernel's hardware.
#pragma once

#include <array>
#include <vector>

#include "model/hardware.h"
#include "model/target.h"
#include "sim/picoseconds.h"
#include "sim/trace/logbook.h"

namespace fsim {

class Rig {
 public:
  // Of a core, or of one of its block slots.
  struct Unit {
    TrackId group = kNone;
    TrackId arrays = kNone;
    std::vector<TrackId> tasks;                 // by task
    std::vector<std::array<TrackId, 2>> ports;  // reading, then writing; the slots of a core share them
  };

  // Its tracks lie under `parent`.
  Rig(Logbook& into, TrackId parent, const Kernel& of_kernel, const Hardware& built, const Target& built_for);

  [[nodiscard]] trace::Place place(const Position& position) const { return logbook.place(kernel.locate(position)); }
  // Of an array that has banks of RAM; made when first asked for.
  trace::Array& array(MemoryId memory);
  [[nodiscard]] bool has_banks(MemoryId memory) const;
  // By bank.
  const std::vector<TrackId>& banks(int unit, MemoryId memory, int half);

  Logbook& logbook;
  const Kernel& kernel;
  const Hardware& hardware;
  const Target& target;
  Picoseconds clock;
  std::vector<Unit> units;
  std::vector<std::array<TrackId, 2>> board_ports;
  std::vector<TrackId> channels;

  std::map<TrackId, int> owners;  // the unit that each of its own tracks belongs to

 private:
  void add_unit(TrackId core, int slot);

  std::vector<int> arrays_;  // by memory, into the logbook's
  std::map<std::tuple<int, MemoryId, int>, std::vector<TrackId>> banks_;
};

}  // namespace fsim
