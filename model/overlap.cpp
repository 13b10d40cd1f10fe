#include "model/overlap.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace fsim {
namespace {

struct Use {
  bool reads = false;
  bool writes = false;
};
using Uses = std::vector<std::map<MemoryId, Use>>;  // by body

Uses uses_of(const Hardware& hardware) {
  Uses uses(hardware.bodies.size());
  for (const Operation& operation : hardware.operations) {
    if (!operation.live || operation.memory == kNone) continue;
    Use& use = uses[operation.body][operation.memory];
    (operation.code == Opcode::Store ? use.writes : use.reads) = true;
  }
  for (const Transfer& transfer : hardware.transfers)
    uses[transfer.body][transfer.buffer] = {!transfer.writes, transfer.writes};
  return uses;
}

// The bodies in the order in which they first run. A stage's transfers are built after its thread loop.
void list_bodies(const Hardware& hardware, const Steps& steps, std::vector<BodyId>& order) {
  for (const Step& step : steps) {
    const auto add_transfers = [&](bool writes) {
      if (step.kind != Step::Kind::Stage) return;
      for (const int index : hardware.stages[step.index].transfers) {
        if (hardware.transfers[index].writes == writes) order.push_back(hardware.transfers[index].body);
      }
    };
    if (step.kind == Step::Kind::Pass) order.push_back(step.index);
    add_transfers(false);
    list_bodies(hardware, step.body, order);
    add_transfers(true);
  }
}

// FCUDA overlaps the tasks of the innermost loops that hold at least two, and without such a loop those of all blocks.
// Returns the tasks outside loops.
std::set<TaskId> find_task_loops(const Steps& steps, std::set<TaskId>& overlapped) {
  std::set<TaskId> tasks;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::Task) tasks.insert(step.index);
    const std::size_t before = overlapped.size();
    std::set<TaskId> inner = find_task_loops(step.body, overlapped);
    if (step.kind == Step::Kind::Loop && inner.size() >= 2 && overlapped.size() == before)
      overlapped.insert(inner.begin(), inner.end());
    tasks.merge(inner);
  }
  return tasks;
}

// Returns why nothing can overlap, if that is so.
std::string double_buffers(Hardware& hardware, const std::vector<std::set<TaskId>>& users) {
  if (hardware.fcuda) {
    const std::set<TaskId> all = find_task_loops(hardware.plan, hardware.overlapped);
    if (hardware.overlapped.empty()) hardware.overlapped = all;
  } else {
    for (TaskId task = kControl + 1; task < count_of(hardware.tasks); ++task) hardware.overlapped.insert(task);
  }
  std::vector<Memory*> doubled;
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    Memory& memory = hardware.memories[id];
    const auto sharers =
        std::ranges::count_if(users[id], [&](TaskId task) { return hardware.overlapped.contains(task); });
    if (!memory.between_tasks || memory.kind == Memory::Kind::Global || sharers < 2) continue;
    if (hardware.fcuda && sharers > 2)
      return fmt::format("FCUDA does not overlap tasks when more than two use one array, as they do '{}'", memory.name);
    doubled.push_back(&memory);
  }
  for (Memory* memory : doubled) memory->doubled = true;
  return doubled.empty() ? "no buffer passes from one task to another" : "";
}

}  // namespace

void plan_overlap(Hardware& hardware, const Settings& settings, const Design& design, Warnings& warnings) {
  const Uses uses = uses_of(hardware);
  std::vector<BodyId> order;
  list_bodies(hardware, hardware.plan, order);
  std::vector<std::set<TaskId>> users(hardware.memories.size());
  std::vector<BodyId> first_user(hardware.memories.size(), kNone);
  std::vector<bool> written(hardware.memories.size());
  for (const BodyId body : order) {
    for (const auto& [memory, use] : uses[body]) {
      users[memory].insert(hardware.bodies[body].task);
      if (first_user[memory] == kNone) first_user[memory] = body;
      written[memory] = written[memory] || use.writes;
      hardware.memories[memory].between_tasks = written[memory] && users[memory].size() > 1;
    }
  }
  for (const BodyId body : order) {
    for (const auto& [memory, use] : uses[body]) {
      if (hardware.memories[memory].between_tasks)
        hardware.bodies[body].uses.push_back({memory, use.writes, first_user[memory] == body && !use.reads});
    }
  }
  if (!settings.ping_pong) return;
  const std::string obstacle = double_buffers(hardware, users);
  hardware.ping_pong = obstacle.empty();
  if (hardware.ping_pong) return;
  hardware.overlapped.clear();
  warnings.add("setting-unused",
               design.ping_pong.is_set() ? design.ping_pong.where : settings.kernel.locate(settings.kernel.position),
               "ping-pong has no effect: " + obstacle);
}

}  // namespace fsim
