// Linear forms over symbols: what is known at compile time about an index.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "model/fold.h"

namespace fsim {

struct Linear {
  using Term = std::pair<int, std::int64_t>;  // a symbol and its coefficient, which is not 0
  std::vector<Term> terms;                    // in the order of their symbols
  std::int64_t constant = 0;

  static Linear of(int symbol) { return {{{symbol, 1}}}; }
  [[nodiscard]] std::int64_t coefficient(int symbol) const;
  // The greatest number that divides `modulus` and every coefficient.
  [[nodiscard]] std::int64_t common_factor(std::int64_t modulus) const;
  auto operator<=>(const Linear&) const = default;
};

// `a + b * factor`. It wraps like the 64-bit integers that it stands for.
Linear add_scaled(const Linear& a, const Linear& b, std::int64_t factor);

// The form of an addition, a scaling or a widening. `right` is ignored for an operation with one operand.
std::optional<Linear> linear_result(Opcode code, Type type, const Linear& left, const Linear& right);

class SymbolTable {
 public:
  struct Symbol {
    Interval range;
    int scope = 0;             // it has a new value in each trip of this scope's loop; the deepest if there are several
    bool is_division = false;  // a quotient or a remainder of others
  };

  Linear add(const Symbol& symbol);
  const Symbol& operator[](int symbol) const { return symbols_[symbol]; }
  void limit(int symbol, std::int64_t high) {
    symbols_[symbol].range.high = std::min(symbols_[symbol].range.high, high);
  }
  [[nodiscard]] Interval range(const Linear& form) const;

  // For a form that is not negative. Forms that give equal results get equal symbols, as (4i + 1) / 16 and (4i + 2) /
  // 16 do.
  Linear quotient(const Linear& form, std::int64_t divisor) { return divide(form, divisor, true); }
  Linear remainder(const Linear& form, std::int64_t divisor) { return divide(form, divisor, false); }
  // Puts x in the place of x / d * d + x % d, as in the number of a thread that is made from its indices.
  [[nodiscard]] Linear rejoin(Linear form) const;

 private:
  Linear divide(const Linear& form, std::int64_t divisor, bool wants_quotient);

  std::vector<Symbol> symbols_;
  std::map<std::tuple<Linear, std::int64_t, bool>, Linear> divisions_;
  std::map<int, std::pair<Linear, std::int64_t>> remainders_;  // by symbol: its dividend and its divisor
};

}  // namespace fsim
