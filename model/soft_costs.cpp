#include "model/soft_costs.h"

#include <fmt/format.h>

#include <bit>

namespace fsim {
namespace {

constexpr int kWordBits = 8 * SoftCore::kWordBytes;

// Whether the low word of the result depends only on the low words of the operands.
bool keeps_to_low_word(Opcode code) {
  return (code >= Opcode::Add && code <= Opcode::Mul) || (code >= Opcode::And && code <= Opcode::Shl) ||
         (code >= Opcode::Trunc && code <= Opcode::Select) || code == Opcode::Carried || code == Opcode::Result;
}

// By value: whether anything needs more of it than a word. The Kernel's offsets have 64 bits, but the core's have 32.
std::vector<bool> find_wide(const Kernel& kernel) {
  std::vector<bool> wide(kernel.ops.size());
  std::vector<ValueId> unvisited;
  const auto need = [&](ValueId value) {
    if (wide[value] || kernel.ops[value].type.bits <= kWordBits) return;
    wide[value] = true;
    unvisited.push_back(value);
  };
  walk(kernel.body, [&](const Node& node) {
    if (node.kind != Node::Kind::Op) return;
    const Op& op = kernel.ops[node.value];
    if (op.code == Opcode::Store) need(op.operands[1]);
    if (!is_access(op.code) && !keeps_to_low_word(op.code)) std::ranges::for_each(op.operands, need);
  });
  while (!unvisited.empty()) {
    const Op& op = kernel.ops[unvisited.back()];
    unvisited.pop_back();
    if (keeps_to_low_word(op.code)) std::ranges::for_each(op.operands, need);
  }
  return wide;
}

class Pricing {
 public:
  Pricing(const Kernel& kernel, const SoftCore& core, const Target& target)
      : kernel_(kernel), core_(core), costs_(core.cycles), target_(target), wide_(find_wide(kernel)) {}

  [[nodiscard]] Cycles of(ValueId value) const {
    const Op& op = kernel_.ops[value];
    if (is_access(op.code)) return of_access(op);
    if (is_leaf(op.code) || !is_pure(op.code)) return 0;
    if (op.code == Opcode::Select) return costs_.select;
    if (op.code == Opcode::FNeg) return costs_.alu;
    if (op.code == Opcode::FConvert) return costs_.change_precision;
    const Type input = kernel_.ops[op.operands[0]].type;
    const bool has_double = std::ranges::any_of(std::array{input, op.type},
                                                [](Type type) { return type.is_float && type.bits > kWordBits; });
    const bool is_wide = keeps_to_low_word(op.code) ? wide_[value] : input.bits > kWordBits;
    return in_one_word(op) * (has_double ? core_.wide_float : is_wide ? core_.wide_integer : 1);
  }

 private:
  [[nodiscard]] Cycles of_access(const Op& op) const {
    if (op.code == Opcode::Copy) return (op.writes_array() ? costs_.load : costs_.store) + costs_.alu + costs_.branch;
    // One core runs the whole block, so nothing comes between its updates of the scratchpad.
    if (is_cached(kernel_.arrays[op.array])) return op.atomic && op.code == Opcode::Store ? costs_.atomic : 0;
    return words_of(op.type) * (op.code == Opcode::Load ? costs_.load : costs_.store);
  }

  [[nodiscard]] bool is_power_of_two(ValueId value) const {
    const std::int64_t number = kernel_.constant(value).value_or(0);
    return number > 0 && std::has_single_bit(static_cast<std::uint64_t>(number));
  }

  [[nodiscard]] Cycles in_one_word(const Op& op) const {
    switch (op.code) {
      case Opcode::Trunc:
      case Opcode::ZExt:
      case Opcode::SExt:
      case Opcode::Bitcast: return 0;
      case Opcode::Shl:
      case Opcode::LShr:
      case Opcode::AShr: return costs_.shift;
      case Opcode::Mul:
        return is_power_of_two(op.operands[0]) || is_power_of_two(op.operands[1]) ? costs_.shift : costs_.multiply;
      case Opcode::SDiv:
      case Opcode::UDiv: return is_power_of_two(op.operands[1]) ? costs_.shift : costs_.divide;
      // The core has no instruction for a remainder.
      case Opcode::SRem:
      case Opcode::URem:
        return is_power_of_two(op.operands[1]) ? costs_.alu : costs_.divide + costs_.multiply + costs_.alu;
      case Opcode::FAdd:
      case Opcode::FSub: return costs_.float_add;
      case Opcode::FMul: return costs_.float_multiply;
      case Opcode::FDiv: return costs_.float_divide;
      case Opcode::FCmp: return costs_.float_compare;
      case Opcode::SIToFP:
      case Opcode::UIToFP: return costs_.to_float;
      case Opcode::FPToSI:
      case Opcode::FPToUI: return costs_.to_integer;
      case Opcode::Call: return of_function(op.name);
      default: return costs_.alu;
    }
  }

  [[nodiscard]] Cycles of_function(const std::string& name) const {
    if (core_.functions.contains(name)) return core_.functions.at(name);
    if (!target_.maths.contains(name)) {
      throw Error(ExitCode::BadConfig, "device-data", {},
                  fmt::format("neither soft-core.yaml nor maths.yaml has the function '{}'", name));
    }
    const std::map<std::string, Cycles> operators = {{"add", costs_.float_add},     {"mul", costs_.float_multiply},
                                                     {"div", costs_.float_divide},  {"icmp", costs_.alu},
                                                     {"cmp", costs_.float_compare}, {"select", costs_.select},
                                                     {"logic", costs_.alu},         {"shift", costs_.shift}};
    Cycles sum = 0;
    for (const std::string& part : target_.maths.at(name))
      sum += operators.contains(part) ? operators.at(part) : of_function(part);
    return sum;
  }

  const Kernel& kernel_;
  const SoftCore& core_;
  const SoftCore::Costs& costs_;
  const Target& target_;
  std::vector<bool> wide_;
};

}  // namespace

std::vector<Cycles> operation_cycles(const Kernel& kernel, const SoftCore& core, const Target& target) {
  const Pricing pricing(kernel, core, target);
  std::vector<Cycles> cycles(kernel.ops.size());
  walk(kernel.body, [&](const Node& node) {
    if (node.kind == Node::Kind::Op) cycles[node.value] = pricing.of(node.value);
  });
  return cycles;
}

}  // namespace fsim
