#include "model/hls/liveness.h"

#include <algorithm>
#include <span>

namespace fsim {
namespace {

class Liveness {
 public:
  explicit Liveness(Hardware& hardware)
      : hardware_(hardware),
        program_(hardware.program),
        waiting_(hardware.memories.size()),
        live_bodies_(hardware.bodies.size()) {}

  void run() {
    for (OperationId id = 0; id < count_of(hardware_.operations); ++id) {
      Operation& operation = hardware_.operations[id];
      if (!std::exchange(operation.live, false)) continue;
      const Memory& memory = hardware_.memories[operation.memory];
      const bool local = operation.code == Opcode::Store && !memory.external && memory.kind != Memory::Kind::Global;
      (local ? waiting_[operation.memory] : work_).push_back(id);
    }
    while (!work_.empty()) {
      spread();
      keep_control(program_.modules[0].body);
    }
    for (Body& body : hardware_.bodies)
      std::erase_if(body.operations, [&](OperationId id) { return !hardware_.operations[id].live; });
    for (Program::Module& module : program_.modules) {
      drop(module.body);
      drop_events(module.body);
    }
  }

 private:
  void keep(OperationId id) {
    if (id != kNone && !hardware_.operations[id].live) work_.push_back(id);
  }

  void spread() {
    while (!work_.empty()) {
      Operation& operation = hardware_.operations[work_.back()];
      work_.pop_back();
      if (std::exchange(operation.live, true)) continue;
      if (operation.body != kNone) live_bodies_[operation.body] = true;
      for (const OperationId operand : operation.operands) keep(operand);
      keep(operation.guard);
      if (operation.memory == kNone) continue;
      hardware_.memories[operation.memory].used = true;
      for (const OperationId store : std::exchange(waiting_[operation.memory], {})) keep(store);
    }
  }

  // Keeps the conditions and the calls that live code depends on. Returns whether there is any.
  bool keep_control(std::span<const Control> controls) {
    bool any = false;
    for (const Control& control : controls) {
      bool live = keep_control(control.body);
      if (control.kind == Control::Kind::Run) live = live || live_bodies_[control.index];
      if (control.kind == Control::Kind::Event && hardware_.operations[control.operation].code == Opcode::Invoke)
        live = keep_control(program_.modules[hardware_.operations[control.operation].literal].body);
      if (control.kind == Control::Kind::Loop) {
        const Program::Loop& loop = program_.loops[control.index];
        live = live || std::ranges::any_of(loop.results, [&](OperationId id) { return hardware_.operations[id].live; });
        for (const OperationId exit : live ? loop.exits : std::vector<OperationId>{}) keep(exit);
      }
      if (live && control.kind != Control::Kind::Guard) keep(control.operation);
      any = any || live;
    }
    return any;
  }

  void drop(Controls& controls) {
    Controls kept;
    for (std::size_t at = 0; at < controls.size(); ++at) {
      Control& control = controls[at];
      const bool has_states = control.kind == Control::Kind::Loop || control.kind == Control::Kind::Branch;
      const bool dead = has_states && !keep_control(std::span(&control, 1));
      if (has_states && !dead) drop(control.body);
      if (!dead) {
        kept.push_back(std::move(control));
        continue;
      }
      kept.back().body.push_back(std::move(control));
      merge_runs(hardware_, kept.back(), controls[++at]);
    }
    controls = std::move(kept);
  }

  void drop_events(Controls& controls) {
    walk_controls(controls, [&](Control& cue) {
      if (cue.kind != Control::Kind::Event) return;
      const Operation& operation = hardware_.operations[cue.operation];
      if (operation.live || operation.code == Opcode::Invoke) return;
      cue.kind = Control::Kind::Skip;
      if (cue.peeks) cue.site = kNone;
    });
  }

  Hardware& hardware_;
  Program& program_;
  std::vector<OperationId> work_;
  std::vector<std::vector<OperationId>> waiting_;  // stores to a local memory, until it is read
  std::vector<bool> live_bodies_;
};

}  // namespace

void merge_runs(Hardware& hardware, Control& into, Control& from) {
  Body& body = hardware.bodies[into.index];
  for (const OperationId id : std::exchange(hardware.bodies[from.index].operations, {})) {
    hardware.operations[id].body = into.index;
    body.operations.push_back(id);
  }
  std::ranges::move(std::exchange(from.body, {}), std::back_inserter(into.body));
}

void remove_dead_hardware(Hardware& hardware) { Liveness(hardware).run(); }

}  // namespace fsim
