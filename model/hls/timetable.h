// The timing programs of HLS code: when, if nothing stalls, each process touches a FIFO or off-chip memory. It is all
// that the simulator needs to know of the kernel.
#pragma once

#include <map>
#include <vector>

#include "model/hardware.h"
#include "model/hls/passages.h"
#include "model/series.h"

namespace fsim {

struct Event {
  enum class Kind : std::uint8_t {
    Pop,  // `target` is a FIFO
    Push,
    Request,  // `target` is a Traffic, whose next range it asks for
    Move,     // one word
    Response,
    Fork,  // runs the scripts of fork `target` side by side, and waits for them all
  };
  Kind kind = Kind::Pop;
  int target = 0;
  int cycle = 0;
  auto operator<=>(const Event&) const = default;
};
using Events = std::vector<Event>;

struct Script {
  // The events of a pattern, counted from `start`, and again every `period`. They may reach past a later start.
  struct Stretch {
    Cycles start = 0;
    Cycles period = 0;
    std::int64_t count = 1;
    int pattern = 0;
  };
  std::vector<Stretch> stretches;  // in the order of their starts
  Cycles length = 0;
  TaskId task = kControl;
  Cycles forked = 0;  // that its dataflow regions would add to that, going by their schedules
  Passages passages;  // for a trace

  void add(Cycles start, int pattern);
  void append(const Script& other, Cycles start);
};

struct Timetable {
  // A stream; or the tokens that say which halves of a ping-pong buffer are full, or free.
  struct Fifo {
    std::string name;
    std::int64_t depth = 1;
    std::int64_t filled = 0;  // at the start
    Position position;
    bool of_tokens = false;
  };
  // What one operation asks of off-chip memory.
  struct Traffic {
    MemoryId memory = kNone;
    bool writes = false;
    int word_bytes = 0;  // of a Move
    Series offsets;
    Series lengths;
  };
  struct Fork {
    std::vector<Script> scripts;
    Cycles scheduled = 0;  // that its own script allows for it
  };

  Script top;
  std::vector<Events> patterns;
  std::vector<Fifo> fifos;
  std::vector<Traffic> traffic;
  std::vector<Fork> forks;
};

}  // namespace fsim
