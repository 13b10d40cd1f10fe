#include "translate/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "model/fold.h"

namespace fsim::translation {
namespace {

using Level = Expr::Level;
constexpr Type kFloat{32, true};

int container_bits(Type type) { return std::max(8, static_cast<int>(std::bit_ceil(static_cast<unsigned>(type.bits)))); }

bool is_digits(const std::string& text) { return text.find_first_not_of("0123456789") == std::string::npos; }
bool is_number(const Expr& value) {
  return !value.type.is_float && value.text.find_first_not_of("0123456789ul") == std::string::npos &&
         is_digits(value.text.substr(0, 1));
}

Expr call(const std::string& function, std::span<const Expr> arguments, Type type, bool is_signed) {
  std::vector<std::string> texts;
  bool costly = false;
  for (const Expr& argument : arguments) {
    texts.push_back(argument.text);
    costly = costly || argument.costly;
  }
  return {fmt::format("{}({})", function, fmt::join(texts, ", ")), type, is_signed, Level::Primary, costly};
}

Expr cast(const Expr& value, Type type, bool is_signed) {
  return call(type_text(type, is_signed), {&value, 1}, type, is_signed);
}

// Keeps as many low bits as the type has.
Expr fitted(const Expr& value, Type type) {
  if (type == kBool) return cast(binary(value, "&", {"1"}, Level::Bits), kBool, false);
  if (type.bits == container_bits(type)) return cast(value, type, false);
  return cast(binary(value, "&", {fmt::format("{:#x}", (std::uint64_t{1} << type.bits) - 1)}, Level::Bits), type,
              false);
}

// As an operand that C++ does not promote to a signed int.
Expr wide_unsigned(const Expr& value) {
  return value.type.bits < 32 ? cast(as_unsigned(value), kInt32, false) : as_unsigned(value);
}

Expr refitted(const Expr& result, Type type) {
  return type.bits == 32 || type.bits == 64 ? result : fitted(result, type);
}

// With one sign, so that C++ extends both alike.
std::pair<Expr, Expr> alike(const Expr& left, const Expr& right) {
  if (left.is_signed == right.is_signed || is_number(left) || is_number(right)) return {left, right};
  return {as_unsigned(left), as_unsigned(right)};
}

Expr arithmetic(const Op& op, const Expr& left, Expr right, bool is_bounded) {
  if (op.code != Opcode::Mul && (right.text == "0" || right.text == "0ll")) return left;
  if (op.code == Opcode::Add && (left.text == "0" || left.text == "0ll")) return right;
  const char* sign = op.code == Opcode::Mul ? "*" : op.code == Opcode::Add ? "+" : "-";
  if (op.code == Opcode::Add && right.text.starts_with('-') && is_number({right.text.substr(1)})) {
    sign = "-";
    right = {right.text.substr(1), right.type, true};
  }
  const Level level = op.code == Opcode::Mul ? Level::Product : Level::Sum;
  if (op.type.bits != 32 && op.type.bits != 64) return fitted(binary(wide_unsigned(left), sign, right, level), op.type);
  if (is_bounded || !left.is_signed || !right.is_signed) return binary(left, sign, right, level);
  return is_number(right) ? binary(left, sign, as_unsigned(right), level)
                          : binary(as_unsigned(left), sign, right, level);
}

Expr division(const Op& op, const Expr& dividend, const Expr& divisor) {
  const bool is_signed = op.code == Opcode::SDiv || op.code == Opcode::SRem;
  const bool is_quotient = op.code == Opcode::SDiv || op.code == Opcode::UDiv;
  const Expr left = is_signed ? as_signed(dividend) : as_unsigned(dividend);
  const std::array both{left, is_signed ? as_signed(divisor) : as_unsigned(divisor)};
  Expr result = is_number(divisor) && !divisor.text.starts_with('0')
                    ? binary(left, is_quotient ? "/" : "%", divisor, Level::Product)
                    : call(fmt::format("fsim::{}<{}>", is_quotient ? "quotient" : "remainder",
                                       type_text({container_bits(op.type)}, is_signed)),
                           both, op.type, is_signed);
  result.costly = result.costly || !is_number(divisor);
  return refitted(result, op.type);
}

Expr shift(const Op& op, const Expr& value, const Expr& amount, bool is_bounded) {
  const Expr left = op.code == Opcode::AShr ? as_signed(value) : wide_unsigned(value);
  const Expr bits = literal(amount.type, op.type.bits - 1);
  const Expr fits = binary(as_unsigned(amount), "<=", bits, Level::Relation);
  const std::array limited{fits, amount, bits};
  const bool saturates = !is_bounded && op.code == Opcode::AShr;
  Expr result = binary(left, op.code == Opcode::Shl ? "<<" : ">>",
                       saturates ? operation({Opcode::Select, amount.type}, limited, true) : amount, Level::Shift);
  result.is_signed = left.is_signed;
  result = refitted(result, op.type);
  if (is_bounded || saturates) return result;
  return operation({Opcode::Select, op.type}, std::array{fits, result, literal(op.type, 0)}, true);
}

Expr relation(const Expr& left, const char* sign, const Expr& right) {
  Expr result = binary(left, sign, right, Level::Relation);
  result.type = kBool;
  result.is_signed = false;
  return result;
}

Expr comparison(Opcode code, const Expr& left, const Expr& right) {
  if (code == Opcode::Eq || code == Opcode::Ne) {
    const auto [first, second] = alike(left, right);
    return relation(first, code == Opcode::Eq ? "==" : "!=", second);
  }
  const auto convert = [&](const Expr& side) {
    return is_number(side) ? side : code == Opcode::SLt || code == Opcode::SLe ? as_signed(side) : as_unsigned(side);
  };
  const bool strict = code == Opcode::SLt || code == Opcode::ULt;
  return is_number(left) ? relation(convert(right), strict ? ">" : ">=", left)
                         : relation(convert(left), strict ? "<" : "<=", convert(right));
}

Expr logic(const Op& op, const Expr& left, const Expr& right) {
  if (op.type == kBool && (op.code == Opcode::And || op.code == Opcode::Mul))
    return binary(left, "&&", right, Level::And);
  if (op.type == kBool && op.code == Opcode::Or) return binary(left, "||", right, Level::Or);
  if (op.type == kBool) return right.text == "true" ? negation(left) : relation(left, "!=", right);
  const auto [first, second] = alike(left, right);
  return binary(first, op.code == Opcode::And ? "&" : op.code == Opcode::Or ? "|" : "^", second, Level::Bits);
}

// The four bits of an FCmp stand for ==, >, < and unordered.
Expr float_comparison(std::int64_t outcomes, const Expr& left, const Expr& right) {
  constexpr std::array kSigns{"", "==", ">", ">=", "<", "<="};
  if (outcomes == 14) return relation(left, "!=", right);
  if (outcomes >= 8) return negation(float_comparison(15 - outcomes, left, right));
  if (outcomes == 0) return literal(kBool, 0);
  if (outcomes < 6) return relation(left, kSigns.at(outcomes), right);
  return binary(relation(left, "<", right), "||", relation(left, outcomes == 6 ? ">" : ">=", right), Level::Or);
}

Expr maths(const Op& op, std::span<const Expr> operands) {
  if (!op.type.is_float) {
    const Expr value = as_unsigned(operands[0]);
    return call(fmt::format("fsim::{}<{}, {}>", op.name, op.type.bits, type_text(op.type, false)), {&value, 1}, op.type,
                false);
  }
  if (op.type.bits > 16) return call("::" + op.name + (op.type.bits == 32 ? "f" : ""), operands, op.type, false);
  std::vector<Expr> wide;
  for (const Expr& operand : operands) wide.push_back(cast(operand, {64, true}, false));
  return cast(call("::" + op.name, wide, {64, true}, false), op.type, false);
}

Expr real_operation(const Op& op, std::span<const Expr> operands) {
  const Expr& first = operands[0];
  // g++ computes with halves in single precision, and rounds only at a cast.
  const auto rounded = [&](const char* sign, Level level) {
    const Expr result = binary(first, sign, operands[1], level);
    return op.type.bits == 16 ? cast(result, op.type, false) : result;
  };
  switch (op.code) {
    case Opcode::FAdd: return rounded("+", Level::Sum);
    case Opcode::FSub: return rounded("-", Level::Sum);
    case Opcode::FMul: return rounded("*", Level::Product);
    case Opcode::FDiv: return rounded("/", Level::Product);
    case Opcode::FNeg: return {"-" + first.within(Level::Primary), op.type, false, Level::Unary};
    case Opcode::FCmp: return float_comparison(op.literal, first, operands[1]);
    case Opcode::FConvert: return cast(first, op.type, false);
    case Opcode::SIToFP: return cast(as_signed(first), op.type, false);
    case Opcode::UIToFP: return cast(as_unsigned(first), op.type, false);
    case Opcode::Call: return maths(op, operands);
    default: {
      const bool is_signed = op.code == Opcode::FPToSI;
      const Expr real = first.type.bits == 16 ? cast(first, kFloat, false) : first;
      const Type whole{container_bits(op.type)};
      const Expr result =
          call(fmt::format("fsim::saturate<{}>", type_text(whole, is_signed)), {&real, 1}, whole, is_signed);
      return whole == op.type ? result : fitted(result, op.type);
    }
  }
}

template <typename Real>
Expr real_literal(Type type, Real value, std::int64_t bits) {
  if (!std::isfinite(value)) return reinterpreted(literal({type.bits}, bits), type);
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return {text + (type == kFloat ? "f" : ""), type, false, std::signbit(value) ? Level::Unary : Level::Primary};
}

}  // namespace

bool can_be_signed(Type type) { return !type.is_float && type.bits == container_bits(type); }

std::string type_text(Type type, bool is_signed) {
  if (type.is_float) return type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double";
  if (type == kBool) return "bool";
  if (type.bits == 32) return is_signed ? "int" : "unsigned";
  return fmt::format("{}int{}_t", is_signed ? "" : "u", container_bits(type));
}

Expr literal(Type type, std::int64_t bits) {
  if (type == kBool) return {bits != 0 ? "true" : "false", type};
  if (type == kFloat) return real_literal(type, std::bit_cast<float>(static_cast<std::int32_t>(bits)), bits);
  if (type == Type{64, true}) return real_literal(type, std::bit_cast<double>(bits), bits);
  if (type.is_float) return reinterpreted(literal({type.bits}, bits), type);
  const std::int64_t value = wrap(bits, type.bits);
  const char* suffix = type.bits > 32 ? "ll" : "";
  constexpr std::int64_t kLeastDecimal = -(1 << 24);
  if (value >= 0 || (value > kLeastDecimal && can_be_signed(type)))
    return {fmt::format("{}{}", value, suffix), type, can_be_signed(type), value < 0 ? Level::Unary : Level::Primary};
  return {fmt::format("{:#x}u{}", static_cast<std::uint64_t>(value) & (~std::uint64_t{0} >> (64 - type.bits)), suffix),
          type};
}

Expr as_signed(const Expr& value) {
  if (value.is_signed) return value;
  if (can_be_signed(value.type)) return cast(value, value.type, true);
  return call(fmt::format("fsim::sign_extend<{}>", value.type.bits), {&value, 1}, value.type, true);
}

Expr as_unsigned(const Expr& value) {
  if (!value.is_signed) return value;
  if (!is_number(value)) return cast(value, value.type, false);
  Expr number = value;
  number.text.insert(number.text.find_last_of("0123456789") + 1, "u");
  number.is_signed = false;
  return number;
}

Expr negation(const Expr& condition) {
  if (condition.text == "true" || condition.text == "false") return literal(kBool, condition.text == "false" ? 1 : 0);
  return {"!" + condition.within(Level::Unary), kBool, false, Level::Unary, condition.costly};
}

Expr reinterpreted(const Expr& value, Type type) {
  if (value.type == type) return value;
  if (value.type.bits != type.bits) {
    const Expr whole = reinterpreted(value, {value.type.bits});
    return reinterpreted(
        type.bits < value.type.bits ? fitted(whole, {type.bits}) : cast(as_unsigned(whole), {type.bits}, false), type);
  }
  const Expr exact = cast(value, value.type, false);
  return call(fmt::format("fsim::bit_cast<{}>", type_text(type, false)), {&exact, 1}, type, false);
}

Expr binary(const Expr& left, const char* sign, const Expr& right, Level level) {
  // Few readers know how the looser operators bind.
  const bool is_loose = level == Level::Shift || level == Level::Bits;
  const auto tighter = static_cast<Level>(static_cast<int>(level) - 1);
  const Level of_right = is_loose ? Level::Unary : level >= Level::And ? Level::Relation : tighter;
  const bool chains = left.level == level && !is_loose && level != Level::Relation;
  return {fmt::format("{} {} {}", chains ? left.text : left.within(of_right), sign, right.within(of_right)), left.type,
          left.is_signed && right.is_signed, level, left.costly || right.costly};
}

Expr operation(const Op& op, std::span<const Expr> operands, bool is_bounded) {
  const Expr& first = operands[0];
  if (op.code >= Opcode::FAdd) {
    Expr result = real_operation(op, operands);
    result.costly = true;
    return result;
  }
  if (is_comparison(op.code)) return comparison(op.code, first, operands[1]);
  if (is_division(op.code)) return division(op, first, operands[1]);
  if (op.code <= Opcode::Mul && op.type != kBool) return arithmetic(op, first, operands[1], is_bounded);
  if (op.code <= Opcode::Xor) return logic(op, first, operands[1]);
  if (op.code <= Opcode::AShr) return shift(op, first, operands[1], is_bounded);
  if (op.code == Opcode::ZExt) return cast(as_unsigned(first), op.type, can_be_signed(op.type));
  if (op.code == Opcode::SExt)
    return can_be_signed(op.type) ? cast(as_signed(first), op.type, true) : fitted(as_signed(first), op.type);
  if (op.code != Opcode::Select) return reinterpreted(first, op.type);
  const auto [yes, no] = alike(operands[1], operands[2]);
  return {fmt::format("{} ? {} : {}", first.within(Level::Or), yes.within(Level::Or), no.within(Level::Or)), op.type,
          yes.is_signed && no.is_signed, Level::Choice, first.costly || yes.costly || no.costly};
}

}  // namespace fsim::translation
