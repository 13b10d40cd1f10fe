#include "model/hls/accesses.h"

#include <algorithm>
#include <cstring>

#include "model/datapath.h"

namespace fsim {
namespace {

std::int64_t word_in(const Array& array, std::int64_t offset, Type type) {
  std::int64_t bits = 0;
  if (offset + type.bytes() <= std::ssize(array.initial)) std::memcpy(&bits, &array.initial[offset], type.bytes());
  return wrap(bits, type.bits);
}

Interval range_in(const Array& array, Type type) {
  Interval range{word_in(array, 0, type), word_in(array, 0, type)};
  for (std::int64_t offset = 0; offset < std::ssize(array.initial); offset += type.bytes())
    range = {std::min(range.low, word_in(array, offset, type)), std::max(range.high, word_in(array, offset, type))};
  return range;
}

}  // namespace

Accesses::Accesses(Hardware& hardware, Graph& graph, const Kernel& kernel, std::vector<MemoryId> first,
                   const Habits& habits)
    : hardware_(hardware), graph_(graph), kernel_(kernel), first_(std::move(first)), habits_(habits) {
  for (const Array& array : kernel.arrays) tables_.push_back(!array.settable && array.space != Space::Private);
  for (const Op& op : kernel.ops) {
    if (has_effect(op.code)) tables_[op.array] = false;
    if (op.code == Opcode::Beat) in_beats_.insert(op.array);
  }
  walk(kernel.body, [&](const Node& node) {
    if (node.kind == Node::Kind::Op) ++uses_[kernel.ops[node.value].array];
  });
}

void Accesses::instantiate(const Node& call) {
  std::map<ArrayId, int> inside;
  walk(call, [&](const Node& node) {
    if (node.kind == Node::Kind::Op && kernel_.ops[node.value].array != kNone) ++inside[kernel_.ops[node.value].array];
  });
  for (const auto& [array, uses] : inside) {
    if (kernel_.arrays[array].space != Space::Private || uses < uses_[array] ||
        instantiated_.emplace(call.index, array).second)
      continue;
    const MemoryId first = std::exchange(first_[array], count_of(hardware_.memories));
    for (int member = 0; member < count_of(kernel_.arrays[array].members); ++member)
      hardware_.memories.push_back(hardware_.memories[first + member]);
  }
}

// The memory, and the offset within it.
std::pair<MemoryId, OperationId> Accesses::locate(const Op& op, OperationId offset) {
  const Array& array = kernel_.arrays[op.array];
  if (array.members.size() == 1) return {first_[op.array], offset};
  const Linear form = graph_[offset].form;
  const int index = array.member_at(form.constant);
  const Member& member = array.members[index];
  std::int64_t bytes = member.word_bytes;
  for (const std::int64_t dim : member.dims) bytes *= dim;
  const std::int64_t element = array.element.bytes;
  Linear within{form.terms,
                (floor_div(form.constant, element) * bytes) + floor_mod(form.constant, element) - member.offset};
  for (Linear::Term& term : within.terms) {
    if (term.second % element == 0) term.second = term.second / element * bytes;
  }
  if (within.terms.empty()) return {first_[op.array] + index, graph_.constant(kInt64, within.constant)};
  const OperationId moved =
      graph_.pure({.code = Opcode::Bitcast, .type = kInt64, .operands = {offset}, .literal = -1 - first_[op.array]});
  graph_[moved].form = within;
  return {first_[op.array] + index, moved};
}

OperationId Accesses::as_type(OperationId value, Type type, std::int64_t offset) {
  if (graph_[value].type == type && offset == 0) return value;
  return graph_.pure({.code = Opcode::Bitcast, .type = type, .operands = {value}, .literal = offset});
}

OperationId Accesses::add_effect(Operation made) {
  made.guard = made.condition = guard;
  made.live = made.code != Opcode::Load && made.code != Opcode::Level;
  const OperationId id = graph_.add(std::move(made));
  graph_.make_opaque(id, Interval::of(graph_[id].type));
  return id;
}

OperationId Accesses::beat_of(OperationId offset) const {
  for (const Linear::Term& term : hardware_.operations[offset].form.terms) {
    if (beats_.contains(term.first)) return beats_.at(term.first);
  }
  return kNone;
}

Accesses::Made Accesses::add(const Op& op, std::vector<OperationId> operands) {
  Operation made{op.code, op.type, std::move(operands), op.literal, op.name, first_[op.array]};
  made.position = op.position;
  made.condition = guard;
  if (op.code >= Opcode::Request) return use_burst(op, std::move(made));
  if (const OperationId beat = beat_of(made.operands[0]); beat != kNone) {
    if (op.code == Opcode::Load) return {as_type(beat, op.type, graph_[made.operands[0]].form.constant + 1)};
    graph_[beat].operands.push_back(made.operands[1]);
    return {};
  }
  if (const auto value = op.code == Opcode::Load ? read_table(op, made.operands[0]) : std::nullopt) return {*value};
  std::tie(made.memory, made.operands[0]) = locate(op, made.operands[0]);
  Memory& memory = hardware_.memories[made.memory];
  if (tables_[op.array] && memory.kind == Memory::Kind::Shared) memory.kind = Memory::Kind::Constant;
  if (kernel_.arrays[op.array].members[made.memory - first_[op.array]].stream_depth)
    return use_stream(op, std::move(made));
  if (op.code == Opcode::Load)
    return memory.kind == Memory::Kind::Global ? load_word(op, std::move(made)) : load(op, std::move(made));
  const OperationId id = store(std::move(made), op.is_volatile);
  return {id, memory.blocks() ? id : kNone};
}

// A port moves whole structs, whichever fields are wanted.
Accesses::Made Accesses::load_word(const Op& op, Operation made) {
  const std::int64_t bytes = hardware_.memories[made.memory].word_bytes;
  const Linear offset = graph_[made.operands[0]].form;
  const std::int64_t within = floor_mod(offset.constant, bytes);
  if (op.type.bytes() == bytes || within + op.type.bytes() > bytes || bytes > Port::kWidestBytes ||
      offset.common_factor(bytes) != bytes)
    return load(op, std::move(made));
  Op whole = op;
  made.type = whole.type = {static_cast<int>(bytes * 8)};
  made.operands[0] = graph_.pure(Opcode::Add, kInt64, {made.operands[0], graph_.constant(kInt64, -within)});
  const Made word = load(whole, std::move(made));
  return {as_type(word.value, op.type, within + 1), word.event};
}

// A FIFO's operations have in `literal` the offset of their stream in its array.
Accesses::Made Accesses::use_stream(const Op& op, Operation made) {
  const Memory& memory = hardware_.memories[made.memory];
  const Array& array = kernel_.arrays[op.array];
  const Linear& offset = graph_[made.operands[0]].form;
  const Member& member = array.members[made.memory - first_[op.array]];
  if (is_access(op.code)) {
    if (op.code == Opcode::Store) to_push_[made.memory].push_back(made.operands[1]);
    if (op.code == Opcode::Store || !popped_.contains(made.memory)) return {graph_.constant(op.type, 0)};
    return {as_type(popped_.at(made.memory), op.type, 1 + floor_mod(offset.constant, memory.word_bytes))};
  }
  const std::int64_t per_element = memory.words() * memory.word_bytes / (array.declared_bytes() / array.element.bytes);
  made.literal =
      (offset.constant / per_element * array.element.bytes) + member.offset + (offset.constant % per_element);
  made.type = op.code == Opcode::Level ? kInt64 : Type{memory.bits()};
  if (op.code == Opcode::Push)
    std::ranges::copy(std::exchange(to_push_[made.memory], {}), std::back_inserter(made.operands));
  const MemoryId id = made.memory;
  const OperationId added = add_effect(std::move(made));
  if (op.code == Opcode::Pop) popped_[id] = added;
  return {added, op.code == Opcode::Level ? kNone : added};
}

// A Beat stands for the access that uses its offset. Its first operand is its size.
Accesses::Made Accesses::use_burst(const Op& op, Operation made) {
  if (op.code == Opcode::Beat) made.type = {hardware_.memories[made.memory].bits()};
  if (op.code == Opcode::Response) made.operands = {graph_.constant(kInt64, 0)};
  const OperationId id = add_effect(std::move(made));
  if (op.code != Opcode::Beat) return {id, id};
  const OperationId offset = graph_.add({.code = Opcode::Parameter, .type = kInt64});
  graph_.make_opaque(offset, Interval::of(kInt64));
  beats_[graph_[offset].form.terms[0].first] = id;
  return {offset, id};
}

std::optional<OperationId> Accesses::read_table(const Op& op, OperationId offset) {
  const auto place = graph_.constant_value(offset);
  if (!tables_[op.array] || !place || *place < 0 || op.type.bits > 64 || op.is_volatile) return std::nullopt;
  return graph_.constant(op.type, word_in(kernel_.arrays[op.array], *place, op.type));
}

Accesses::Made Accesses::load(const Op& op, Operation made) {
  Memory& memory = hardware_.memories[made.memory];
  const bool blocks = memory.blocks();
  const std::pair key{graph_[made.operands[0]].form, op.type.bytes()};
  auto& words = words_[made.memory];
  if (const auto known = words.find(key); known != words.end() && !op.is_volatile) {
    Operation& first = graph_[known->second.access];
    if (first.code == Opcode::Load && !blocks && first.condition != guard) first.condition = kNone;
    return {as_type(known->second.value, op.type)};
  }
  widest_ = std::max(widest_, key.second);
  for (const auto& word : nearby(words, key, widest_)) {
    const OperationId other = word->second.access;
    if (unread_.contains(other) && may_overlap(hardware_, graph_[other], made)) unread_.erase(other);
  }
  int scope = graph_.depth();
  const int least = std::max({graph_.floor, graph_[made.operands[0]].scope, blocks ? conditional_floor : 0});
  const bool moves = !op.is_volatile && (habits_.hoists_loads || memory.is_registers());
  while (moves && scope > least && !loops_[scope - 1].written.contains(made.memory)) --scope;
  // A RAM is read whether or not the value is wanted.
  if (blocks && scope == graph_.depth()) made.guard = guard;
  made.live = op.is_volatile || memory.kind == Memory::Kind::Stream;
  Interval range = Interval::of(op.type);
  if (tables_[op.array] && !op.type.is_float && op.type.bits <= 64 &&
      op.type.bytes() == kernel_.arrays[op.array].element.bytes) {
    if (!table_ranges_.contains(op.array)) table_ranges_[op.array] = range_in(kernel_.arrays[op.array], op.type);
    range = table_ranges_.at(op.array);
    memory.word_bits = std::min(memory.bits(), range.bits());
  }
  const OperationId id = graph_.add_at(std::move(made), scope);
  graph_.make_opaque(id, range);
  words[key] = {id, id};
  return {id, blocks ? id : kNone};
}

OperationId Accesses::store(Operation made, bool is_volatile) {
  const std::pair key{graph_[made.operands[0]].form, made.type.bytes()};
  auto& words = words_[made.memory];
  if (const auto known = words.find(key); known != words.end() && unread_.contains(known->second.access)) {
    Operation& earlier = graph_[known->second.access];
    if (earlier.body == graph_.body && (guard == kNone || earlier.guard == guard)) earlier.live = false;
  }
  widest_ = std::max(widest_, key.second);
  for (const auto& word : nearby(words, key, widest_)) {
    if (may_overlap(hardware_, graph_[word->second.access], made)) words.erase(word);
  }
  const OperationId value = made.operands[1];
  const OperationId id = add_effect(std::move(made));
  if (is_volatile) return id;
  words[key] = {value, id};
  unread_.insert(id);
  return id;
}

void Accesses::make_fifos() {
  for (Operation& access : hardware_.operations) {
    if (!is_access(access.code) || hardware_.memories[access.memory].kind != Memory::Kind::Stream) continue;
    const Memory& memory = hardware_.memories[access.memory];
    access.code = access.writes() ? Opcode::Push : Opcode::Pop;
    access.literal = memory.layout.reach(hardware_.offset_of(access), memory.word_bytes, hardware_.symbols).front();
  }
}

void Accesses::forget(OperationId mark, BodyId first_body) {
  for (auto& [memory, words] : words_) {
    const bool is_ram = !hardware_.memories[memory].blocks();
    std::erase_if(words, [&](const auto& entry) {
      const Operation& access = graph_[entry.second.access];
      const bool stays = access.body < first_body && (is_ram || access.guard == kNone);
      return entry.second.access >= mark && (!stays || access.code != Opcode::Load);
    });
  }
}

void Accesses::open_loop(const std::set<ArrayId>& written) {
  OpenLoop& loop = loops_.emplace_back();
  for (const ArrayId array : written) {
    for (MemoryId id = first_[array]; id < first_[array] + count_of(kernel_.arrays[array].members); ++id) {
      loop.written.insert(id);
      loop.before[id] = std::exchange(words_[id], {});
    }
  }
}

void Accesses::close_loop() { loops_.pop_back(); }

// Every access is to a word that stays the same, and is either that word or apart from it. The tool looks before it
// unrolls, so it does not see the words of a RAM that an unrolled loop goes through.
bool Accesses::can_promote(const std::vector<OperationId>& accesses, int scope) const {
  const auto& operations = hardware_.operations;
  std::map<std::pair<int, int>, std::int64_t> words;
  return std::ranges::all_of(accesses, [&](OperationId id) {
    const Operation& access = operations[id];
    const std::int64_t word = hardware_.offset_of(access).constant;
    const bool is_copy = words.try_emplace({access.position.line, access.position.column}, word).first->second != word;
    if (is_copy && !hardware_.memories[access.memory].is_registers()) return false;
    const bool is_volatile = access.code == Opcode::Load && access.live;
    return operations[access.operands[0]].scope < scope && access.guard == kNone && !is_volatile &&
           hardware_.offset_of(access).terms == hardware_.offset_of(operations[accesses[0]]).terms &&
           access.type.bytes() == operations[accesses[0]].type.bytes();
  });
}

std::vector<Accesses::Promoted> Accesses::promote(BodyId body, bool sinks_stores) {
  std::map<MemoryId, std::vector<OperationId>> by_memory;
  for (const OperationId id : hardware_.bodies[body].operations) {
    const Operation& access = graph_[id];
    if (access.code == Opcode::Load || (access.code == Opcode::Store && access.live))
      by_memory[access.memory].push_back(id);
  }
  std::vector<Promoted> all;
  const int scope = graph_.depth();
  for (const auto& [memory, accesses] : by_memory) {
    if (!loops_.back().written.contains(memory) || !can_promote(accesses, scope)) continue;
    const bool off_chip = hardware_.memories[memory].kind == Memory::Kind::Global;
    std::map<std::int64_t, std::array<OperationId, 2>> pairs;
    for (const OperationId id : accesses) {
      auto& pair = pairs.try_emplace(hardware_.offset_of(graph_[id]).constant, std::array{kNone, kNone}).first->second;
      pair.at(graph_[id].code == Opcode::Store ? 1 : 0) = id;
    }
    for (const auto& [offset, pair] : pairs) {
      const auto [read, write] = pair;
      if (read == kNone || write == kNone || read > write) continue;
      Promoted& promoted = all.emplace_back(read);
      const bool sinks = sinks_stores && !off_chip;
      const auto& before = loops_.back().before[memory];
      const auto known = before.find({hardware_.offset_of(graph_[read]), graph_[read].type.bytes()});
      OperationId first = known != before.end() ? known->second.value : kNone;
      if (first == kNone) first = graph_.add_at(graph_[read], scope - 1);
      if (known == before.end() && off_chip) promoted.first_load = first;
      if (known != before.end() && sinks && unread_.contains(known->second.access) &&
          graph_[known->second.access].scope == scope - 1)
        graph_[known->second.access].live = false;
      Operation& variable = graph_[read];
      variable.code = Opcode::Carried;
      variable.name = hardware_.memories[memory].name;
      variable.memory = kNone;
      variable.operands = {first, graph_[write].operands[1]};
      if (sinks) promoted.store = graph_[write];
      if (sinks) graph_[write].live = false;
    }
  }
  return all;
}

void Accesses::store_after_loop(Operation store, OperationId value) {
  store.operands[1] = value;
  this->store(std::move(store), false);
}

}  // namespace fsim
