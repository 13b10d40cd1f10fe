#include "model/datapath.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fsim {

Datapath::Datapath(Hardware& hardware, const Limits& limits)
    : hardware_(hardware), limits_(limits), scopes_(1), open_{0} {}

int Datapath::open_scope() {
  scopes_.push_back({scope()});
  open_.push_back(count_of(scopes_) - 1);
  return scope();
}

void Datapath::close_scope() {
  scopes_[scope()].open = false;
  open_.pop_back();
}

BodyId Datapath::open_body(Body body) {
  body.scope = scope();
  hardware_.bodies.push_back(std::move(body));
  hidden_.push_back(false);
  return scopes_[scope()].body = count_of(hardware_.bodies) - 1;
}

void Datapath::end_branch(BodyId first) { std::fill(hidden_.begin() + first, hidden_.end(), true); }

int Datapath::open_scope_of(OperationId operation) const {
  int at = hardware_.operations[operation].scope;
  while (!scopes_[at].open) at = scopes_[at].parent;
  return at;
}

OperationId Datapath::add(Operation operation, bool has_form) {
  const OperationId id = count_of(hardware_.operations);
  if (id >= limits_.operations) {
    throw Error(
        ExitCode::Limit, "unroll-limit", limits_.kernel,
        fmt::format("with its lanes, the design has more than {} operations; lower unroll or raise limits.operations",
                    limits_.operations));
  }
  if (id % 1024 == 0) limits_.check_time("of building the datapath");
  if (operation.body != kNone) {
    hardware_.bodies[operation.body].operations.push_back(id);
    operation.scope = hardware_.bodies[operation.body].scope;
  }
  if (!has_form) {
    if (operation.range.low == operation.range.high) operation.range = Interval::of(operation.type);
    operation.form = hardware_.symbols.add({operation.range, operation.scope});
  }
  hardware_.operations.push_back(std::move(operation));
  return id;
}

OperationId Datapath::constant(Type type, std::int64_t value) {
  const auto [entry, fresh] = inputs_.try_emplace({type, 0, Linear{{}, value}});
  if (fresh) {
    entry->second = add(
        {.code = Opcode::Constant, .type = type, .literal = value, .form = {{}, value}, .range = {value, value}}, true);
  }
  return entry->second;
}

std::optional<std::int64_t> Datapath::constant_value(OperationId operation) const {
  const Operation& found = hardware_.operations[operation];
  return found.code == Opcode::Constant ? std::optional(found.literal) : std::nullopt;
}

OperationId Datapath::input(Type type, int scope, const Linear& form) {
  if (form.terms.empty()) return constant(type, form.constant);
  const auto [entry, fresh] = inputs_.try_emplace({type, scope, form});
  if (fresh)
    entry->second = add({.type = type, .scope = scope, .form = form, .range = hardware_.symbols.range(form)}, true);
  return entry->second;
}

OperationId Datapath::unknown(Type type, int scope, Interval range) {
  return add({.type = type, .scope = scope, .range = range});
}

// Decides `threadIdx.x == 0` and its kin for the lanes that can never pass. Only the ranges of inputs are exact enough.
std::optional<bool> Datapath::compare_by_range(const Operation& operation) const {
  const Operation& left = hardware_.operations[operation.operands[0]];
  const Operation& right = hardware_.operations[operation.operands[1]];
  const Interval a = left.range;
  const Interval b = right.range;
  if (!is_leaf(left.code) || !is_leaf(right.code) || a.low < 0 || b.low < 0) return std::nullopt;
  if (a.high < b.low) return operation.code != Opcode::Eq;
  if (a.low > b.high) return operation.code == Opcode::Ne;
  return std::nullopt;
}

std::optional<OperationId> Datapath::simplify(const Operation& operation) {
  const std::vector<OperationId>& operands = operation.operands;
  KnownOperands known;
  for (int i = 0; i < count_of(operands); ++i) known.at(i) = constant_value(operands[i]);
  const Folded folded = fold(operation.code, operation.type, hardware_.operations[operands[0]].type.bits, known);
  if (folded.constant) return constant(operation.type, *folded.constant);
  if (folded.operand != kNone) return operands[folded.operand];
  if (operation.code == Opcode::Select && operands[1] == operands[2]) return operands[1];
  if (const auto holds = is_comparison(operation.code) ? compare_by_range(operation) : std::nullopt) {
    return constant(kBool, *holds ? 1 : 0);
  }
  return std::nullopt;
}

std::optional<Linear> Datapath::form_of(const Operation& operation) {
  const Operation& left = hardware_.operations[operation.operands.front()];
  if (auto form = linear_result(operation.code, operation.type, left.form,
                                hardware_.operations[operation.operands.back()].form)) {
    return form;
  }
  const std::int64_t right = constant_value(operation.operands.back()).value_or(0);
  if (right <= 0 || right >= (1 << 30) || left.range.low < 0 || operation.type.bits < 32) return std::nullopt;
  SymbolTable& symbols = hardware_.symbols;
  switch (operation.code) {
    case Opcode::SDiv:
    case Opcode::UDiv: return symbols.quotient(left.form, right);
    case Opcode::SRem:
    case Opcode::URem: return symbols.remainder(left.form, right);
    case Opcode::LShr:
    case Opcode::AShr: return right < 31 ? std::optional(symbols.quotient(left.form, 1 << right)) : std::nullopt;
    case Opcode::And:
      if (!std::has_single_bit(static_cast<std::uint64_t>(right + 1))) return std::nullopt;
      return symbols.remainder(left.form, right + 1);
    default: return std::nullopt;
  }
}

OperationId Datapath::compute(Operation operation) {
  if (const auto simpler = simplify(operation)) return *simpler;
  const auto [entry, fresh] =
      computed_.try_emplace({operation.code, operation.type, operation.literal,
                             operation.code == Opcode::Call ? operation.name : "", operation.operands});
  if (!fresh && !hidden_[hardware_.operations[entry->second].body]) return entry->second;
  int deepest = 0;
  std::array<Interval, 3> ranges;
  for (int i = 0; i < count_of(operation.operands); ++i) {
    deepest = std::max(deepest, open_scope_of(operation.operands[i]));
    ranges.at(i) = hardware_.operations[operation.operands[i]].range;
  }
  operation.body = scopes_[deepest].body;
  operation.range =
      range_of(operation.code, operation.type, hardware_.operations[operation.operands[0]].type.bits, ranges);
  const std::optional<Linear> form = form_of(operation);
  if (form) operation.form = *form;
  return entry->second = add(std::move(operation), form.has_value());
}

bool Datapath::same_word(const Operation& a, const Operation& b) const {
  const bool own_copy = hardware_.memories[a.memory].kind == Memory::Kind::Private;
  return a.type == b.type && hardware_.offset_of(a) == hardware_.offset_of(b) && (!own_copy || a.lane == b.lane);
}

OperationId Datapath::load(Operation access) {
  std::vector<Known>& words = known_[{access.body, access.memory}];
  for (const Known& word : words) {
    Operation& earlier = hardware_.operations[word.access];
    if (access.atomic || word.value == kNone || !same_word(earlier, access)) continue;
    if (earlier.code == Opcode::Load && earlier.lane != access.lane) earlier.lane = kNone;
    return word.value;
  }
  for (Known& word : words)
    word.read_since = word.read_since || may_overlap(hardware_, hardware_.operations[word.access], access);
  const OperationId id = add(std::move(access));
  if (!hardware_.operations[id].atomic) words.push_back({id, id});
  return id;
}

OperationId Datapath::store(Operation access) {
  const std::optional<std::int64_t> guard = constant_value(access.operands[2]);
  if (guard == 0) return kNone;
  std::vector<Known>& words = known_[{access.body, access.memory}];
  const bool own_copy = hardware_.memories[access.memory].kind == Memory::Kind::Private;
  std::erase_if(words, [&](const Known& word) {
    Operation& earlier = hardware_.operations[word.access];
    const bool overwritten =
        earlier.code == Opcode::Store && !word.read_since && !access.atomic && same_word(earlier, access);
    if (overwritten && (guard || earlier.operands[2] == access.operands[2])) earlier.live = false;
    return (!own_copy || earlier.lane == access.lane) && may_overlap(hardware_, earlier, access);
  });
  access.live = true;
  const OperationId value = guard && !access.atomic ? access.operands[1] : kNone;
  words.push_back({add(std::move(access)), value});
  return words.back().access;
}

bool may_overlap(const Hardware& hardware, const Operation& a, const Operation& b) {
  const Linear& first = hardware.offset_of(a);
  const Linear& second = hardware.offset_of(b);
  const std::int64_t apart = first.constant - second.constant;
  if (first.terms == second.terms) return apart > -a.type.bytes() && apart < b.type.bytes();
  const Linear difference = add_scaled(first, second, -1);
  const std::int64_t step = difference.common_factor(0);
  if (floor_mod(apart, step) >= b.type.bytes() && floor_mod(-apart, step) >= a.type.bytes()) return false;
  const Interval range = hardware.symbols.range(difference);
  return range.high > -a.type.bytes() && range.low < b.type.bytes();
}

}  // namespace fsim
