#include "model/hls/outer_loops.h"

#include <algorithm>
#include <map>

#include "model/hls/waivers.h"

namespace fsim {
namespace {

// A variable that is no counter may only run on through an inner loop, whose II allows for it.
bool passes_a_variable(const Hardware& hardware, const Program::Loop& loop) {
  return std::ranges::any_of(loop.carried, [&](OperationId id) {
    const Operation& variable = hardware.operations[id];
    return variable.live && !variable.counts && hardware.operations[variable.operands.back()].code != Opcode::Result;
  });
}

bool passes_through_memory(const Hardware& hardware, const Control& control, const std::vector<Waiver>& waivers) {
  std::map<MemoryId, std::set<bool>> directions;
  bool calls = false;
  walk_controls(control.body, [&](const Control& inner) {
    if (inner.kind != Control::Kind::Run) return;
    for (const OperationId id : hardware.bodies[inner.index].operations) {
      const Operation& operation = hardware.operations[id];
      calls = calls || operation.code == Opcode::Invoke;
      if (operation.memory != kNone && !hardware.memories[operation.memory].is_registers())
        directions[operation.memory].insert(operation.writes());
    }
  });
  return calls || std::ranges::any_of(directions, [&](const auto& use) {
           return use.second.size() == 2 && std::ranges::none_of(waivers, [&](const Waiver& waiver) {
                    return waiver.loop == hardware.program.loops[control.index].origin && !waiver.distance &&
                           waiver.covers(hardware.memories[use.first].array);
                  });
         });
}

}  // namespace

void overlap_outer_loops(Hardware& hardware, const Kernel& kernel, const Choices& choices) {
  const std::vector<Waiver> waivers = read_waivers(kernel);
  for (const Program::Module& module : hardware.program.modules) {
    walk_controls(module.body, [&](const Control& control) {
      if (control.kind != Control::Kind::Loop) return;
      Program::Loop& loop = hardware.program.loops[control.index];
      loop.overlaps = loop.pipeline == kNone && choices.loops[loop.origin].pipeline.value_or(true) &&
                      loop.is_countable && loop.exits.size() == 1 && !passes_a_variable(hardware, loop) &&
                      !passes_through_memory(hardware, control, waivers);
    });
  }
}

}  // namespace fsim
