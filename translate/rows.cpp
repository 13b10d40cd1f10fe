#include "translate/rows.h"

#include <algorithm>

#include "translate/conditions.h"
#include "translate/lane_loop.h"

namespace fsim::translation {
namespace {

void split_terms(const Plan& plan, const Term& term, Terms& all) {
  const Term plain = plain_term(plan, term);
  const auto junction = as_junction(plan, plain);
  if (junction && junction->needs_both) {
    split_terms(plan, junction->left, all);
    split_terms(plan, junction->right, all);
  } else if (plan.values[plain.value].shape.closed_form && std::ranges::find(all, plain) == all.end()) {
    all.push_back(plain);
  }
}

// Whether a fetch stores constants for the threads that do not load.
bool fills(const Plan& plan, const Movement& movement) {
  return std::ranges::any_of(movement.on_chip, [&](const Movement::Access& access) {
    const Op& op = plan.op(access.value);
    return op.code == Opcode::Store && op.operands[1] != movement.burst.accesses.front();
  });
}

// Reading an unsigned side as signed where it must be small can only let more threads in.
void clip(const Plan& plan, const Comparison& test, const Clipping& clipping, Scope& scope, Code& out) {
  const auto left = step_within(plan, test.left, clipping.dim, clipping.extent);
  const auto right = step_within(plan, test.right, clipping.dim, clipping.extent);
  const int bits = plan.op(test.left).type.bits;
  if (!left || !right || *left == *right || bits < 32) return;
  if (test.is_unsigned() && (*left < 0 || *right < 0 || (bits > 32 && *right != 0))) return;
  if (!test.is_ordered() && std::abs(*left - *right) != 1) return;
  const char* how = test.code == Opcode::Eq                                ? "equal"
                    : test.code == Opcode::Ne                              ? "unequal"
                    : test.code == Opcode::SLt || test.code == Opcode::ULt ? "less"
                                                                           : "at_most";
  const std::string small = as_signed(scope.get(test.left)).text;
  const Expr large = scope.get(test.right);
  out.add("{}.keep_{}<{}>({}, {});", clipping.span, how, *left - *right, small,
          !test.is_unsigned() ? as_signed(large).text
          : bits > 32         ? "fsim::capped(" + large.text + ")"
                              : as_unsigned(large).text);
}

// Rows whose addresses follow on from each other make one line, unless a guard can be clipped only row by row.
void join_rows(const Plan& plan, Rows& rows) {
  const auto follows_on = [&](ValueId side) { return plan.values[side].shape.follows_on(plan.block); };
  Terms kept;
  for (const Term& term : rows.guards) {
    const auto test = as_comparison(plan, term);
    if (plan.uniform(term.value) || (test && follows_on(test->left) && follows_on(test->right))) {
      kept.push_back(term);
    } else if (!depends_on(plan, term.value, 0) || (test && step_within(plan, test->left, 0, rows.width) &&
                                                    step_within(plan, test->right, 0, rows.width))) {
      return;
    }
  }
  rows = {.width = volume(plan.block), .joined = true, .guards = std::move(kept)};
}

}  // namespace

Thread Rows::thread(const Plan& plan, const std::string& line, const std::string& column) const {
  const Expr zero = literal(kInt32, 0);
  Thread made{.index = {zero, zero, zero}};
  for (int dim = 0; dim < 3 && joined && column != "0"; ++dim) {
    if (plan.block.at(dim) > 1) made.index.at(dim) = index_of_thread(plan, column, dim);
  }
  made.number = lines == 1 ? column : fmt::format("{} * {} + {}", line, width, column);
  if (joined) return made;
  const std::string first = pieces == 1      ? ""
                            : across.empty() ? fmt::format("{} * {}", line, width)
                                             : fmt::format("{} % {} * {}", line, pieces, width);
  made.index.at(along) = {first.empty()   ? column
                          : column == "0" ? first
                                          : first + " + " + column,
                          kInt32, true, first.empty() ? Expr::Level::Primary : Expr::Level::Sum};
  std::int64_t inner = pieces;
  for (const int dim : across) {
    const std::string text = fmt::format("{}{}{}", line, inner > 1 ? fmt::format(" / {}", inner) : "",
                                         dim == across.back() ? "" : fmt::format(" % {}", plan.block.at(dim)));
    made.index.at(dim) = {text, kInt32, true, text == line ? Expr::Level::Primary : Expr::Level::Product};
    inner *= plan.block.at(dim);
  }
  return made;
}

Rows find_rows(const Plan& plan, int transfer) {
  const Movement& movement = plan.movements[transfer];
  const Op& op = plan.op(movement.burst.accesses.front());
  Rows rows;
  Terms guards = movement.off_chip.front().guards;
  // The last guard of an FCUDA copy picks the first thread of each row.
  if (op.code == Opcode::Copy) guards.pop_back();
  while (op.code != Opcode::Copy && rows.along < 2 && plan.block.at(rows.along) == 1) ++rows.along;
  if (op.code != Opcode::Copy) {
    const std::int64_t extent = plan.block.at(rows.along);
    for (rows.width = extent; rows.width > 1; --rows.width) {
      if (extent % rows.width == 0 &&
          step_within(plan, op.operands[0], rows.along, rows.width) == movement.burst.thread_bytes)
        break;
    }
    rows.lines = rows.pieces = extent / rows.width;
  }
  std::vector<int> skipped;
  for (int dim = rows.along + 1; dim < 3; ++dim) {
    // Rows that read the same addresses are fetched once.
    const bool is_shared = op.code == Opcode::Copy ? dim >= count_of(plan.kernel.arrays[op.on_chip].dims)
                                                   : op.code == Opcode::Load && movement.on_chip.empty() &&
                                                         !staged_dims(plan, transfer).at(dim);
    if (plan.block.at(dim) == 1) continue;
    (is_shared ? skipped : rows.across).push_back(dim);
    if (!is_shared) rows.lines *= plan.block.at(dim);
  }
  // A plain copy is wanted only where both its halves are.
  if (movement.on_chip.size() == 1 && op.code == Opcode::Load && !fills(plan, movement))
    std::ranges::copy(movement.on_chip.front().guards, std::back_inserter(guards));
  for (const Term& term : guards) split_terms(plan, term, rows.guards);
  std::erase_if(rows.guards, [&](const Term& term) {
    return std::ranges::any_of(skipped, [&](int dim) { return depends_on(plan, term.value, dim); });
  });
  if (op.code != Opcode::Copy && rows.along == 0 && rows.pieces == 1 && rows.lines > 1 &&
      !plan.hardware.transfers[transfer].row_by_row && plan.hardware.transfers[transfer].line == volume(plan.block))
    join_rows(plan, rows);
  rows.walked = rows.guards;
  if (fills(plan, movement)) {
    Terms stored;
    for (const Term& term : movement.on_chip.size() == 1 ? movement.on_chip[0].guards : Terms{})
      split_terms(plan, term, stored);
    std::erase_if(rows.walked, [&](const Term& term) { return std::ranges::find(stored, term) == stored.end(); });
  }
  return rows;
}

void clip(const Plan& plan, const Terms& terms, const Clipping& clipping, Scope& scope, Code& out) {
  Terms ordered = terms;
  // An inequality can trim only an end, so the ends must be known first.
  std::ranges::stable_partition(ordered, [&](const Term& term) {
    const auto test = as_comparison(plan, term);
    return !test || test->code != Opcode::Ne;
  });
  for (const Term& term : ordered) {
    if (std::ranges::any_of(clipping.unknown, [&](int dim) { return depends_on(plan, term.value, dim); })) continue;
    if (!depends_on(plan, term.value, clipping.dim) || clipping.extent == 1) {
      const Expr holds = scope.condition(term);
      out.add("{}.keep_if({});", clipping.span, holds.text);
    } else if (const auto test = as_comparison(plan, term)) {
      clip(plan, *test, clipping, scope, out);
    }
  }
}

}  // namespace fsim::translation
