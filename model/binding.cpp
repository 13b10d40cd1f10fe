#include "model/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/banks.h"

namespace fsim {
namespace {

class Binder {
 public:
  Binder(const Hardware& hardware, const Target& target) : hardware_(hardware), target_(target), library_(target) {}

  Operator choose(const Operation& operation) {
    if (operation.memory != kNone) return access(operation);
    if (is_integer(operation.code)) return integer(operation);
    const int bits = operation.type.bits;
    const std::string precision = (operation.type.is_float ? bits : operand(operation, 0).type.bits) == 32 ? "f" : "d";
    switch (operation.code) {
      case Opcode::FAdd:
      case Opcode::FSub: return library_.get(precision + "add", bits);
      case Opcode::FMul: return library_.get(precision + "mul", bits);
      case Opcode::FDiv: return library_.get(precision + "div", bits);
      case Opcode::FCmp: return library_.get(precision + "cmp", operand(operation, 0).type.bits);
      case Opcode::FConvert: return library_.get(bits == 64 ? "fpext" : "fptrunc", 96 - bits);
      case Opcode::SIToFP:
      case Opcode::UIToFP: return library_.get(bits == 32 ? "sitofp" : "sitodp", 32);
      case Opcode::FPToSI:
      case Opcode::FPToUI: return library_.get("fptosi", 32);
      case Opcode::Call: return library_.maths(operation.name, bits);
      default: return {};
    }
  }

  [[nodiscard]] const OperatorLibrary& library() const { return library_; }

 private:
  [[nodiscard]] const Operation& operand(const Operation& operation, int index) const {
    return hardware_.operations[operation.operands[index]];
  }

  [[nodiscard]] std::optional<std::uint64_t> constant_operand(const Operation& operation) const {
    const bool commutes =
        operation.code == Opcode::Mul || operation.code == Opcode::And || operation.code == Opcode::Or;
    for (int index = 1; index >= (commutes ? 0 : 1); --index) {
      if (operand(operation, index).code == Opcode::Constant)
        return std::abs(std::max(operand(operation, index).literal, -INT64_MAX));
    }
    return std::nullopt;
  }

  Operator integer(const Operation& operation) {
    if (operation.code == Opcode::Select) return library_.get("select", operation.bits);
    if (operation.operands.size() == 1) return {};
    const int left = std::min(operand(operation, 0).bits, operand(operation, 0).range.bits());
    const int right = std::min(operand(operation, 1).bits, operand(operation, 1).range.bits());
    const std::optional<std::uint64_t> constant = constant_operand(operation);
    const int ones = constant ? std::popcount(*constant) : 64;
    if (is_comparison(operation.code)) return library_.get("icmp", std::max(left, right));
    if (is_division(operation.code)) {
      if (ones == 1) return operand(operation, 0).range.low < 0 ? library_.get("add", left) : Operator{};
      const bool by_reciprocal = constant && (operation.code == Opcode::SDiv || operation.code == Opcode::UDiv);
      return by_reciprocal ? library_.multiplier(left, left + 1, 2 * left) : library_.divider(left);
    }
    switch (operation.code) {
      case Opcode::Mul:
        if (ones <= 2) return ones == 2 ? library_.get("add", operation.bits) : Operator{};
        return library_.multiplier(left, right, operation.bits);
      case Opcode::Add:
      case Opcode::Sub: return library_.get("add", operation.bits);
      case Opcode::And:
      case Opcode::Or:
      case Opcode::Xor: return constant ? Operator{} : library_.get("logic", operation.bits);
      default: return constant ? Operator{} : library_.get("shift", std::max(left, operation.bits));
    }
  }

  Operator access(const Operation& operation) {
    const Memory& memory = hardware_.memories[operation.memory];
    const bool reads = operation.code == Opcode::Load;
    // Nothing chains with an AXI operation.
    if (memory.kind == Memory::Kind::Global) {
      return {static_cast<int>(reads ? target_.tool.read_request : 1 + target_.tool.write_response), target_.usable_ns};
    }
    const int bits = static_cast<int>(memory.word_bytes) * 8;
    Operator found;
    if (!memory.is_registers()) {
      found.latency = reads ? 1 : 0;
      found.delay_ns =
          library_.get(is_lutram(target_.part.family, memory.depth(), bits) ? "lutram" : "bram", 32).delay_ns;
    }
    const auto choices = std::ssize(operation.banks);
    if (choices == 1 || operation.rides) return found;
    // A LUT picks one of four inputs. A crossbar also takes a cycle.
    const auto levels = static_cast<double>(ceil_div(std::bit_width(static_cast<std::uint64_t>(choices - 1)), 2));
    found.area.lut = reads ? bits * ceil_div(choices - 1, 3) : choices;
    if (memory.arbitrated) {
      ++found.latency;
    } else if (reads) {
      found.delay_ns = std::min(found.delay_ns + (levels * library_.get("select", 32).delay_ns), target_.usable_ns);
    }
    return found;
  }

  const Hardware& hardware_;
  const Target& target_;
  OperatorLibrary library_;
};

}  // namespace

void bind_operators(Hardware& hardware, const Target& target) {
  Binder binder(hardware, target);
  for (Body& body : hardware.bodies) {
    for (const OperationId id : body.operations) {
      Operation& operation = hardware.operations[id];
      if (operation.memory != kNone) operation.banks = banks_reached(hardware, operation);
      operation.unit = binder.choose(operation);
      body.dsp += operation.unit.area.dsp;
    }
  }
  if (const auto& derived = binder.library().derived(); !derived.empty()) {
    hardware.assumptions.push_back(fmt::format(
        "No published timing on this part at this clock for {}: derived from the nearest.", fmt::join(derived, ", ")));
  }
  if (const auto& composed = binder.library().composed(); !composed.empty()) {
    hardware.assumptions.push_back(
        fmt::format("No published figures for {}: estimated from simpler operators.", fmt::join(composed, ", ")));
  }
}

}  // namespace fsim
