#include "model/hls/bank_use.h"

#include <algorithm>
#include <map>

#include "model/banks.h"
#include "model/hls/auto_partition.h"
#include "model/hls/conditions.h"

namespace fsim {
namespace {

using Accesses = std::vector<OperationId>;

// The address of an access within a reshaped array, or within its banks if it reads them all.
Linear within_bank(const Memory& memory, Linear offset, bool reads_all) {
  for (const Layout::Split& split : memory.layout.splits) {
    if (!memory.reshaped && (!reads_all || split.factor != split.extent)) continue;
    const std::int64_t step = split.stride * memory.word_bytes;
    const std::int64_t bank = split.bank_of_index(floor_mod(floor_div(offset.constant, step), split.extent));
    offset.constant -= bank * step * (split.cyclic ? 1 : ceil_div(split.extent, split.factor));
    if (split.factor == split.extent)
      std::erase_if(offset.terms, [&](const Linear::Term& term) {
        return term.second % step == 0 && term.second % (step * split.extent) != 0;
      });
  }
  if (offset.common_factor(memory.word_bytes) == memory.word_bytes)
    offset.constant = floor_div(offset.constant, memory.word_bytes) * memory.word_bytes;
  return offset;
}

// The fields of a word go together, and so do the arms of a branch. `others` has the accesses to the word so far.
bool rides_along(const Hardware& hardware, Conditions& conditions, Accesses& others, OperationId id) {
  const Operation& access = hardware.operations[id];
  const bool rides = std::ranges::any_of(others, [&](OperationId other) {
    const Operation& first = hardware.operations[other];
    const bool same_field = hardware.offset_of(first) == hardware.offset_of(access);
    return conditions.exclude_each_other(first, access) ||
           (!same_field && hardware.memories[access.memory].kind != Memory::Kind::Global);
  });
  if (!rides) others.push_back(id);
  return rides;
}

// A loop that runs just past the end of a row, as over a line buffer, has a guard that keeps the index in it.
void keep_in_row(Hardware& hardware, const Memory& memory, const Linear& offset) {
  const std::int64_t row = memory.dims.back();
  for (const Program::Loop& loop : hardware.program.loops) {
    const std::int64_t trips = loop.trips().value_or(0);
    if (memory.dims.size() > 1 && offset.coefficient(loop.symbol) == memory.word_bytes && trips > row &&
        trips <= row + (row / 4))
      hardware.symbols.limit(loop.symbol, row - 1);
  }
}

// Adds a conditional access to a slot of a port whose accesses all exclude it, or else to a new slot.
bool join_slot(const Hardware& hardware, Conditions& conditions, std::vector<Accesses>& slots, OperationId id) {
  constexpr std::size_t kMostSlots = 64;
  const auto excludes = [&](OperationId other) {
    return conditions.exclude_each_other(hardware.operations[other], hardware.operations[id]);
  };
  const auto slot =
      std::ranges::find_if(slots, [&](const Accesses& taken) { return std::ranges::all_of(taken, excludes); });
  if (slot != slots.end()) {
    slot->push_back(id);
    return true;
  }
  if (slots.size() < kMostSlots) slots.push_back({id});
  return false;
}

}  // namespace

void bound_counters(Hardware& hardware) {
  for (const Operation& access : hardware.operations) {
    if (!access.live || !is_access(access.code) || !hardware.bodies[access.body].pipelined) continue;
    const Memory& memory = hardware.memories[access.memory];
    const Linear& offset = hardware.offset_of(access);
    const std::int64_t room = ((memory.words() - 1) * memory.word_bytes) - hardware.symbols.range(offset).low;
    if (access.condition != kNone) keep_in_row(hardware, memory, offset);
    if (memory.layout.splits.empty() || room < 0 || access.condition != kNone) continue;
    for (const Program::Loop& loop : hardware.program.loops) {
      if (const std::int64_t step = offset.coefficient(loop.symbol); step > 0 && !loop.passes)
        hardware.symbols.limit(loop.symbol, room / step);
    }
  }
}

void assign_banks(Hardware& hardware) {
  Conditions conditions(hardware);
  for (BodyId index = 0; index < count_of(hardware.bodies); ++index) {
    const Body& body = hardware.bodies[index];
    // For a pipeline that was asked for, the tool would split a RAM instead, and so lose sight of a branch's arms.
    const bool rams_alternate = !body.pipelined || is_unasked(hardware, index);
    std::map<std::tuple<MemoryId, bool, Linear>, std::vector<OperationId>> words;
    std::map<std::tuple<MemoryId, bool, std::vector<int>>, std::vector<Accesses>> slots;
    for (const OperationId id : body.operations) {
      Operation& access = hardware.operations[id];
      if (access.memory == kNone) continue;
      const Memory& memory = hardware.memories[access.memory];
      access.banks = memory.reshaped ? std::vector{0} : banks_reached(hardware, access);
      if (access.code >= Opcode::Level) continue;
      if (access.burst == kNone) {
        const Linear word =
            within_bank(memory, hardware.offset_of(access), !access.writes() && access.banks.size() > 2);
        access.rides = rides_along(hardware, conditions, words[{access.memory, access.writes(), word}], id);
      }
      access.alternates = !access.rides && access.condition != kNone && (memory.blocks() || rams_alternate) &&
                          join_slot(hardware, conditions, slots[{access.memory, access.writes(), access.banks}], id);
    }
  }
}

}  // namespace fsim
