#include "model/hls/tables.h"

#include <algorithm>
#include <utility>

namespace fsim {
namespace {

void mark_unconditional(const Hardware& hardware, const Controls& controls, std::vector<bool>& always) {
  for (const Control& control : controls) {
    if (control.kind == Control::Kind::Run) always[control.index] = true;
    if (control.kind != Control::Kind::Loop) continue;
    const Program::Loop& loop = hardware.program.loops[control.index];
    if (loop.passes && loop.is_countable) mark_unconditional(hardware, control.body, always);
  }
}

// Within their module, and outside dataflow processes.
std::vector<bool> bodies_that_always_run(const Hardware& hardware) {
  std::vector<bool> always(hardware.bodies.size());
  for (const Program::Module& module : hardware.program.modules) {
    if (module.kind != Program::Module::Kind::Process) mark_unconditional(hardware, module.body, always);
  }
  return always;
}

}  // namespace

void fill_tables(Hardware& hardware) {
  std::vector<Operation>& operations = hardware.operations;
  // Spreads from the inputs; a loop's variable takes a second pass.
  std::vector<bool> varies(operations.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (OperationId id = 0; id < count_of(operations); ++id) {
      const Operation& operation = operations[id];
      const bool reads = operation.memory != kNone && !operation.writes() &&
                         hardware.memories[operation.memory].kind != Memory::Kind::Constant;
      const bool is_input = operation.code == Opcode::Parameter || operation.code == Opcode::Result || reads ||
                            operation.condition != kNone;
      if (!varies[id] &&
          (is_input || std::ranges::any_of(operation.operands, [&](OperationId operand) { return varies[operand]; })))
        varies[id] = changed = true;
    }
  }
  std::vector<std::vector<OperationId>> stores(hardware.memories.size());
  std::vector<bool> refused(hardware.memories.size());
  std::vector<bool> was_read(hardware.memories.size());
  const std::vector<bool> always = bodies_that_always_run(hardware);
  for (OperationId id = 0; id < count_of(operations); ++id) {
    const Operation& access = operations[id];
    if (!is_access(access.code)) continue;
    const std::vector<OperationId>& earlier = stores[access.memory];
    const bool apart = access.writes()
                           ? !was_read[access.memory] && (earlier.empty() || operations[earlier[0]].body == access.body)
                           : earlier.empty() || operations[earlier[0]].body != access.body;
    if (!apart || (access.writes() && (varies[id] || !always[access.body] || access.scope == 0)))
      refused[access.memory] = true;
    if (access.writes()) stores[access.memory].push_back(id);
    if (!access.writes()) was_read[access.memory] = true;
  }
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    Memory& memory = hardware.memories[id];
    if (refused[id] || stores[id].empty() || memory.external || memory.kind != Memory::Kind::Shared) continue;
    memory.kind = Memory::Kind::Constant;
    for (const OperationId store : stores[id]) operations[store].live = false;
  }
}

}  // namespace fsim
