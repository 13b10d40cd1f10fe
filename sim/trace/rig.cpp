#include "sim/trace/rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "model/text.h"

namespace fsim {
namespace {

using trace::Track;

std::array<TrackId, 2> both_ways(Logbook& logbook, TrackId parent, const std::string& name, Track::Type type,
                                 const std::string& note) {
  return {logbook.track(parent, name + " read", type, note), logbook.track(parent, name + " write", type, note)};
}

}  // namespace

Rig::Rig(Logbook& into, TrackId parent, const Kernel& of_kernel, const Hardware& built, const Target& built_for)
    : logbook(into),
      kernel(of_kernel),
      hardware(built),
      target(built_for),
      clock(from_ns(target.clock_ns)),
      arrays_(hardware.memories.size(), kNone) {
  for (int core = 0; core < hardware.cores; ++core) {
    const TrackId group = logbook.track(parent, fmt::format("core {}", core));
    for (int slot = 0; slot < hardware.slots; ++slot) add_unit(group, slot);
    const TrackId ports = logbook.track(group, "ports");
    for (const Port& port : hardware.ports) {
      const auto tracks = both_ways(logbook, ports, port.name, Track::Type::Port,
                                    fmt::format("{}; {} bits", fmt::join(port.buffers, ", "), port.bytes * 8));
      for (Unit& unit : std::span(units).last(hardware.slots)) unit.ports.push_back(tracks);
      for (const TrackId track : tracks) owners[track] = core * hardware.slots;
    }
    logbook.check();
  }
  if (target.memory != MemoryMode::Board || !target.board) return;
  const Board& board = *target.board;
  const TrackId memory = logbook.track(kNone, kMemoryGroup);
  for (int port = 0; port < board.ports; ++port) {
    board_ports.push_back(both_ways(logbook, memory, fmt::format("board port {}", port), Track::Type::BoardPort,
                                    fmt::format("{} bits", board.port_bits)));
  }
  for (int channel = 0; channel < board.channels; ++channel) {
    channels.push_back(logbook.track(memory, fmt::format("DRAM channel {}", channel), Track::Type::Channel,
                                     fmt::format("{} bits at {:g} MT/s", board.channel_bits, board.rate_mts)));
  }
}

void Rig::add_unit(TrackId core, int slot) {
  Unit& unit = units.emplace_back();
  unit.group = hardware.slots == 1 ? core : logbook.track(core, fmt::format("block slot {}", slot));
  unit.tasks.resize(hardware.tasks.size());
  std::map<std::string, int> namesakes{{"arrays", 1}, {"ports", 1}, {"FIFOs", 1}};
  // As in the report, control code comes last; but the top function of HLS code comes first.
  for (int row = 0; row < count_of(hardware.tasks); ++row) {
    const TaskId task = hardware.is_hls() ? row : (row + 1) % count_of(hardware.tasks);
    std::string name = hardware.tasks[task].name;
    if (const int number = ++namesakes[name]; number > 1) name += fmt::format(" ({})", number);
    unit.tasks[task] = logbook.track(unit.group, name, Track::Type::Task);
  }
  unit.arrays = logbook.track(unit.group, "arrays");
  for (MemoryId memory = 0; memory < count_of(hardware.memories); ++memory) {
    const Memory& built = hardware.memories[memory];
    if (!has_banks(memory)) continue;
    logbook.track(unit.arrays, built.name, Track::Type::Group,
                  counted(built.layout.banks(), "bank") + (built.doubled ? ", doubled" : ""));
  }
}

bool Rig::has_banks(MemoryId memory) const {
  const Memory& built = hardware.memories[memory];
  return built.used && !built.blocks() && !built.is_registers();
}

// The variants of a program's kernel share an array's row, and so do namesakes.
trace::Array& Rig::array(MemoryId memory) {
  const Memory& built = hardware.memories[memory];
  std::vector<trace::Array>& all = logbook.made.contents.arrays;
  int& index = arrays_[memory];
  if (index != kNone) return all[index];
  const auto is_same = [&](const trace::Array& other) {
    return other.kernel == kernel.name && other.name == built.name;
  };
  index = static_cast<int>(std::ranges::find_if(all, is_same) - all.begin());
  if (index == count_of(all))
    all.push_back({kernel.name, built.name, built.layout.text, place(built.position), built.arbitrated});
  all[index].banks.resize(std::max<std::size_t>(all[index].banks.size(), built.reshaped ? 1 : built.layout.banks()));
  return all[index];
}

const std::vector<TrackId>& Rig::banks(int unit, MemoryId memory, int half) {
  const auto [entry, fresh] = banks_.try_emplace({unit, memory, half});
  if (!fresh) return entry->second;
  const Memory& built = hardware.memories[memory];
  const TrackId group = logbook.track(units[unit].arrays, built.name);
  // The first refill turns to half 1.
  const char* pong = half == 1 ? " ping" : " pong";
  for (std::vector<TrackId>& known : array(memory).banks) {
    const std::string name =
        fmt::format("bank {}{}", entry->second.size(), built.doubled && !hardware.is_hls() ? pong : "");
    const TrackId track = entry->second.emplace_back(logbook.track(group, name, Track::Type::Bank));
    if (std::ranges::find(known, track) == known.end()) known.push_back(track);
    owners[track] = unit;
  }
  return entry->second;
}

}  // namespace fsim
