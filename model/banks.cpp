#include "model/banks.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace fsim {

std::vector<int> banks_reached(const Hardware& hardware, const Operation& access) {
  const Memory& memory = hardware.memories[access.memory];
  const Layout& layout = memory.layout;
  const int lanes = hardware.bodies[access.body].lanes;
  const int first = access.lane == kNone ? 0 : access.lane * layout.lane_banks / lanes;
  const int end =
      access.lane == kNone ? layout.lane_banks : std::max(first + 1, (access.lane + 1) * layout.lane_banks / lanes);
  std::vector<int> banks;
  for (const int by_address : layout.reach(hardware.offset_of(access), memory.word_bytes, hardware.symbols)) {
    for (int by_lane = first; by_lane < end; ++by_lane) banks.push_back((by_address * layout.lane_banks) + by_lane);
  }
  return banks;
}

void share_ports(Hardware& hardware) {
  for (const Body& body : hardware.bodies) {
    std::set<std::tuple<MemoryId, Opcode, int, Linear>> words;
    for (const OperationId id : body.operations) {
      Operation& access = hardware.operations[id];
      if (access.memory == kNone) continue;
      const Memory& memory = hardware.memories[access.memory];
      Linear word = hardware.offset_of(access);
      const bool is_field = memory.kind != Memory::Kind::Global && access.type.bytes() < memory.word_bytes &&
                            word.common_factor(memory.word_bytes) == memory.word_bytes;
      if (!is_field) continue;
      word.constant = floor_div(word.constant, memory.word_bytes);
      access.rides =
          !words.emplace(access.memory, access.code, memory.widened ? kNone : access.lane, std::move(word)).second;
    }
  }
}

bool has_scheduled_ports(const Hardware& hardware, const Memory& memory) {
  return !memory.arbitrated && !memory.is_registers() && (memory.kind != Memory::Kind::Variable || hardware.fcuda);
}

BankLoad bank_load(const Hardware& hardware, const std::vector<OperationId>& accesses) {
  const Problem::Pool ports = hardware.memories[hardware.operations[accesses.front()].memory].ports();
  std::map<int, std::pair<int, int>> uses;
  BankLoad load;
  for (const OperationId id : accesses) {
    const Operation& access = hardware.operations[id];
    for (const int bank : banks_reached(hardware, access)) {
      auto& [reads, writes] = uses[bank];
      ++(access.writes() ? writes : reads);
      load = {std::max(load.cycles, ports.cycles_for(reads, writes)), load.ports + 1};
    }
  }
  return load;
}

std::map<MemoryId, std::vector<OperationId>> accesses_by_memory(const Hardware& hardware, const Body& body) {
  std::map<MemoryId, std::vector<OperationId>> accesses;
  for (const OperationId id : body.operations) {
    const Operation& operation = hardware.operations[id];
    if (operation.memory != kNone && !operation.rides) accesses[operation.memory].push_back(id);
  }
  return accesses;
}

}  // namespace fsim
