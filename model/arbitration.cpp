#include "model/arbitration.h"

#include <algorithm>

namespace fsim {
namespace {

struct Touch {
  int slot;
  MemoryId memory;
  std::int64_t bank;
  bool writes;
  std::int64_t word;
  int instance;
  OperationId operation;
  int lane;
  auto operator<=>(const Touch&) const = default;
};

std::int64_t word_of(const Memory& memory, const Instance& instance, int thread, const Profile& profile) {
  const auto offset = static_cast<std::uint64_t>(instance.base) + profile.patterns[instance.pattern][thread];
  return floor_div(static_cast<std::int64_t>(offset), memory.word_bytes);
}

void note_bank(const std::vector<Touch>& touches, const Touch& touch, bool waits, Collisions& collisions) {
  const auto bank = static_cast<int>(touch.bank);
  collisions.banks[{touch.memory, bank}].add({1, waits ? 1 : 0, touch.operation});
  if (!waits || collisions.meetings.contains(touch.memory)) return;
  Meeting& meeting = collisions.meetings[touch.memory] = {bank};
  for (const Touch& other : touches) {
    if (other.slot == touch.slot && other.memory == touch.memory && other.bank == touch.bank)
      meeting.accesses.push_back({other.operation, other.lane, other.word});
  }
}

// The touches of one group of lanes, sorted.
void serve(const Hardware& hardware, const std::vector<Touch>& touches, Cycles budget, bool by_bank,
           Collisions& collisions) {
  Cycles slowest = budget;
  std::int64_t reads = 0;
  std::int64_t writes = 0;
  for (std::size_t i = 0; i < touches.size(); ++i) {
    const Touch& touch = touches[i];
    const Touch* before = i > 0 ? &touches[i - 1] : nullptr;
    if (before != nullptr && before->slot != touch.slot) collisions.stall += std::exchange(slowest, budget) - budget;
    if (before == nullptr ||
        std::tie(before->slot, before->memory, before->bank) != std::tie(touch.slot, touch.memory, touch.bank)) {
      reads = writes = 0;
    } else if (!touch.writes && before->word == touch.word) {
      continue;
    }
    ++(touch.writes ? writes : reads);
    const Cycles served = hardware.memories[touch.memory].ports().cycles_for(reads, writes);
    if (served > budget) ++collisions.waited[touch.instance];
    if (by_bank) note_bank(touches, touch, served > budget, collisions);
    slowest = std::max(slowest, served);
  }
  collisions.stall += slowest - budget;
}

}  // namespace

Collisions arbitrate(const Hardware& hardware, const Body& body, const LaneMap& map,
                     std::span<const Instance> instances, const MaskTable& masks, const Profile& profile,
                     bool by_bank) {
  std::vector<std::vector<int>> threads(map.groups);
  for (int thread = 0; thread < count_of(map.group); ++thread) threads[map.group[thread]].push_back(thread);
  Collisions collisions{0, std::vector<std::int64_t>(instances.size())};
  std::vector<Touch> touches;
  for (const std::vector<int>& group : threads) {
    touches.clear();
    for (int index = 0; index < count_of(instances); ++index) {
      const Instance& instance = instances[index];
      const Memory& memory = hardware.memories[instance.step->memory];
      for (const int thread : group) {
        const OperationId id = instance.step->operation_of(map.lane[thread]);
        if (masks[instance.mask][thread] == 0 || id == kNone) continue;
        const Operation& access = hardware.operations[id];
        if (!access.live || access.rides) continue;
        const std::int64_t word = word_of(memory, instance, thread, profile);
        // FCUDA's copies of a branch run one after another.
        const int slot = ((body.pipelined ? 0 : access.start) * map.lanes) + (body.copies > 1 ? map.lane[thread] : 0);
        touches.push_back({slot, access.memory, memory.layout.bank_of(word), access.code == Opcode::Store, word, index,
                           id, map.lane[thread]});
      }
    }
    std::ranges::sort(touches);
    serve(hardware, touches, body.pipelined ? body.ii : 1, by_bank, collisions);
  }
  return collisions;
}

std::optional<StrayAccess> find_stray_access(const Memory& memory, const LaneMap& map, const Instance& instance,
                                             const MaskTable& masks, const Profile& profile) {
  const int banks = memory.layout.lane_banks;
  for (int thread = 0; thread < count_of(map.lane); ++thread) {
    if (masks[instance.mask][thread] == 0) continue;
    const std::int64_t word = word_of(memory, instance, thread, profile);
    const std::int64_t bank =
        floor_mod(word / memory.lane_slice, memory.lane_extent) / ceil_div(memory.lane_extent, banks);
    const int own = map.lane[thread] * banks / map.lanes;
    if (bank != own) return StrayAccess{map.lane[thread], own, word, bank};
  }
  return std::nullopt;
}

}  // namespace fsim
