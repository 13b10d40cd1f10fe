// What can be said of a guard or an address for many threads at once.
#pragma once

#include "translate/plan.h"

namespace fsim::translation {

// A condition that is two others joined.
struct Junction {
  bool needs_both = true;
  Term left;
  Term right;
};
// Without the negations around it.
Term plain_term(const Plan& plan, Term term);
std::optional<Junction> as_junction(const Plan& plan, const Term& plain);

// `left` is less than `right`, or as `code` says: one of Eq, Ne, SLt, SLe, ULt and ULe.
struct Comparison {
  Opcode code = Opcode::Eq;
  ValueId left = kNone;
  ValueId right = kNone;

  [[nodiscard]] bool is_ordered() const { return code >= Opcode::SLt; }
  [[nodiscard]] bool is_unsigned() const { return code >= Opcode::ULt; }
};
std::optional<Comparison> as_comparison(const Plan& plan, const Term& plain);

// Whether the value is a closed form that uses the thread's index in this dimension. Any other may use all three.
bool depends_on(const Plan& plan, ValueId value, int dim);
// Its step from one thread to the next along `dim`, if that is constant within each aligned run of `width` threads.
std::optional<std::int64_t> step_within(const Plan& plan, ValueId value, int dim, std::int64_t width);

// Whether the value may differ from one trip of the loop to the next.
bool varies_in(const Plan& plan, const Node& loop, ValueId value);

// Whether, if any thread of the block passes, one at a corner does.
bool is_decided_at_corners(const Plan& plan, const Comparison& comparison);
// Whether a thread that fails this test of the loop would fail it in every later trip, and the corners decide it.
bool ends_for_good(const Plan& plan, const Node& loop, const Term& stays);

}  // namespace fsim::translation
