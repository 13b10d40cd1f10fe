#include "frontend/loop_scopes.h"

#include <utility>

namespace fsim {

void LoopScopes::note_new_values() {
  while (origins_.size() < kernel_.ops.size()) origins_.push_back({current_, count_of(origins_)});
}

int LoopScopes::open(Loop loop) {
  note_new_values();
  kernel_.loops.push_back(std::move(loop));
  scopes_.push_back({.parent = current_});
  return current_ = count_of(scopes_) - 1;
}

int LoopScopes::add_exit() {
  scopes_[current_].exits.push_back(count_of(kernel_.ops));
  return count_of(scopes_[current_].exits) - 1;
}

void LoopScopes::close() {
  note_new_values();
  scopes_[current_].open = false;
  scopes_[current_].end = count_of(kernel_.ops) - 1;
  current_ = scopes_[current_].parent;
}

ValueId LoopScopes::visible(ValueId value) {
  note_new_values();
  const Origin origin = origins_[value];
  if (is_leaf(kernel_.ops[value].code) || origin.loop == kNone || scopes_[origin.loop].open) return value;
  Scope& scope = scopes_[origin.loop];
  if (!scope.results.contains(value)) {
    Op result{
        .type = kernel_.ops[value].type, .name = kernel_.ops[value].name, .position = kernel_.ops[value].position};
    // No thread that leaves by an earlier exit goes on to use the value.
    for (const ValueId first_after : scope.exits) {
      result.operands.push_back(origin.order < first_after ? value : builder_.constant(result.type, 0));
    }
    scope.results[value] = add_result(origin.loop, std::move(result));
  }
  return visible(scope.results[value]);
}

ValueId LoopScopes::exit_taken(int loop) {
  Op result{.type = kInt32, .position = kernel_.loops[loop].position};
  for (int exit = 0; exit < count_of(scopes_[loop].exits); ++exit)
    result.operands.push_back(builder_.constant(kInt32, exit));
  return add_result(loop, std::move(result));
}

ValueId LoopScopes::add_result(int loop, Op op) {
  note_new_values();
  op.code = Opcode::Result;
  kernel_.loops[loop].results.push_back(builder_.add_detached(std::move(op)));
  origins_.push_back({scopes_[loop].parent, scopes_[loop].end});
  return kernel_.loops[loop].results.back();
}

}  // namespace fsim
