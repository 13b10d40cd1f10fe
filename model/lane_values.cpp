#include "model/lane_values.h"

#include <fmt/format.h>

#include <algorithm>

namespace fsim {

LaneValues::LaneValues(const Kernel& kernel, const Shapes& shapes, const Launch& launch, Hardware& hardware,
                       Datapath& datapath)
    : kernel_(kernel),
      shapes_(shapes),
      launch_(launch),
      hardware_(hardware),
      datapath_(datapath),
      uniform_(kernel.ops.size(), kNone),
      defined_in_(kernel.ops.size(), kNone) {
  for (const Shape& shape : shapes.values) recomputed_.push_back(shape.cheap);
}

void LaneValues::begin_threads(Threads threads) { loops_.push_back({std::move(threads)}); }

void LaneValues::end_threads(BodyId last) { loops_.back().last = last; }

// The grid's size is a run-time argument of the hardware, so only CUDA's own limits bound a block's index.
OperationId LaneValues::leaf(const Op& op) {
  if (op.code == Opcode::Constant) return datapath_.constant(op.type, op.literal);
  Interval range = Interval::of(op.type);
  if (op.code != Opcode::Parameter) range = {0, op.literal == 0 ? range.high : 65535};
  return datapath_.unknown(op.type, 0, range);
}

OperationId LaneValues::compute(ValueId value, int lane) {
  const Op& op = kernel_.ops[value];
  Operation operation{
      .code = op.code, .type = op.type, .literal = op.literal, .name = op.name, .position = op.position};
  for (const ValueId operand : op.operands) operation.operands.push_back(get(operand, lane));
  return datapath_.compute(std::move(operation));
}

void LaneValues::set(ValueId value, int lane, OperationId operation) {
  if (shapes_[value].uniform()) {
    uniform_[value] = operation;
    return;
  }
  // Lanes that are never set, in a branch that FCUDA copies for each lane, stand under the first lane's copy.
  loops_.back().values.try_emplace(value, threads().lanes, operation).first->second[lane] = operation;
  defined_in_[value] = count_of(loops_) - 1;
}

OperationId LaneValues::get(ValueId value, int lane) {
  const Op& op = kernel_.ops[value];
  if (shapes_[value].uniform()) {
    // Only code that never runs leaves a value unset.
    if (uniform_[value] == kNone) uniform_[value] = is_leaf(op.code) ? leaf(op) : datapath_.constant(op.type, 0);
    return uniform_[value];
  }
  if (op.code == Opcode::ThreadIndex) return threads().index.at(op.literal)[lane];
  OperationId& known = loops_.back().values.try_emplace(value, threads().lanes, kNone).first->second[lane];
  if (known != kNone) return known;
  if (recomputed_[value] || (threads().of_transfer && shapes_[value].closed_form)) return known = compute(value, lane);
  return known = datapath_.add({.code = Opcode::Load,
                                .type = op.type,
                                .operands = {datapath_.constant(kInt64, 0)},
                                .memory = home(value),
                                .lane = lane,
                                .position = op.position,
                                .body = datapath_.body_of(threads().scope)});
}

MemoryId LaneValues::home(ValueId value) {
  if (homes_.contains(value)) return homes_.at(value);
  const Op& op = kernel_.ops[value];
  if (op.code == Opcode::Result && defined_in_[value] == kNone) {
    const auto housed = std::ranges::find_if(op.operands, [&](ValueId operand) { return homes_.contains(operand); });
    if (housed != op.operands.end()) {
      save(value, homes_.at(*housed));
      return homes_.at(value);
    }
  }
  const std::string stem =
      (op.name.empty() || op.code == Opcode::Call ? fmt::format("line{}", op.position.line) : op.name) + "_block";
  const MemoryId memory = count_of(hardware_.memories);
  hardware_.memories.push_back({.name = hardware_.unused_name(stem),
                                .kind = Memory::Kind::Variable,
                                .word_bytes = op.type.bytes(),
                                .copies = volume(launch_.block),
                                .position = op.position});
  homes_[value] = memory;
  save(value, memory);
  return memory;
}

// A variable of a loop around thread loops has no code of its own. It shares one memory with the values that flow
// into it, and a first value that is cheap is selected in the first trip instead of being stored.
void LaneValues::save(ValueId value, MemoryId memory) {
  if (!saved_.emplace(value, memory).second) return;
  if (recomputed_[value]) {
    to_save_.emplace_back(value, memory);
    return;
  }
  const Op& op = kernel_.ops[value];
  const bool passes_on = (op.code == Opcode::Carried || op.code == Opcode::Result) && defined_in_[value] == kNone;
  if (homes_.try_emplace(value, memory).first->second != memory && passes_on) return;
  if (!passes_on) {
    to_save_.emplace_back(value, memory);
    return;
  }
  for (const ValueId operand : op.operands) save(operand, memory);
}

void LaneValues::latch(ValueId value, int lane) {
  const OperationId operation = get(value, lane);
  loops_.back().values.try_emplace(value, threads().lanes, operation).first->second[lane] = operation;
  defined_in_[value] = count_of(loops_) - 1;
}

// Of a value that is selected where it is needed, and not stored.
void LaneValues::keep_inputs(ValueId value) {
  if (shapes_[value].uniform()) {
    const OperationId operation = get(value, 0);
    hardware_.operations[operation].live = true;
  } else if (recomputed_[value] && saved_.emplace(value, kNone).second) {
    for (const ValueId operand : kernel_.ops[value].operands) keep_inputs(operand);
  }
}

void LaneValues::finish() {
  for (const auto& [value, memory] : to_save_) {
    if (defined_in_[value] == kNone) {
      keep_inputs(value);
      continue;
    }
    const ThreadLoop& loop = loops_[defined_in_[value]];
    for (int lane = 0; lane < loop.threads.lanes; ++lane) {
      datapath_.add(
          {.code = Opcode::Store,
           .type = kernel_.ops[value].type,
           .operands = {datapath_.constant(kInt64, 0), loop.values.at(value)[lane], datapath_.constant(kBool, 1)},
           .memory = memory,
           .lane = lane,
           .position = kernel_.ops[value].position,
           .body = loop.last,
           .live = true});
    }
  }
}

}  // namespace fsim
