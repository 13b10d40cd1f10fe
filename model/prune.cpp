#include "model/prune.h"

#include <algorithm>
#include <bit>

namespace fsim {
namespace {

// A thread's store to a shared array, or to its own, matters only once a load from that array does.
void mark_live(Hardware& hardware) {
  std::vector<OperationId> work;
  std::vector<std::vector<OperationId>> waiting(hardware.memories.size());
  for (OperationId id = 0; id < count_of(hardware.operations); ++id) {
    Operation& operation = hardware.operations[id];
    if (!std::exchange(operation.live, false)) continue;
    const auto is_in = [&](Memory::Kind kind) { return hardware.memories[operation.memory].kind == kind; };
    const bool may_be_dead = operation.code == Opcode::Store && !operation.atomic &&
                             (is_in(Memory::Kind::Private) || is_in(Memory::Kind::Shared)) &&
                             std::ranges::count(hardware.transfers, operation.body, &Transfer::body) == 0;
    (may_be_dead ? waiting[operation.memory] : work).push_back(id);
  }
  while (!work.empty()) {
    Operation& operation = hardware.operations[work.back()];
    work.pop_back();
    if (std::exchange(operation.live, true)) continue;
    work.insert(work.end(), operation.operands.begin(), operation.operands.end());
    if (operation.memory == kNone) continue;
    hardware.memories[operation.memory].used = true;
    std::ranges::copy(std::exchange(waiting[operation.memory], {}), std::back_inserter(work));
  }
}

constexpr int kAll = 1 << 20;

// The low bits of an operand that the low `bits` of the result depend on.
int demand(const Hardware& hardware, const Operation& operation, int operand, int bits) {
  const auto& amount = hardware.operations[operation.operands.back()];
  switch (operation.code) {
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Mul:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt:
    case Opcode::Select: return bits;
    case Opcode::Shl:
      if (operand > 0) return kAll;
      return amount.code == Opcode::Constant
                 ? bits - static_cast<int>(std::clamp<std::int64_t>(amount.literal, 0, bits - 1))
                 : bits;
    case Opcode::LShr:
    case Opcode::AShr:
      return operand == 0 && amount.code == Opcode::Constant
                 ? bits + static_cast<int>(std::clamp<std::int64_t>(amount.literal, 0, kAll))
                 : kAll;
    case Opcode::Load:
    case Opcode::Store: {
      const Memory& memory = hardware.memories[operation.memory];
      if (operand > 0) return memory.bits();
      if (memory.kind == Memory::Kind::Global) return kAll;
      return std::max(
          1, static_cast<int>(std::bit_width(static_cast<std::uint64_t>((memory.words() * memory.word_bytes) - 1))));
    }
    default: return kAll;
  }
}

}  // namespace

void narrow(Hardware& hardware) {
  std::vector<Operation>& operations = hardware.operations;
  std::vector<int> demanded(operations.size());
  // Only a Carried has an operand that comes after it.
  for (const Operation& operation : operations) {
    if (operation.live && operation.code == Opcode::Carried)
      demanded[operation.operands.back()] = operation.value_bits();
  }
  for (OperationId id = count_of(operations) - 1; id >= 0; --id) {
    Operation& operation = operations[id];
    if (!operation.live) continue;
    operation.bits = operation.type.bits;
    if (!operation.type.is_float && operation.memory == kNone) {
      operation.bits = std::min(operation.value_bits(), demanded[id] > 0 ? demanded[id] : kAll);
    } else if (operation.memory != kNone) {
      operation.bits = std::min(operation.bits, hardware.memories[operation.memory].bits());
    }
    for (int i = 0; i < count_of(operation.operands); ++i) {
      int& bits = demanded[operation.operands[i]];
      bits = std::max(bits, demand(hardware, operation, i, operation.bits));
    }
  }
}

void prune(Hardware& hardware) {
  mark_live(hardware);
  narrow(hardware);
  for (Body& body : hardware.bodies) {
    std::erase_if(body.operations, [&](OperationId id) { return !hardware.operations[id].live; });
  }
  for (Stage& stage : hardware.stages) {
    stage.idle = true;
    for (const BodyId body : stage.bodies) {
      for (const OperationId id : hardware.bodies[body].operations) {
        const MemoryId memory = hardware.operations[id].memory;
        stage.idle = false;
        stage.reaches_off_chip |= memory != kNone && hardware.memories[memory].kind == Memory::Kind::Global;
      }
    }
  }
}

}  // namespace fsim
