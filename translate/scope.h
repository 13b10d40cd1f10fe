// Spells out values and accesses at one place in the printed code, and declares the locals that they need.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "model/linear.h"
#include "translate/context.h"

namespace fsim::translation {

// The thread that the code runs for. Control code has none.
struct Thread {
  std::array<Expr, 3> index;
  std::string number;  // within the block
  std::string lane;
};

class Scope {
 public:
  // Of control code, which declares nothing.
  explicit Scope(Context& context) : context_(context), plan_(context.plan) {}
  // `segment` is kNone in a transfer. Without `out`, nothing is declared.
  Scope(Context& context, Thread thread, int segment, Code* out);
  // For a block within another scope's code.
  Scope(Scope& outer, Code& out);

  Expr get(ValueId value);
  // From its operands, even if it has a name.
  Expr compute(ValueId value);
  // Declares a local for the value, unless it has one.
  Expr name(ValueId value, const Expr& expression);
  void bind(ValueId value, const Expr& expression) { known_[value] = expression; }
  [[nodiscard]] bool knows(ValueId value) const { return known_.contains(value); }
  Expr condition(const Term& term);
  // Joins the terms to `all`. Empty if nothing needs testing.
  std::string condition(const Terms& terms, std::optional<Expr> all = {});
  // The word of a home, without regard to a common value, and with it.
  std::string home_word(int home);
  Expr home_value(int home);

  // scope_accesses.cpp. The index of the cell at which a line's first thread points. That thread may be ruled out by a
  // guard, with an unsigned index that has wrapped below zero, so this reads 32-bit indices as signed.
  std::string line_start(ArrayId array, ValueId offset);
  // `more` is a number of cells that is added to the offset.
  Expr load_cell(ArrayId array, ValueId offset, const std::string& more);
  void store_cell(ArrayId array, ValueId offset, const std::string& more, const Expr& value, Code& out);
  std::string staged_cell(int transfer, const std::string& field);
  Expr load(ValueId access);
  void store(ValueId access, Code& out);

  // Called for a value that the segment has computed in a block that has ended, or that an earlier one has left. If
  // it gives nothing, the value's home is read here.
  std::function<std::optional<Expr>(ValueId)> reach;

 private:
  struct Subscript;

  Expr leaf(const Op& op);
  [[nodiscard]] bool can_compute(ValueId value) const;
  Expr operand(ValueId value, bool is_optional);
  Linear form_of(ValueId value);
  Subscript subscript(const Linear& form, std::int64_t unit, const std::string& more);
  std::string element(ArrayId array, ValueId offset, const std::string& more);
  std::string cell_text(ArrayId array, ValueId offset, const std::string& more);
  std::optional<std::string> staged_cell_of(ValueId access, int field);

  Context& context_;
  const Plan& plan_;
  const Scope* outer_ = nullptr;
  std::optional<Thread> thread_;
  int segment_ = kNone;
  Code* out_ = nullptr;
  bool is_of_line_ = false;
  std::map<ValueId, Expr> known_;
};

// Whether thread code computes a value where the source does, and not where it is first used.
bool is_declared_in_place(const Context& context, ValueId value);
// The subscripts of the element that has this index if the array is read as one row.
std::string row_subscripts(const std::string& index, const std::vector<std::int64_t>& dims);
// Cell `field` of a value, which is a number or an expression.
Expr cell_of(const Expr& value, Type cell, const std::string& field);

}  // namespace fsim::translation
