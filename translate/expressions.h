// The Kernel's operations as C++ expressions with the same results, and no undefined behaviour.
#pragma once

#include <span>
#include <string>

#include "model/kernel.h"

namespace fsim::translation {

// The Kernel's integers have no sign, but an expression has. One of an odd width is unsigned, with zeros above it.
struct Expr {
  enum class Level : std::uint8_t { Primary, Unary, Product, Sum, Shift, Relation, Bits, And, Or, Choice };
  std::string text;
  Type type;
  bool is_signed = false;
  Level level = Level::Primary;
  bool costly = false;  // a compiler would branch around it in a `?:` or an `&&`

  // In brackets if it binds less tightly than that.
  [[nodiscard]] std::string within(Level loosest) const { return level <= loosest ? text : "(" + text + ")"; }
};

std::string type_text(Type type, bool is_signed);
bool can_be_signed(Type type);

Expr literal(Type type, std::int64_t bits);
Expr as_signed(const Expr& value);
Expr as_unsigned(const Expr& value);
Expr negation(const Expr& condition);
// The same bits, cut or filled with zeros to the other type.
Expr reinterpreted(const Expr& value, Type type);
// Two operands and an operator of C++. The result has the type of the first.
Expr binary(const Expr& left, const char* sign, const Expr& right, Expr::Level level);

// `is_bounded`: neither a signed result overflows, nor a shift passes the width.
Expr operation(const Op& op, std::span<const Expr> operands, bool is_bounded);

}  // namespace fsim::translation
