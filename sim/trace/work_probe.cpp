#include "sim/trace/work_probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace fsim {
namespace {

using trace::Event;
using trace::Kind;

Kind kind_of(TaskKind kind) {
  if (kind == TaskKind::Compute) return Kind::Compute;
  return kind == TaskKind::Fetch ? Kind::Fetch : Kind::Write;
}

// A loop of HLS code that only reads, or only writes, off-chip memory is a transfer, whatever its task.
Kind kind_of(const Hardware& hardware, const Body& body) {
  std::set<bool> ways;
  for (const OperationId id : body.operations) {
    const Operation& access = hardware.operations[id];
    if (access.memory != kNone && hardware.memories[access.memory].kind == Memory::Kind::Global)
      ways.insert(access.writes());
  }
  if (!hardware.is_hls() || ways.size() != 1 || body.dsp > 0) return kind_of(hardware.tasks[body.task].kind);
  return ways.contains(true) ? Kind::Write : Kind::Fetch;
}

}  // namespace

const std::map<BankId, BankUse>& WorkProbe::banks_of(BodyId body) {
  const auto [entry, fresh] = by_body_.try_emplace(body);
  if (!fresh) return entry->second;
  const Hardware& hardware = rig_.hardware;
  const Body& built = hardware.bodies[body];
  for (const OperationId id : built.operations) {
    const Operation& access = hardware.operations[id];
    if (access.memory == kNone || access.rides || access.alternates || !rig_.has_banks(access.memory)) continue;
    if (hardware.memories[access.memory].arbitrated && !hardware.is_hls()) continue;
    for (const int bank : access.banks) entry->second[{access.memory, bank}].add({1, access.waits ? 1 : 0, id});
  }
  return entry->second;
}

// After the body that takes longest.
void WorkProbe::name(Summary& summary, TaskId task, const Work& work) {
  const Hardware& hardware = rig_.hardware;
  BodyId heaviest = kNone;
  std::set<std::string> buffers;
  for (const auto& [body, done] : work.bodies) {
    if (hardware.bodies[body].task != task) continue;
    summary.lost += done.lost;
    if (heaviest == kNone || done.cycles > work.bodies.at(heaviest).cycles) heaviest = body;
    if (const auto moved = std::ranges::find(hardware.transfers, body, &Transfer::body);
        moved != hardware.transfers.end())
      buffers.insert(hardware.memories[moved->buffer].name);
  }
  std::string text = hardware.tasks[task].name;
  const auto loop = std::ranges::find(hardware.loops, heaviest, &LoopRow::body);
  Position position = heaviest == kNone ? rig_.kernel.position : hardware.bodies[heaviest].position;
  if (!buffers.empty()) {
    text += fmt::format(" {}", fmt::join(buffers, ", "));
  } else if (heaviest != kNone && loop != hardware.loops.end()) {
    position = loop->position;
    if (loop->label != "threads" && loop->label != text) text += " " + loop->label;
  }
  summary.kind = heaviest == kNone ? kind_of(hardware.tasks[task].kind) : kind_of(hardware, hardware.bodies[heaviest]);
  summary.place = rig_.place(position);
  summary.label = rig_.logbook.label(text, summary.place);
}

const WorkProbe::Summary& WorkProbe::summarise(TaskId task, const Work* work) {
  constexpr std::size_t kMostKept = 4096;
  static const Work none;
  if (work == nullptr) work = &none;
  std::map<Work, Summary>& known = summaries_[task];
  if (known.size() > kMostKept) known.clear();
  const auto [entry, fresh] = known.try_emplace(*work);
  Summary& summary = entry->second;
  if (!fresh) return summary;
  name(summary, task, *work);

  std::map<BankId, BankUse> uses = work->arbitrated;
  for (const auto& [body, done] : work->bodies) {
    for (auto [bank, use] : banks_of(body)) {
      if (done.lost == 0) use.conflicts = 0;
      uses[bank].add(use, done.runs);
    }
  }
  summary.conflict_label = summary.label;
  for (const auto& [bank, use] : uses) {
    if (use.accesses == 0 || !rig_.has_banks(bank.first)) continue;
    const Operation& access = rig_.hardware.operations[use.worst];
    const std::string& array = rig_.hardware.memories[bank.first].name;
    const trace::Place place = rig_.place(access.position);
    if (use.conflicts > (summary.worst == kNone ? 0 : summary.banks[summary.worst].use.conflicts)) {
      summary.worst = count_of(summary.banks);
      summary.conflict_label = rig_.logbook.label(fmt::format("conflict at {} bank {}", array, bank.second), place);
    }
    summary.banks.push_back({bank, use, rig_.logbook.label((access.writes() ? "write " : "read ") + array, place)});
  }
  return summary;
}

TrackId WorkProbe::track_of(BankId bank, int unit, const Halves& halves) {
  return rig_.banks(unit, bank.first, halves.empty() ? 0 : halves[bank.first]).at(bank.second);
}

Event WorkProbe::conflict(const Summary& summary, int unit, const Halves& halves, Kind kind) {
  return {.label = summary.conflict_label,
          .blame = summary.worst == kNone ? kNone : track_of(summary.banks[summary.worst].id, unit, halves),
          .kind = kind};
}

void WorkProbe::use_banks(const Summary& summary, int unit, const Halves& halves, trace::Range time, Cycles lost,
                          std::int64_t block) {
  time.end = std::max(time.end, time.start + 1);
  for (const auto& [id, use, label] : summary.banks) {
    const TrackId track = track_of(id, unit, halves);
    Event event{time, block, use.accesses, 0, label, kNone, kNone, summary.kind};
    if (use.conflicts > 0) {
      const Cycles split = time.end - std::clamp<Cycles>(lost, 1, time.length());
      if (split > time.start) {
        timeline_.overlay(
            track, {{time.start, split}, block, use.accesses - use.conflicts, 0, label, kNone, kNone, summary.kind});
        event.amount = use.conflicts;
      }
      event.time.start = split;
      event.conflicts = use.conflicts;
      event.kind = rig_.hardware.memories[id.first].arbitrated ? Kind::Bank : Kind::Conflict;
      event.causes_stall = true;
    }
    timeline_.overlay(track, event);
  }
}

}  // namespace fsim
