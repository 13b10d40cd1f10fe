#include "sim/trace/memory_probe.h"

#include <algorithm>
#include <systemc>

#include "sim/off_chip.h"

namespace fsim {
namespace {

using trace::Event;
using trace::Kind;

// Of the first access in the task that reads or writes the buffer.
Position position_of(const Hardware& hardware, TaskId task, MemoryId buffer, bool writes) {
  for (const Transfer& transfer : hardware.transfers) {
    const Body& body = hardware.bodies[transfer.body];
    if (transfer.buffer == buffer && transfer.writes == writes && body.task == task) return body.position;
  }
  for (const Operation& access : hardware.operations) {
    if (access.memory == buffer && access.writes() == writes && access.body != kNone && access.live &&
        hardware.bodies[access.body].task == task)
      return access.position;
  }
  return hardware.memories[buffer].position;
}

}  // namespace

void MemoryProbe::Wait::add(Picoseconds waited, TrackId at) {
  constexpr double kWeight = 1.0 / 16;
  time += kWeight * (static_cast<double>(waited) - time);
  track = at;
}

MemoryProbe::MemoryProbe(Rig& rig, Timeline& timeline)
    : rig_(rig),
      timeline_(timeline),
      ways_(2 * rig.hardware.ports.size() * rig.hardware.cores),
      undrawn_data_(rig.channels.size()) {
  const std::vector<std::uint64_t> addresses = place_buffers(rig.hardware, rig.target);
  for (MemoryId memory = 0; memory < count_of(addresses); ++memory) {
    if (rig.hardware.memories[memory].port != kNone) buffers_[addresses[memory]] = memory;
  }
}

MemoryProbe::Sender& MemoryProbe::sender() { return senders_[sc_core::sc_get_current_process_b()]; }

void MemoryProbe::begin(TaskId task, std::int64_t block) { sender() = {task, block}; }

MemoryId MemoryProbe::buffer_of(const Burst& burst) const {
  return std::prev(buffers_.upper_bound(burst.address))->second;
}

const MemoryProbe::Words& MemoryProbe::words(MemoryId buffer, bool writes) {
  const TaskId task = sender().task;
  const auto [entry, fresh] = words_.try_emplace({task, buffer, writes});
  if (!fresh) return entry->second;
  Logbook& logbook = rig_.logbook;
  const std::string& name = rig_.hardware.memories[buffer].name;
  const trace::Place place = rig_.place(position_of(rig_.hardware, task, buffer, writes));
  return entry->second = {logbook.label((writes ? "write " : "read ") + name, place),
                          logbook.label((writes ? "waits to write " : "waits to read ") + name, place),
                          logbook.label("row, refresh or turnaround for " + name, place)};
}

Event MemoryProbe::moving(const Burst& burst) {
  return {.block = sender().block,
          .amount = burst.bytes,
          .label = words(buffer_of(burst), burst.writes).moving,
          .kind = burst.writes ? Kind::Write : Kind::Fetch};
}

void MemoryProbe::at_port(const Burst& burst, DataWindow data, Picoseconds waited) {
  const int ports = count_of(rig_.hardware.ports);
  const Rig::Unit& unit = rig_.units[static_cast<std::size_t>(burst.master / ports) * rig_.hardware.slots];
  const TrackId track = unit.ports[burst.master % ports].at(burst.writes ? 1 : 0);
  timeline_.occupy(track, data, rig_.clock, moving(burst));
  ways_[way_of(burst)].port.add(waited, track);
  sender().used[way_of(burst)] = buffer_of(burst);
}

void MemoryProbe::at_board_port(const Burst& burst, std::int64_t port, DataWindow data, Picoseconds waited) {
  const TrackId track = rig_.board_ports[port].at(burst.writes ? 1 : 0);
  timeline_.occupy(track, data, rig_.clock, moving(burst));
  ways_[way_of(burst)].board_port.add(waited, track);
}

// A burst that the controller moves forward has its data within time that an earlier one has been charged with. So each
// is drawn as the time that it adds to the channel's, and data that finds no room there takes it from later bursts.
void MemoryProbe::at_dram(const Burst& burst, Picoseconds arrival, Picoseconds busy) {
  const std::size_t channel = burst.address >> kChannelShift;
  const TrackId track = rig_.channels[channel];
  Picoseconds& undrawn = undrawn_data_[channel] += burst.data.last - burst.data.first;
  const Picoseconds drawn = std::min(undrawn, busy);
  undrawn -= drawn;
  const Picoseconds end = burst.data.last;
  const Event data = moving(burst);
  timeline_.occupy(track, {end - busy, end - drawn}, rig_.clock,
                   {.block = data.block, .label = words(buffer_of(burst), burst.writes).preparing, .kind = Kind::Dram});
  timeline_.occupy(track, {end - drawn, end}, rig_.clock, data);
  ways_[way_of(burst)].dram.add(burst.data.first - arrival, track);
}

// Unless bursts queue at a port for longer than at DRAM, the round trip to memory is what takes the time.
Event MemoryProbe::stall_at(int way, MemoryId buffer) {
  const auto& [port, board_port, dram] = ways_[way];
  const Wait& slower = port.time > board_port.time ? port : board_port;
  const bool at_port = slower.time > dram.time;
  return {.block = sender().block,
          .label = words(buffer, way % 2 == 1).waiting,
          .blame = at_port ? slower.track : dram.track,
          .kind = at_port ? Kind::Port : Kind::Dram};
}

Event MemoryProbe::stall(MemoryId buffer, bool writes) {
  return stall_at((2 * rig_.hardware.memories[buffer].port) + (writes ? 1 : 0), buffer);
}

Event MemoryProbe::stall() {
  const Sender& own = sender();
  if (own.used.empty())
    return {.block = own.block, .label = rig_.logbook.label("waits for a port"), .kind = Kind::Port};
  const auto [way, buffer] =
      *std::ranges::max_element(own.used, {}, [&](const auto& use) { return ways_[use.first].all(); });
  return stall_at(way, buffer);
}

}  // namespace fsim
