#include "model/hls/graph.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_set>

namespace fsim {
namespace {

bool commutes(Opcode code) {
  return code == Opcode::Add || code == Opcode::Mul || (code >= Opcode::And && code <= Opcode::Xor) ||
         code == Opcode::FAdd || code == Opcode::FMul;
}

bool is_one(const Operation& operation) {
  return operation.code == Opcode::Constant &&
         operation.literal ==
             (operation.type.bits == 32 ? std::bit_cast<std::int32_t>(1.0F) : std::bit_cast<std::int64_t>(1.0));
}

// Of `x < limit ? x : other` with an unsigned test, which keeps an index in its array.
std::optional<Interval> clamped_range(const Hardware& hardware, const Operation& select) {
  if (select.code != Opcode::Select) return std::nullopt;
  const Operation& test = hardware.operations[select.operands[0]];
  if (test.code != Opcode::ULt || test.operands[0] != select.operands[1]) return std::nullopt;
  const Interval limit = hardware.operations[test.operands[1]].range;
  const Interval other = hardware.operations[select.operands[2]].range;
  if (limit.low <= 0) return std::nullopt;
  return Interval{std::min<std::int64_t>(other.low, 0), std::max(other.high, limit.high - 1)};
}

// The reciprocal of a power of two, which is exact.
std::optional<std::int64_t> reciprocal(const Operation& divisor) {
  const int fraction = divisor.type.bits == 32 ? 23 : 52;
  const std::int64_t bias = divisor.type.bits == 32 ? 127 : 1023;
  if (divisor.code != Opcode::Constant || divisor.literal <= 0 || divisor.literal % (std::int64_t{1} << fraction) != 0)
    return std::nullopt;
  return ((2 * bias) - (divisor.literal >> fraction)) << fraction;
}

}  // namespace

OperationId append(Hardware& hardware, BodyId body, Operation operation) {
  operation.body = body;
  const OperationId id = count_of(hardware.operations);
  hardware.operations.push_back(std::move(operation));
  if (body != kNone) hardware.bodies[body].operations.push_back(id);
  return id;
}

void sort_operations(Hardware& hardware, Body& body) {
  std::unordered_set<OperationId> waiting(body.operations.begin(), body.operations.end());
  std::vector<OperationId> sorted;
  std::vector<std::pair<OperationId, int>> path;
  for (const OperationId root : body.operations) {
    if (waiting.erase(root) > 0) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [id, next] = path.back();
      const Operation& operation = hardware.operations[id];
      const int inputs = operation.code == Opcode::Carried ? 0 : count_of(operation.operands);
      if (next > inputs) {
        sorted.push_back(id);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const OperationId input = next < inputs ? operation.operands[next] : operation.guard;
      if (waiting.erase(input) > 0) path.emplace_back(input, 0);
    }
  }
  body.operations = std::move(sorted);
}

std::optional<std::int64_t> Graph::constant_value(OperationId id) const {
  const Operation& operation = hardware_.operations[id];
  return operation.code == Opcode::Constant ? std::optional(operation.literal) : std::nullopt;
}

OperationId Graph::constant(Type type, std::int64_t value) {
  value = wrap(value, type.bits);
  const auto [entry, fresh] = constants_.try_emplace({type, value});
  if (fresh)
    entry->second = append(
        hardware_, kNone,
        {.code = Opcode::Constant, .type = type, .literal = value, .form = {{}, value}, .range = {value, value}});
  return entry->second;
}

void Graph::make_opaque(OperationId id, const Interval& range) {
  Operation& operation = hardware_.operations[id];
  operation.range = range;
  if (!operation.type.is_float) operation.form = hardware_.symbols.add({range, operation.scope});
}

OperationId Graph::add_at(Operation operation, int scope) {
  operation.scope = scope;
  operation.call = call;
  if (operation.position.line == 0) operation.position = position;
  return append(hardware_, scope == depth() ? body : before_loops_[scope], std::move(operation));
}

void Graph::forget(std::size_t mark) {
  for (; added_.size() > mark; added_.pop_back()) known_.erase(added_.back());
}

OperationId Graph::pure(Opcode code, Type type, std::vector<OperationId> operands) {
  return pure({.code = code, .type = type, .operands = std::move(operands)});
}

// A form holds modulo the width of its type. This is the one that also gives the value, read as signed or unsigned.
std::optional<Linear> Graph::exact(OperationId id, bool is_signed) const {
  const Operation& operation = hardware_.operations[id];
  const Interval range = hardware_.symbols.range(operation.form);
  if (operation.type.bits >= 32) return operation.form;
  const std::int64_t modulus = std::int64_t{1} << operation.type.bits;
  const std::int64_t least = is_signed ? -modulus / 2 : 0;
  const std::int64_t turns = floor_div(range.low - least, modulus);
  if (turns != floor_div(range.high - least, modulus)) return std::nullopt;
  return Linear{operation.form.terms, operation.form.constant - (turns * modulus)};
}

std::optional<Linear> Graph::form_of(const Operation& operation) const {
  if (operation.type.is_float || !is_integer(operation.code) || is_comparison(operation.code) ||
      operation.type.bits > 64)
    return std::nullopt;
  const Operation& left = hardware_.operations[operation.operands.front()];
  const Linear& right = hardware_.operations[operation.operands.back()].form;
  if (left.type.bits > 64) return std::nullopt;
  if (operation.code == Opcode::ZExt || operation.code == Opcode::SExt) {
    // A wide index is taken to be in range, but data that fills its type changes its value with its sign.
    const bool is_data =
        operation.code == Opcode::ZExt && left.range.low == Interval::of(left.type).low && left.memory != kNone;
    return is_data ? std::nullopt : exact(operation.operands[0], operation.code == Opcode::SExt);
  }
  const bool divides = operation.code == Opcode::SDiv || operation.code == Opcode::UDiv ||
                       operation.code == Opcode::LShr || operation.code == Opcode::AShr;
  const bool keeps_rest =
      operation.code == Opcode::SRem || operation.code == Opcode::URem ||
      (operation.code == Opcode::And && std::has_single_bit(static_cast<std::uint64_t>(right.constant) + 1));
  if ((divides || keeps_rest) && right.terms.empty() && right.constant > 0 && right.constant < (1 << 30)) {
    const auto value = exact(operation.operands[0], false);
    const bool shifts = operation.code == Opcode::LShr || operation.code == Opcode::AShr;
    if (!value || left.range.low < 0 || (shifts && right.constant > 30)) return std::nullopt;
    const std::int64_t divisor =
        shifts ? std::int64_t{1} << right.constant : right.constant + (operation.code == Opcode::And ? 1 : 0);
    return divides ? hardware_.symbols.quotient(*value, divisor) : hardware_.symbols.remainder(*value, divisor);
  }
  const bool fills_zeros = operation.code == Opcode::Or && right.terms.empty() && right.constant >= 0 &&
                           std::gcd(left.form.common_factor(1 << 30), left.form.constant) > right.constant;
  return linear_result(fills_zeros ? Opcode::Add : operation.code, kInt64, left.form, right);
}

std::optional<OperationId> Graph::compare_ranges(const Operation& comparison) {
  const Operation& left = hardware_.operations[comparison.operands[0]];
  const Operation& right = hardware_.operations[comparison.operands[1]];
  const bool is_unsigned = comparison.code == Opcode::ULt || comparison.code == Opcode::ULe;
  if (left.type.bits > 64 || left.type.bits == 1 || (is_unsigned && std::min(left.range.low, right.range.low) < 0))
    return std::nullopt;
  const bool strict = comparison.code == Opcode::SLt || comparison.code == Opcode::ULt;
  if (comparison.code == Opcode::Eq || comparison.code == Opcode::Ne) {
    const bool apart = left.range.high < right.range.low || right.range.high < left.range.low;
    return apart ? std::optional(constant(kBool, comparison.code == Opcode::Ne ? 1 : 0)) : std::nullopt;
  }
  if (strict ? left.range.high < right.range.low : left.range.high <= right.range.low) return constant(kBool, 1);
  if (strict ? left.range.low >= right.range.high : left.range.low > right.range.high) return constant(kBool, 0);
  return std::nullopt;
}

std::optional<OperationId> Graph::simplify(Operation& operation) {
  std::vector<OperationId>& operands = operation.operands;
  if (commutes(operation.code) && std::pair{constant_value(operands[0]).has_value(), operands[0]} >
                                      std::pair{constant_value(operands[1]).has_value(), operands[1]})
    std::swap(operands[0], operands[1]);
  KnownOperands known;
  for (int index = 0; index < std::min(count_of(operands), 3); ++index)
    known.at(index) = constant_value(operands[index]);
  const Operation first = (*this)[operands[0]];
  const Folded folded =
      operation.code == Opcode::Call ? Folded{} : fold(operation.code, operation.type, first.type.bits, known);
  if (folded.constant) return constant(operation.type, *folded.constant);
  if (folded.operand != kNone) return operands[folded.operand];
  if (operation.code == Opcode::Select && operands[1] == operands[2]) return operands[1];
  if (is_comparison(operation.code)) return compare_ranges(operation);
  const bool converts = operation.code >= Opcode::FConvert && operation.code <= Opcode::UIToFP;
  if (converts && first.code == Opcode::Select && constant_value(first.operands[1]) &&
      constant_value(first.operands[2])) {
    return pure(Opcode::Select, operation.type,
                {first.operands[0], pure(operation.code, operation.type, {first.operands[1]}),
                 pure(operation.code, operation.type, {first.operands[2]})});
  }
  if (operation.code == Opcode::FMul && is_one((*this)[operands[1]])) return operands[0];
  if (const auto factor = operation.code == Opcode::FDiv ? reciprocal((*this)[operands[1]]) : std::nullopt)
    return pure(Opcode::FMul, operation.type, {operands[0], constant(operation.type, *factor)});
  if (operation.code == Opcode::Sub && known[1])
    return pure(Opcode::Add, operation.type, {operands[0], constant(operation.type, -std::max(*known[1], -INT64_MAX))});
  // Constants gather at the end of a sum, as in the copies of an unrolled loop's counter.
  const auto addend = first.code == Opcode::Add ? constant_value(first.operands[1]) : std::nullopt;
  if (operation.code == Opcode::Add && known[1] && addend)
    return pure(Opcode::Add, operation.type,
                {first.operands[0], pure(Opcode::Add, operation.type, {operands[1], first.operands[1]})});
  return std::nullopt;
}

OperationId Graph::pure(Operation operation) {
  if (const auto simpler = simplify(operation)) return *simpler;
  const std::optional<Linear> form = form_of(operation);
  if (form && form->terms.empty()) return constant(operation.type, form->constant);
  const auto [entry, fresh] = known_.try_emplace({operation.code, operation.type, operation.operands, operation.literal,
                                                  operation.code == Opcode::Call ? operation.name : ""});
  if (!fresh) return entry->second;
  added_.push_back(entry);
  int scope = floor;
  std::array<Interval, 3> ranges;
  for (int index = 0; index < count_of(operation.operands); ++index) {
    scope = std::max(scope, (*this)[operation.operands[index]].scope);
    if (index < 3) ranges.at(index) = (*this)[operation.operands[index]].range;
  }
  Interval range = range_of(operation.code, operation.type, (*this)[operation.operands[0]].type.bits, ranges);
  range = clamped_range(hardware_, operation).value_or(range);
  const OperationId id = entry->second = add_at(std::move(operation), std::min(scope, depth()));
  if (!form) {
    make_opaque(id, range);
    return id;
  }
  const Interval by_form = hardware_.symbols.range(*form);
  const Interval whole = Interval::of((*this)[id].type);
  // A form's bounds are cut off far above any index.
  constexpr std::int64_t kTrusted = std::int64_t{1} << 47;
  if (by_form.low >= std::max(whole.low, -kTrusted) && by_form.high <= std::min(whole.high, kTrusted))
    range = {std::max(range.low, by_form.low), std::min(range.high, by_form.high)};
  (*this)[id].form = *form;
  (*this)[id].range = range;
  return id;
}

}  // namespace fsim
