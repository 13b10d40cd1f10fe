#include "model/kernel_builder.h"

#include <utility>

#include "model/fold.h"

namespace fsim {

ValueId KernelBuilder::leaf(Opcode code, Type type, std::int64_t literal) {
  const auto [entry, fresh] = leaves_.try_emplace({code, type, literal}, count_of(kernel_.ops));
  if (fresh) kernel_.ops.push_back({.code = code, .type = type, .literal = literal});
  return entry->second;
}

ValueId KernelBuilder::constant(Type type, std::int64_t value) {
  return leaf(Opcode::Constant, type, wrap(value, type.bits));
}

ValueId KernelBuilder::add(Nodes& body, Op op) {
  if (is_leaf(op.code)) return leaf(op.code, op.type, op.literal);
  if (is_pure(op.code)) {
    KnownOperands known;
    for (int i = 0; i < count_of(op.operands); ++i) known.at(i) = kernel_.constant(op.operands[i]);
    const Folded folded = fold(op.code, op.type, kernel_.ops[op.operands[0]].type.bits, known);
    if (folded.constant) return constant(op.type, *folded.constant);
    if (folded.operand != kNone) return op.operands[folded.operand];
    if (op.code == Opcode::Select && op.operands[1] == op.operands[2]) return op.operands[1];
  }
  body.push_back({.value = count_of(kernel_.ops), .position = op.position});
  return add_detached(std::move(op));
}

ValueId KernelBuilder::add(Nodes& body, Opcode code, Type type, std::vector<ValueId> operands,
                           const Position& position) {
  return add(body, {.code = code, .type = type, .operands = std::move(operands), .position = position});
}

ValueId KernelBuilder::add_detached(Op op) {
  kernel_.ops.push_back(std::move(op));
  return count_of(kernel_.ops) - 1;
}

}  // namespace fsim
