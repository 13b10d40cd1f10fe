#include "model/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/banks.h"
#include "model/memory_area.h"

namespace fsim {
namespace {

constexpr Type kHalf{16, true};

class Binder {
 public:
  Binder(const Hardware& hardware, const Target& target) : hardware_(hardware), target_(target), library_(target) {}

  Operator choose(const Operation& operation) {
    Operator found = by_default(operation);
    if (operation.choice != kNone) follow(hardware_.program.choices[operation.choice], operation, found);
    return found;
  }

  [[nodiscard]] const OperatorLibrary& library() const { return library_; }
  [[nodiscard]] bool has_half() const { return has_half_; }

 private:
  Operator by_default(const Operation& operation) {
    if (operation.memory != kNone) return access(operation);
    if (operation.fused) return fused(operation);
    if (operation.code == Opcode::Invoke) return {1};
    if (operation.operands.empty() || operation.wired) return {};
    if (is_integer(operation.code)) return integer(operation);
    const bool half = operation.type == kHalf || operand(operation, 0).type == kHalf;
    has_half_ = has_half_ || (half && operation.code >= Opcode::FAdd && operation.code <= Opcode::Call);
    if (half && operation.code == Opcode::FConvert)
      return operation.type == kHalf ? library_.get("fptrunc", 64) : library_.get("fpext", 32);
    const auto costed = [](Type type) { return type == kHalf ? 32 : type.bits; };
    const int bits = costed(operation.type);
    const std::string precision =
        (operation.type.is_float ? bits : costed(operand(operation, 0).type)) == 32 ? "f" : "d";
    switch (operation.code) {
      case Opcode::FAdd:
      case Opcode::FSub: return library_.get(precision + "add", bits);
      case Opcode::FMul: return library_.get(precision + "mul", bits);
      case Opcode::FDiv: return library_.get(precision + "div", bits);
      case Opcode::FCmp: return library_.get(precision + "cmp", costed(operand(operation, 0).type));
      case Opcode::FConvert: return library_.get(bits == 64 ? "fpext" : "fptrunc", 96 - bits);
      case Opcode::SIToFP:
      case Opcode::UIToFP: return library_.get(bits == 32 ? "sitofp" : "sitodp", 32);
      case Opcode::FPToSI:
      case Opcode::FPToUI: return library_.get("fptosi", 32);
      case Opcode::Call: return library_.maths(operation.name, bits);

      case Opcode::Pick: return multiplexer(bits, std::ssize(operation.operands) - 1);
      case Opcode::Latch: return {0, library_.get("mux", 2).delay_ns};
      default: return {};
    }
  }

  void follow(const Program::Choice& choice, const Operation& operation, Operator& found) const {
    const auto& known = target_.tool.implementations;
    if (const auto all = known.find(found.unit); all != known.end() && all->second.contains(choice.implementation)) {
      const Resources& change = all->second.at(choice.implementation);
      found.area = {.dsp = change.dsp, .lut = found.area.lut + change.lut, .ff = found.area.ff};
      found.unit += "_" + choice.implementation;
    } else if (operation.code == Opcode::Mul && choice.implementation == "fabric") {
      found.area = {.lut = std::int64_t{width(operation, 0)} * width(operation, 1), .ff = found.area.ff};
      found.unit += "_fabric";
    } else if (operation.code == Opcode::Mul && choice.implementation == "dsp") {
      found.area.dsp = std::max<std::int64_t>(found.area.dsp, 1);
    }
    if (choice.limit > 0 && found.unit.empty() && operation.code != Opcode::Invoke)
      found.unit = fmt::format("allocation{}", choice.allocation);
    if (!choice.latency) return;
    found.delay_ns = std::min(found.delay_ns * (found.latency + 1) / (*choice.latency + 1), target_.usable_ns);
    found.latency = *choice.latency;
  }

  // A DSP's adder begins in the last stage of its multiplier. A three-input adder is charged at its second addition.
  Operator fused(const Operation& operation) {
    const bool registered = target_.tool.habits.registers_multiply_add;
    if (operation.code == Opcode::Mul)
      return {registered ? 2 : 0, library_.get(registered ? "dsp_stage" : "dsp_mul", 18).delay_ns, {.dsp = 1}};
    if (operation.literal == 1)
      return {registered ? 1 : 0, library_.get(registered ? "dsp_stage" : "dsp_add", 18).delay_ns};
    return {0, operation.literal == 2 ? library_.get("add3", operation.bits).delay_ns : 0, {.lut = operation.bits}};
  }

  [[nodiscard]] int width(const Operation& operation, int index) const {
    const Operation* source = &operand(operation, index);
    const int bits = source->code == Opcode::Constant ? source->range.bits() : source->bits;
    while (source->type.bits > 64 && (source->code == Opcode::SExt || source->code == Opcode::ZExt))
      source = &operand(*source, 0);
    return std::min(bits, source->value_bits());
  }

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
    const int left = width(operation, 0);
    const int right = width(operation, 1);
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
        if (ones <= 1) return {};
        if (constant && is_shift_and_add(operation, *constant))
          return library_.get("add", operation.bits - std::min(std::countr_zero(*constant), operation.bits - 1));
        return constant ? library_.multiplier(left, std::max(right - std::countr_zero(*constant), 1), operation.bits)
                        : product(left, right, operation.bits);
      case Opcode::Add:
      case Opcode::Sub: return adder(operation);
      case Opcode::And:
      case Opcode::Or:
      case Opcode::Xor: return constant ? Operator{} : library_.get("logic", operation.bits);
      default: return constant ? Operator{} : library_.get("shift", std::max(left, operation.bits));
    }
  }

  Operator product(int left_bits, int right_bits, int result_bits) {
    const Habits& habits = target_.tool.habits;
    Operator found = library_.multiplier(left_bits, right_bits, result_bits);
    const bool registered =
        habits.registers_multiply && habits.registers_multiply_add && found.area.dsp == 1 && found.unit.empty();
    return registered ? Operator{3, library_.get("dsp_stage", 18).delay_ns, {.dsp = 1}} : found;
  }

  // The low bits in which one operand is zero need no adder, and a constant that falls within them is only wired in.
  Operator adder(const Operation& operation) {
    if (!hardware_.is_hls()) return library_.get("add", operation.bits);
    const auto zeros = [&](int index) {
      const Linear& form = operand(operation, index).form;
      return std::countr_zero(static_cast<std::uint64_t>(form.common_factor(1 << 30) | form.constant));
    };
    const Operation& right = operand(operation, 1);
    const bool wired =
        operation.code == Opcode::Add && right.code == Opcode::Constant && right.literal >= 0 &&
        (right.range.bits() <= zeros(0) || (operand(operation, 0).range.low >= 0 && width(operation, 0) <= zeros(1)));
    return wired ? Operator{} : library_.get("add", std::max(operation.bits - std::min(zeros(0), zeros(1)), 1));
  }

  // Nothing chains with an AXI operation.
  [[nodiscard]] Operator off_chip(const Operation& operation, const Port& port) const {
    const Tool& tool = target_.tool;
    const auto request = static_cast<int>(tool.read_request + tool.beyond_default(port.latency));
    const auto response = static_cast<int>(tool.write_response + tool.beyond_default(port.latency));
    if (operation.rides) return {};
    int latency = operation.writes() ? 1 + response : request;
    if (operation.code == Opcode::Request) latency = operation.writes() ? 0 : request - 1;
    if (operation.code == Opcode::Response) latency = response - 1;
    if (operation.code == Opcode::Beat || (is_access(operation.code) && operation.burst != kNone)) latency = 0;
    return {latency, target_.usable_ns};
  }

  // A LUT picks one of four inputs.
  Operator multiplexer(int bits, std::int64_t inputs) {
    return {0, library_.get("mux", static_cast<int>(inputs)).delay_ns, {.lut = bits * ceil_div(inputs - 1, 3)}};
  }

  Operator access(const Operation& operation) {
    const Memory& memory = hardware_.memories[operation.memory];
    const bool reads = operation.code == Opcode::Load;
    if (memory.kind == Memory::Kind::Global) return off_chip(operation, hardware_.ports[memory.port]);
    if (memory.kind == Memory::Kind::Stream) return {0, library_.get(memory.external ? "select" : "fifo", 32).delay_ns};
    const int bits = memory.bits();
    Operator found;
    if (!memory.is_registers()) {
      found.latency = reads ? memory.read_latency : 0;
      found.delay_ns =
          library_.get(fabric_of(memory, target_) == Memory::Fabric::Lutram ? "lutram" : "bram", 32).delay_ns;
    }
    const auto choices = std::ssize(operation.banks);
    if (choices == 1 || operation.rides) return found;
    // A crossbar also takes a cycle.
    const Operator choice = multiplexer(bits, choices);
    found.area.lut = reads ? choice.area.lut : choices;
    if (memory.arbitrated) {
      ++found.latency;
    } else if (reads) {
      found.delay_ns = std::min(found.delay_ns + choice.delay_ns, target_.usable_ns);
    }
    return found;
  }

  const Hardware& hardware_;
  const Target& target_;
  OperatorLibrary library_;
  bool has_half_ = false;
};

}  // namespace

bool is_shift_and_add(const Operation& product, std::uint64_t factor) {
  // The tool scales an index by one dimension at a time, and small dimensions are such factors.
  constexpr std::uint64_t kLargestSplit = 63;
  const std::uint64_t odd = factor >> std::countr_zero(factor | (std::uint64_t{1} << 63));
  return std::popcount(odd) <= 2 || std::has_single_bit(odd + 1) ||
         (product.literal == kStride && odd <= kLargestSplit);
}

void bind_operators(Hardware& hardware, const Target& target) {
  Binder binder(hardware, target);
  for (Body& body : hardware.bodies) {
    for (const OperationId id : body.operations) {
      Operation& operation = hardware.operations[id];
      if (operation.memory != kNone && !hardware.is_hls()) operation.banks = banks_reached(hardware, operation);
      operation.unit = binder.choose(operation);
      body.dsp += operation.unit.area.dsp;
    }
  }
  if (binder.has_half())
    hardware.assumptions.emplace_back("Half-precision operators are costed as single-precision ones, an upper bound.");
  if (target.part.family.is_intel)
    hardware.assumptions.emplace_back("BRAM18K counts M20K blocks, and LUT counts ALMs.");
  if (target.tool.is_intel() || target.part.family.is_intel) {
    hardware.assumptions.emplace_back(
        "Intel's operator figures are not calibrated: latencies and areas are estimates, mostly from AMD's parts.");
  } else if (const auto& derived = binder.library().derived(); !derived.empty()) {
    hardware.assumptions.push_back(fmt::format(
        "No published timing on this part at this clock for {}: derived from the nearest.", fmt::join(derived, ", ")));
  }
  if (const auto& composed = binder.library().composed(); !composed.empty()) {
    hardware.assumptions.push_back(
        fmt::format("No published figures for {}: estimated from simpler operators.", fmt::join(composed, ", ")));
  }
}

}  // namespace fsim
