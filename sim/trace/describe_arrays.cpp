#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "model/text.h"
#include "sim/trace/describe.h"

namespace fsim {
namespace {

using trace::Collision;

constexpr int kMostAccessesShown = 64;

std::string index_of(const Memory& memory, std::int64_t word) {
  std::string text;
  for (const std::int64_t extent : memory.dims | std::views::drop(1) | std::views::reverse) {
    text.insert(0, fmt::format("[{}]", floor_mod(word, extent)));
    word = floor_div(word, extent);
  }
  return fmt::format("[{}]{}", word, text);
}

// In the first trip of each loop; none if the index may be anything.
std::optional<std::int64_t> first_word(const Hardware& hardware, const Operation& access) {
  const Memory& memory = hardware.memories[access.memory];
  const Linear& offset = hardware.offset_of(access);
  auto bytes = static_cast<std::uint64_t>(offset.constant);
  for (const auto& [symbol, coefficient] : offset.terms) {
    const Interval& range = hardware.symbols[symbol].range;
    if (range.low < -memory.words()) return std::nullopt;
    bytes += static_cast<std::uint64_t>(coefficient) * std::max<std::int64_t>(range.low, 0);
  }
  return floor_div(static_cast<std::int64_t>(bytes), memory.word_bytes);
}

std::string explain(const Memory& memory, const Collision& collision, const char* when) {
  const auto writes = std::ranges::count(collision.accesses, true, &Collision::Access::writes);
  const auto reads = std::ssize(collision.accesses) - writes;
  std::vector<std::string> wanted;
  if (reads > 0) wanted.push_back(counted(reads, "read"));
  if (writes > 0) wanted.push_back(counted(writes, "write"));
  return fmt::format("Bank {} of {} gets {} {}.", collision.bank, memory.name, fmt::join(wanted, " and "), when);
}

Collision at_arbitrated_bank(Rig& rig, const Memory& memory, const Meeting& meeting) {
  Collision collision{meeting.bank};
  for (const auto& [id, lane, word] : meeting.accesses) {
    const Operation& access = rig.hardware.operations[id];
    collision.accesses.push_back({lane, index_of(memory, word), access.writes(), rig.place(access.position)});
  }
  collision.text = explain(memory, collision, "at once, and serves them in turn");
  return collision;
}

// At the busiest bank of the body that loses most to this memory.
std::optional<Collision> at_static_bank(Rig& rig, MemoryId memory, const Totals& totals) {
  const Hardware& hardware = rig.hardware;
  const Operation* waiting = nullptr;
  for (const Operation& access : hardware.operations) {
    if (access.memory != memory || !access.waits || access.banks.empty()) continue;
    if (totals.bodies[access.body].lost > (waiting == nullptr ? 0 : totals.bodies[waiting->body].lost))
      waiting = &access;
  }
  if (waiting == nullptr) return std::nullopt;
  const Body& body = hardware.bodies[waiting->body];
  std::map<int, std::vector<const Operation*>> by_bank;
  for (const OperationId id : body.operations) {
    const Operation& access = hardware.operations[id];
    if (access.memory != memory || access.rides || access.alternates) continue;
    for (const int bank : access.banks) by_bank[bank].push_back(&access);
  }
  Collision collision{std::ranges::max(waiting->banks, {}, [&](int bank) { return by_bank[bank].size(); })};
  const Memory& built = hardware.memories[memory];
  bool uncertain = false;
  for (const Operation* access : by_bank[collision.bank]) {
    const std::optional<std::int64_t> word = first_word(hardware, *access);
    collision.accesses.push_back({hardware.is_hls() ? kNone : access->lane, word ? index_of(built, *word) : "[?]",
                                  access->writes(), rig.place(access->position)});
    uncertain = uncertain || access->banks.size() > 1;
  }
  collision.text = explain(built, collision, "in each trip") +
                   fmt::format(" With unlimited ports the {} would be {}, not {}.", body.pipelined ? "II" : "latency",
                               body.unhindered, body.cycles());
  if (uncertain)
    collision.text += " An access whose bank is not known in advance takes a port of each that it may reach.";
  return collision;
}

}  // namespace

void describe_arrays(Rig& rig, const Totals& totals, const Prediction& prediction,
                     const std::map<MemoryId, Meeting>& meetings) {
  std::map<std::string, trace::Array> conflicts;
  for (const Prediction::ArrayRow& row : prediction.arrays) {
    conflicts[row.name].conflicts += row.conflicts.accesses;
    conflicts[row.name].conflict_cycles += row.conflicts.stall_cycles;
  }
  for (MemoryId memory = 0; memory < count_of(rig.hardware.memories); ++memory) {
    if (!rig.has_banks(memory)) continue;
    const Memory& built = rig.hardware.memories[memory];
    trace::Array& array = rig.array(memory);
    const trace::Array own = std::exchange(conflicts[built.name], {});
    array.conflicts += own.conflicts;
    array.conflict_cycles += own.conflict_cycles;
    if (array.collision) continue;
    array.collision = meetings.contains(memory) ? at_arbitrated_bank(rig, built, meetings.at(memory))
                                                : at_static_bank(rig, memory, totals);
    if (array.collision && count_of(array.collision->accesses) > kMostAccessesShown)
      array.collision->accesses.resize(kMostAccessesShown);
  }
}

}  // namespace fsim
