#include "model/linear.h"

#include <algorithm>
#include <numeric>

namespace fsim {
namespace {

// Beyond any buffer, and small enough that sums and differences of such numbers cannot overflow.
constexpr std::int64_t kHuge = std::int64_t{1} << 48;

std::int64_t wrapping_add_scaled(std::int64_t a, std::int64_t b, std::int64_t factor) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) +
                                   (static_cast<std::uint64_t>(b) * static_cast<std::uint64_t>(factor)));
}

std::optional<Linear> if_modest(Linear form) {
  const auto modest = [](std::int64_t value) { return value > -kHuge && value < kHuge; };
  if (!modest(form.constant) || !std::ranges::all_of(form.terms, modest, &Linear::Term::second)) return std::nullopt;
  return form;
}

}  // namespace

std::int64_t Linear::coefficient(int symbol) const {
  const auto term = std::ranges::find(terms, symbol, &Term::first);
  return term == terms.end() ? 0 : term->second;
}

std::int64_t Linear::common_factor(std::int64_t modulus) const {
  for (const Term& term : terms) modulus = std::gcd(modulus, term.second);
  return modulus;
}

Linear add_scaled(const Linear& a, const Linear& b, std::int64_t factor) {
  Linear sum{a.terms, wrapping_add_scaled(a.constant, b.constant, factor)};
  for (const auto& [symbol, coefficient] : b.terms) {
    auto term = std::ranges::lower_bound(sum.terms, symbol, {}, &Linear::Term::first);
    if (term == sum.terms.end() || term->first != symbol) term = sum.terms.insert(term, {symbol, 0});
    term->second = wrapping_add_scaled(term->second, coefficient, factor);
    if (term->second == 0) sum.terms.erase(term);
  }
  return sum;
}

std::optional<Linear> linear_result(Opcode code, Type type, const Linear& left, const Linear& right) {
  // A narrow integer is likely to wrap, and a long form is not an index.
  constexpr std::size_t kMostTerms = 16;
  if (type.is_float || type.bits < 32 || left.terms.size() + right.terms.size() > kMostTerms) return std::nullopt;
  switch (code) {
    case Opcode::Add: return if_modest(add_scaled(left, right, 1));
    case Opcode::Sub: return if_modest(add_scaled(left, right, -1));
    case Opcode::Mul:
      if (left.terms.empty()) return if_modest(add_scaled({}, right, left.constant));
      return right.terms.empty() ? if_modest(add_scaled({}, left, right.constant)) : std::nullopt;
    case Opcode::Shl:
      if (!right.terms.empty() || right.constant < 0 || right.constant >= 32) return std::nullopt;
      return if_modest(add_scaled({}, left, std::int64_t{1} << right.constant));
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt: return left;
    default: return std::nullopt;
  }
}

Linear SymbolTable::add(const Symbol& symbol) {
  symbols_.push_back(symbol);
  return Linear::of(count_of(symbols_) - 1);
}

Interval SymbolTable::range(const Linear& form) const {
  auto low = static_cast<double>(form.constant);
  double high = low;
  for (const auto& [symbol, coefficient] : form.terms) {
    const double a = static_cast<double>(coefficient) * static_cast<double>(symbols_[symbol].range.low);
    const double b = static_cast<double>(coefficient) * static_cast<double>(symbols_[symbol].range.high);
    low += std::min(a, b);
    high += std::max(a, b);
  }
  const auto bounded = [](double value) { return static_cast<std::int64_t>(std::clamp<double>(value, -kHuge, kHuge)); };
  return {bounded(low), bounded(high)};
}

Linear SymbolTable::divide(const Linear& form, std::int64_t divisor, bool wants_quotient) {
  // form = divisor * whole + factor * part + rest, with rest below factor.
  Linear whole{{}, floor_div(form.constant, divisor)};
  Linear part{{}, floor_mod(form.constant, divisor)};
  for (const Linear::Term& term : form.terms) {
    if (term.second % divisor == 0) {
      whole.terms.emplace_back(term.first, term.second / divisor);
    } else {
      part.terms.push_back(term);
    }
  }
  const Interval bounds = range(part);
  if (bounds.low >= 0 && bounds.high < divisor) return wants_quotient ? whole : part;
  const std::int64_t factor = part.common_factor(divisor);
  const std::int64_t rest = part.constant % factor;
  part.constant /= factor;
  int scope = 0;
  for (Linear::Term& term : part.terms) {
    term.second /= factor;
    scope = std::max(scope, symbols_[term.first].scope);
  }
  const auto [entry, fresh] = divisions_.try_emplace({part, divisor / factor, wants_quotient});
  if (fresh) {
    const Interval quotients{floor_div(bounds.low, divisor), floor_div(bounds.high, divisor)};
    entry->second = add({wants_quotient ? quotients : Interval{0, (divisor / factor) - 1}, scope, true});
    if (!wants_quotient) remainders_[entry->second.terms[0].first] = {part, divisor / factor};
  }
  return wants_quotient ? add_scaled(whole, entry->second, 1) : add_scaled({{}, rest}, entry->second, factor);
}

Linear SymbolTable::rejoin(Linear form) const {
  for (const auto& [symbol, scale] : form.terms) {
    const auto remainder = remainders_.find(symbol);
    if (remainder == remainders_.end()) continue;
    const auto& [dividend, divisor] = remainder->second;
    const auto quotient = divisions_.find({dividend, divisor, true});
    if (quotient == divisions_.end()) continue;
    const Linear parts = add_scaled(Linear::of(symbol), quotient->second, divisor);
    const Linear rest = add_scaled(form, parts, -scale);
    if (rest.terms.size() + 2 != form.terms.size()) continue;
    if (const auto joined = if_modest(add_scaled(rest, dividend, scale))) return rejoin(*joined);
  }
  return form;
}

}  // namespace fsim
