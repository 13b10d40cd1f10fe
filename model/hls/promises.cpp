#include "model/hls/promises.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/hls/modules.h"
#include "model/text.h"

namespace fsim {
namespace {

// The trips of a loop that is unrolled are no trips in hardware.
void check_waiver(const Hardware& hardware, const Kernel& kernel, const Profile::Breach& breach, Warnings& warnings) {
  constexpr std::array kHazards{"read after it is written", "written after it is read", "written twice"};
  const bool matters = std::ranges::any_of(hardware.program.loops, [&](const Program::Loop& loop) {
    return loop.origin == breach.loop && (loop.pipelined || breach.waiver.loop == breach.loop);
  });
  const auto is_ram = [&](const Memory& memory) { return memory.array == breach.array && !memory.is_registers(); };
  // A private array that each trip fills anew has a copy for each trip in flight.
  const bool renamed = kernel.arrays[breach.array].space == Space::Private && breach.hazard != Hazard::Raw;
  if (!matters || (breach.waiver.is_ivdep && (renamed || std::ranges::none_of(hardware.memories, is_ram)))) return;
  warnings.add(
      "false-dependence", kernel.locate(breach.waiver.position),
      fmt::format("this waives a dependence that the run has: in loop '{}', {} is {}, {}; the hardware may "
                  "give wrong results",
                  kernel.loop_name(kernel.loops[breach.loop]), kernel.arrays[breach.array].name_at(breach.offset),
                  kHazards.at(static_cast<std::size_t>(breach.hazard)),
                  breach.distance == 0 ? "in one trip" : counted(breach.distance, "trip") + " apart"));
}

void check_trips(const Kernel& kernel, const Program::Loop& loop, const Series& entries, Warnings& warnings) {
  const Loop& source = kernel.loops[loop.origin];
  const auto trips_of = [&](std::int64_t entry) { return (entry / Profile::kMostExits) + (loop.tests_first ? 0 : 1); };
  if (entries.size() > 0 && loop.stated && trips_of(entries.largest()) > *loop.stated) {
    warnings.add("trip-count", kernel.locate(source.position),
                 fmt::format("loop '{}' runs {} times, but its loop_tripcount allows {}", kernel.loop_name(source),
                             trips_of(entries.largest()), *loop.stated));
  }
  for (Series::Cursor entry(entries); loop.skips_exit_check && !entry.done();) {
    const std::int64_t trips = trips_of(entry.next());
    if (trips % loop.factor == 0) continue;
    warnings.add("trip-count", kernel.locate(source.position),
                 fmt::format("loop '{}' runs {} times, but skip_exit_check needs a multiple of {}",
                             kernel.loop_name(source), trips, loop.factor));
    break;
  }
}

void check_pair(const Hardware& hardware, const Kernel& kernel, const std::vector<Footprint>& footprints, int first,
                int second, Warnings& warnings) {
  for (const auto& [id, earlier] : footprints[first].memories) {
    const auto later = footprints[second].memories.find(id);
    if (later == footprints[second].memories.end()) continue;
    const Memory& memory = hardware.memories[id];
    const std::string both = hardware.tasks[hardware.program.modules[first].task].name + " and " +
                             hardware.tasks[hardware.program.modules[second].task].name;
    if (memory.kind == Memory::Kind::Global && earlier.writes && later->second.reads) {
      warnings.add("dataflow-rule", kernel.locate(memory.position),
                   fmt::format("{} run side by side, but one reads '{}', which the other writes off chip; the hardware "
                               "may give other results",
                               both, memory.name));
    }
    const bool alike = (earlier.reads && later->second.reads) || (earlier.writes && later->second.writes);
    if (memory.kind == Memory::Kind::Stream && alike && earlier.banks.size() == 1 &&
        earlier.banks == later->second.banks) {
      warnings.add(
          "dataflow-rule", kernel.locate(memory.position),
          fmt::format("{} use the same end of the stream '{}', which the tool does not allow", both, memory.name));
    }
  }
}

}  // namespace

void check_promises(const Hardware& hardware, const Kernel& kernel, const Profile& profile, Warnings& warnings) {
  for (const Profile::Breach& breach : profile.breaches) check_waiver(hardware, kernel, breach, warnings);
  for (const Memory& memory : hardware.memories) {
    const auto jump = profile.jumps.find(memory.array);
    if (memory.kind != Memory::Kind::Stream || memory.layout.banks() > 1 || jump == profile.jumps.end()) continue;
    warnings.add("dataflow-rule", kernel.locate(jump->second),
                 fmt::format("'{}' is a FIFO, but this does not use it in order; the hardware would give other results",
                             memory.name));
  }
  for (const Program::Module& module : hardware.program.modules) {
    walk_controls(module.body, [&](const Control& control) {
      if (control.kind != Control::Kind::Loop) return;
      if (const auto& entries = profile.sequences[control.site])
        check_trips(kernel, hardware.program.loops[control.index], *entries, warnings);
    });
  }
}

void check_dataflow(const Hardware& hardware, const Kernel& kernel, Warnings& warnings) {
  if (hardware.program.regions.empty()) return;
  const std::vector<Footprint> footprints = find_footprints(hardware);
  for (const Program::Region& region : hardware.program.regions) {
    for (auto second = region.processes.begin(); second != region.processes.end(); ++second) {
      for (auto first = region.processes.begin(); first != second; ++first)
        check_pair(hardware, kernel, footprints, *first, *second, warnings);
    }
  }
  for (const Operation& operation : hardware.operations) {
    if (!operation.live || operation.code != Opcode::Level || hardware.memories[operation.memory].external ||
        hardware.bodies[operation.body].task == kControl)
      continue;
    warnings.add(
        "dataflow-rule", kernel.locate(operation.position),
        fmt::format("this asks how full '{}' is, which in hardware depends on timing; fsim, like C simulation, "
                    "answers as if earlier processes had ended",
                    hardware.memories[operation.memory].name));
  }
}

}  // namespace fsim
