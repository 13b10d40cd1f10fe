#include "frontend/opencl_pragma.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <span>

#include "model/fold.h"

namespace fsim {
namespace {

class PragmaParser {
 public:
  PragmaParser(const std::vector<std::string>& tokens, const Location& where)
      : rest_(std::span(tokens).subspan(1)), control_{.name = tokens.front(), .where = where} {}

  OpenClControl run() {
    if (control_.name == "ii") control_.numbers.push_back(expression(0));
    while (control_.name == "ivdep" && !rest_.empty()) read_clause();
    if (!rest_.empty()) throw fault(fmt::format("does not take '{}'", rest_.front()));
    return control_;
  }

 private:
  [[nodiscard]] Error fault(const std::string& text) const {
    return {ExitCode::BadSource, "bad-directive", control_.where, fmt::format("the pragma {} {}", control_.name, text)};
  }

  bool take(const char* token) {
    if (rest_.empty() || rest_.front() != token) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  void expect(const char* token) {
    if (!take(token)) throw fault(fmt::format("lacks a '{}'", token));
  }

  void read_clause() {
    if (take("safelen")) {
      expect("(");
      control_.numbers = {expression(0)};
    } else if (take("array")) {
      expect("(");
      for (; !rest_.empty() && rest_.front() != ")"; rest_ = rest_.subspan(1)) control_.variable += rest_.front();
    } else {
      throw fault(fmt::format("takes safelen(N) and array(NAME), but not '{}'", rest_.front()));
    }
    expect(")");
  }

  std::int64_t operand() {
    constexpr int kDeepest = 64;
    if (depth_ < kDeepest && take("(")) {
      ++depth_;
      const std::int64_t value = expression(0);
      --depth_;
      expect(")");
      return value;
    }
    std::int64_t value = 0;
    if (rest_.empty() || llvm::StringRef(rest_.front()).rtrim("uUlL").getAsInteger(0, value))
      throw fault("needs a whole number, or arithmetic on numbers and macros");
    rest_ = rest_.subspan(1);
    return value;
  }

  // Of the operators that bind at least as tightly as `least`.
  std::int64_t expression(int least) {
    static const std::map<std::string, std::pair<int, Opcode>> operators = {
        {"<<", {0, Opcode::Shl}}, {">>", {0, Opcode::AShr}}, {"+", {1, Opcode::Add}}, {"-", {1, Opcode::Sub}},
        {"*", {2, Opcode::Mul}},  {"/", {2, Opcode::SDiv}},  {"%", {2, Opcode::SRem}}};
    std::int64_t value = operand();
    while (!rest_.empty() && operators.contains(rest_.front()) && operators.at(rest_.front()).first >= least) {
      const auto [binding, code] = operators.at(rest_.front());
      rest_ = rest_.subspan(1);
      const KnownOperands operands{value, expression(binding + 1)};
      const Folded folded = fold(code, kInt64, kInt64.bits, operands);
      value = (folded.operand == kNone ? folded.constant : operands.at(folded.operand)).value_or(0);
    }
    return value;
  }

  std::span<const std::string> rest_;
  OpenClControl control_;
  int depth_ = 0;
};

}  // namespace

std::optional<OpenClControl> parse_opencl_pragma(const std::vector<std::string>& tokens, const Location& where,
                                                 Warnings& warnings) {
  if (tokens.empty()) return std::nullopt;
  std::vector<std::string> words = tokens;
  if (words[0] == "II") words[0] = "ii";
  if (words[0] == "ii" || words[0] == "ivdep" || words[0] == "disable_loop_pipelining")
    return PragmaParser(words, where).run();
  warnings.add("directive-ignored", where, fmt::format("the pragma '{}' is not modelled", words[0]));
  return std::nullopt;
}

}  // namespace fsim
