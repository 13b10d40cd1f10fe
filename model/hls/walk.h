// Follows the Program of HLS code through its Profile: counts its cycles, and writes its timetable.
#pragma once

#include "model/hls/timetable.h"
#include "model/limits.h"
#include "model/profile.h"
#include "model/totals.h"

namespace fsim {

struct Walked {
  Timetable timetable;  // under count: report, only its length
  Totals totals;
  std::vector<std::string> assumptions;
};

// With a log, which must outlive them, the scripts get their passages.
Walked walk_program(const Kernel& kernel, const Hardware& hardware, const Profile& profile, CountMode count,
                    MemoryMode memory, const Limits& limits, PassageLog* log = nullptr);

}  // namespace fsim
