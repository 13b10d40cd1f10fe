#include "model/invariants.h"

#include <algorithm>
#include <set>
#include <utility>

namespace fsim {

std::vector<const Node*> invariant_loads(const Kernel& kernel, const Node& loop) {
  std::set<ArrayId> written;
  walk(loop, [&](const Node& node) {
    if (node.kind == Node::Kind::Op && kernel.ops[node.value].writes_array())
      written.insert(kernel.buffer_of(kernel.ops[node.value].array));
  });
  const std::vector<ValueId>& carried = kernel.loops[loop.index].carried;
  std::set<ValueId> changing(carried.begin(), carried.end());
  std::set<ValueId> unknown_ahead;  // even for the first trip
  std::vector<const Node*> ahead;
  std::size_t needed = 0;
  bool tested = false;
  for (const Node& node : loop.body) {
    if (node.kind == Node::Kind::Exit && !std::exchange(tested, true) && !unknown_ahead.contains(node.value)) {
      ahead.push_back(&node);
      continue;
    }
    if (node.kind != Node::Kind::Op) break;
    const Op& op = kernel.ops[node.value];
    const auto uses = [&](const std::set<ValueId>& values) {
      return std::ranges::any_of(op.operands, [&](ValueId operand) { return values.contains(operand); });
    };
    const bool steady = op.code == Opcode::Load && kernel.arrays[op.array].space == Space::Global && !op.is_volatile &&
                        !written.contains(kernel.buffer_of(op.array)) && !uses(changing);
    if (steady || (is_integer(op.code) && !uses(unknown_ahead))) {
      ahead.push_back(&node);
    } else {
      unknown_ahead.insert(node.value);
    }
    if (steady) needed = ahead.size();
    if (uses(changing) || unknown_ahead.contains(node.value)) changing.insert(node.value);
  }
  ahead.resize(needed);
  return ahead;
}

}  // namespace fsim
