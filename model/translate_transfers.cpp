// The part of the Translator that builds a stage's fetches and writes.
#include <fmt/format.h>

#include <algorithm>

#include "model/translator.h"

namespace fsim {

int Translator::add_transfer(Transfer transfer, ValueId off_chip, ValueId on_chip) {
  const int index = count_of(hardware_.transfers);
  transfer.row_by_row = kernel_.is_fcuda();
  hardware_.memories[transfer.buffer].used = true;
  if (region_ != kNone && transfer.writes) hardware_.tasks[task_for(kWrite)].kind = TaskKind::Write;
  hardware_.transfers.push_back(transfer);
  hardware_.stages.back().transfers.push_back(index);
  pending_.push_back({index, off_chip, on_chip});
  return index;
}

MemoryId Translator::add_staging(const Burst& burst) {
  const Op& op = kernel_.ops[burst.accesses.front()];
  const std::string stem = kernel_.arrays[op.array].name + (op.code == Opcode::Load ? "_in" : "_out");
  Memory memory{hardware_.unused_name(stem), Memory::Kind::Staging, burst.thread_bytes};
  // Rows that all read the same addresses share one row of the buffer.
  for (int dim = 0; dim < 3; ++dim) memory.dims[0] *= shapes_[op.operands[0]].stride.at(dim) == 0 ? 1 : block_.at(dim);
  memory.position = op.position;
  hardware_.memories.push_back(std::move(memory));
  return count_of(hardware_.memories) - 1;
}

OperationId Translator::staging_offset(ValueId off_chip, int lane, std::int64_t offset) {
  const Shape& shape = shapes_[kernel_.ops[off_chip].operands[0]];
  std::int64_t scale = hardware_.memories[moved_.at(off_chip).staging].word_bytes;
  Linear form{{}, offset};
  for (int dim = 0; dim < 3; ++dim) {
    if (shape.stride.at(dim) == 0) continue;
    form = add_scaled(form, hardware_.operations[values_.threads().index.at(dim)[lane]].form, scale);
    scale *= block_.at(dim);
  }
  return datapath_.input(kInt64, values_.threads().scope, form);
}

void Translator::plan_copy(ValueId value) {
  const Op& op = kernel_.ops[value];
  const auto skips = [&](ValueId offset) {
    return shapes_[offset].stride[0] != 0 && shapes_[offset].stride[0] != op.type.bytes();
  };
  const std::int64_t size = kernel_.constant(op.operands[2]).value_or(block_[0]);
  if (skips(op.operands[0]) || skips(op.operands[1])) {
    warnings_.add(
        "fcuda-burst", kernel_.locate(op.position),
        "this statement's elements are not consecutive, but FCUDA and fsim copy consecutive ones; use a COMPUTE task");
  } else if (size < block_[0]) {
    warnings_.add("fcuda-burst", kernel_.locate(op.position),
                  fmt::format("FCUDA and fsim copy only the {} elements that 'size' gives, though a row has {} threads",
                              size, block_[0]));
  }
  const Transfer transfer{
      .buffer = op.array, .memory = op.on_chip, .writes = op.writes_array(), .thread_bytes = op.type.bytes()};
  moved_[value] = {.transfer = add_transfer(transfer, value, kNone), .is_recorded_side = true};
}

void Translator::plan_transfers(Span nodes, const Staging& staging) {
  outline_.stages.back().bursts = staging.bursts;
  std::set<ValueId> computed_here;
  for (const Node& outer : nodes) {
    walk(outer, [&](const Node& node) {
      if (node.kind == Node::Kind::Loop)
        computed_here.insert(kernel_.loops[node.index].results.begin(), kernel_.loops[node.index].results.end());
      if (node.kind != Node::Kind::Op) return;
      if (kernel_.ops[node.value].code == Opcode::Copy) plan_copy(node.value);
      if (!shapes_[node.value].cheap) computed_here.insert(node.value);
    });
  }
  for (const Burst& burst : staging.bursts) {
    const ValueId first = burst.accesses.front();
    const Op& op = kernel_.ops[first];
    const bool writes = op.code == Opcode::Store;
    // A value from an earlier stage is in a memory already.
    const bool ready = writes && burst.accesses.size() == 1 && !computed_here.contains(op.operands[1]);
    const MemoryId buffer = burst.on_chip == kNone && !ready ? add_staging(burst) : kNone;
    const int index = add_transfer({.buffer = op.array,
                                    .memory = burst.on_chip == kNone ? buffer : kernel_.ops[burst.on_chip].array,
                                    .writes = writes,
                                    .thread_bytes = burst.thread_bytes,
                                    .fills = !burst.fills.empty()},
                                   first, burst.on_chip);
    for (int i = 0; i < count_of(burst.accesses); ++i)
      moved_[burst.accesses[i]] = {index, buffer, burst.offsets[i], i == 0};
    for (const ValueId fill : burst.fills) moved_[fill] = {index};
    if (burst.on_chip == kNone) continue;
    moved_[burst.on_chip] = {.transfer = index, .is_recorded_side = true};
    if (!writes && kernel_.ops[burst.on_chip].operands[1] != first)
      moved_[kernel_.ops[burst.on_chip].operands[1]] = {index};
  }
}

// The whole block, if each row's addresses follow on from those of the row before.
std::int64_t Translator::line_of(const Op& off_chip) const {
  const Shape& shape = shapes_[off_chip.operands[0]];
  return block_[0] == 1 || (!shape.uniform() && shape.follows_on(block_)) ? volume(block_) : block_[0];
}

LaneValues::Threads Translator::threads_in_lines(std::int64_t line) {
  LaneValues::Threads threads = adjacent_threads(lanes());
  threads.of_transfer = true;
  if (line == volume(block_) || line % lanes() == 0 || line < lanes()) return threads;
  const auto counter = [&](std::int64_t count) {
    return count == 1 ? Linear{} : hardware_.symbols.add({{0, count - 1}});
  };
  const Linear trip = counter(ceil_div(line, lanes()));
  for (int lane = 0; lane < lanes(); ++lane)
    threads.index[0][lane] = datapath_.input(kInt32, threads.scope, add_scaled({{}, lane}, trip, lanes()));
  for (int dim = 1; dim < 3; ++dim)
    threads.index.at(dim).assign(lanes(), datapath_.input(kInt32, threads.scope, counter(block_.at(dim))));
  return threads;
}

int Translator::count_bounds(ValueId condition) const {
  const Op& op = kernel_.ops[condition];
  if (shapes_[condition].uniform() || !shapes_[condition].cheap || op.type != kBool) return 0;
  if (is_comparison(op.code)) return 1;
  int count = 0;
  for (const ValueId operand : op.operands) count += count_bounds(operand);
  return count;
}

void Translator::note_guards(int transfer) {
  if (kernel_.is_fcuda()) return;
  int bounds = 0;
  for (const Guard& one : guards_) bounds += count_bounds(one.condition);
  hardware_.transfers[transfer].bounds = bounds;
}

// Each bound in turn moves one end of a line. Returns whether any of it is left.
OperationId Translator::clip(int bounds) {
  const auto fresh = [&] { return datapath_.unknown(kInt32, datapath_.scope(), Interval::of(kInt32)); };
  OperationId left = datapath_.constant(kBool, 1);
  for (OperationId end = fresh(); bounds > 0; --bounds) {
    const OperationId bound = datapath_.compute({.code = Opcode::Sub, .type = kInt32, .operands = {fresh(), end}});
    left = datapath_.compute({.code = Opcode::SLt, .type = kBool, .operands = {bound, end}});
    end = datapath_.compute({.code = Opcode::Select, .type = kInt32, .operands = {left, bound, end}});
  }
  return left;
}

void Translator::build_transfer(const PendingTransfer& pending, Steps& steps) {
  Transfer& transfer = hardware_.transfers[pending.index];
  const Op& off_chip = kernel_.ops[pending.off_chip];
  const int scope = datapath_.open_scope();
  const int lane_count = lanes();
  transfer.body = datapath_.open_body({.task = task_for(transfer.writes ? kWrite : kFetch),
                                       .position = off_chip.position,
                                       .lanes = lane_count,
                                       .pipelined = true});
  // The control code works out where the first thread's data is; the rows after it take only an addition each.
  const std::vector<OperationId> first_thread{datapath_.constant(kInt32, 0)};
  values_.begin_threads({1, 1, scope, {first_thread, first_thread, first_thread}, true});
  const OperationId origin = values_.get(off_chip.operands[0], 0);
  keep(datapath_.compute(
      {.code = Opcode::Add, .type = kInt64, .operands = {origin, datapath_.unknown(kInt64, scope, {})}}));
  transfer.line = off_chip.code == Opcode::Copy ? volume(block_) : line_of(off_chip);
  values_.begin_threads(threads_in_lines(transfer.line));
  if (transfer.bounds > 0) keep(clip(transfer.bounds));

  std::vector<OperationId> by_lane;
  for (int lane = 0; lane < lane_count; ++lane) {
    if (transfer.memory == kNone) {
      keep(values_.get(off_chip.operands[1], lane));
      continue;
    }
    const Op& side = kernel_.ops[pending.on_chip == kNone ? pending.off_chip : pending.on_chip];
    Operation made{.code = transfer.writes ? Opcode::Load : Opcode::Store,
                   .type = side.type,
                   .memory = transfer.memory,
                   .lane = kernel_.is_fcuda() ? kNone : lane,
                   .position = side.position,
                   .body = transfer.body,
                   .live = true};
    if (pending.on_chip != kNone || side.code == Opcode::Copy) {
      made.operands = {values_.get(side.operands[side.code == Opcode::Copy ? 1 : 0], lane)};
    } else {
      made.operands = {staging_offset(pending.off_chip, lane, 0)};
    }
    if (!transfer.writes)
      made.operands.insert(made.operands.end(),
                           {datapath_.unknown(side.type, scope, {}), datapath_.constant(kBool, 1)});
    by_lane.push_back(datapath_.add(std::move(made)));
  }
  values_.end_threads(transfer.body);
  datapath_.close_scope();

  const auto link = [&](Steps& among, const auto& self) -> void {
    for (Step& step : among) {
      if (step.kind == Step::Kind::Access && step.index == pending.index && step.memory == transfer.memory)
        step.operations = by_lane;
      self(step.body, self);
    }
  };
  if (pending.on_chip != kNone) link(steps, link);
}

// Transfers run side by side unless they share a port or a memory. FCUDA's always run in turn.
void Translator::build_transfers(Steps& steps) {
  const auto compete = [&](const Transfer& a, const Transfer& b) {
    const int port = kernel_.arrays[a.buffer].port_id;
    return kernel_.is_fcuda() || a.buffer == b.buffer || (port != kNone && port == kernel_.arrays[b.buffer].port_id) ||
           (a.memory != kNone && a.memory == b.memory);
  };
  for (const PendingTransfer& pending : pending_) {
    build_transfer(pending, steps);
    Transfer& transfer = hardware_.transfers[pending.index];
    transfer.chain = pending.index;
    for (int earlier = pending_.front().index; earlier < pending.index; ++earlier) {
      const Transfer& other = hardware_.transfers[earlier];
      if (other.writes != transfer.writes || other.chain == transfer.chain || !compete(other, transfer)) continue;
      const int joined = other.chain;
      for (int member = pending_.front().index; member < pending.index; ++member) {
        if (hardware_.transfers[member].chain == joined) hardware_.transfers[member].chain = transfer.chain;
      }
    }
  }
  pending_.clear();
}

}  // namespace fsim
