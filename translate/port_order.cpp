// The pass over a Plan that keeps its updates of off-chip memory in order.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "translate/plan.h"

namespace fsim::translation {
namespace {

// A single store through a port with bursts, which a later trip may read.
const Op* find_update(const Plan& plan, std::span<const Node> nodes, bool only_atomic) {
  const Hardware& hardware = plan.hardware;
  std::set<ArrayId> read;
  std::vector<const Op*> stores;
  plan.walk(nodes, true, [&](const Node& node) {
    if (node.kind != Node::Kind::Op || plan.moved.contains(node.value)) return;
    const Op& op = plan.op(node.value);
    if (op.code == Opcode::Load) read.insert(op.array);
    if (op.code == Opcode::Store && (op.atomic || !only_atomic)) stores.push_back(&op);
  });
  for (const Op* store : stores) {
    const auto shares_port = [&](const Transfer& transfer) {
      return hardware.memories[transfer.buffer].port == hardware.memories[store->array].port;
    };
    if (read.contains(store->array) && std::ranges::any_of(hardware.transfers, shares_port)) return store;
  }
  return nullptr;
}

}  // namespace

void order_port_updates(Plan& plan, Warnings& warnings) {
  const auto warn = [&](const Op& store) {
    warnings.add(
        "translation-differs", plan.kernel.locate(store.position),
        fmt::format("the emitted code does not pipeline this update of '{}', since Vitis HLS would not keep it in "
                    "order on a port that also makes bursts",
                    plan.kernel.arrays[store.array].name));
  };
  for (LoopStyle& style : plan.loops) {
    const Op* store = style.node != nullptr && (style.pipelined || style.flattened)
                          ? find_update(plan, style.node->body, false)
                          : nullptr;
    if (store == nullptr) continue;
    style.pipelined = style.flattened = false;
    warn(*store);
  }
  for (const Segment& segment : plan.segments) {
    ThreadLoop& loop = plan.thread_loops[segment.thread_loop];
    if (loop.in_pipeline && segment.loop != kNone && !plan.loops[segment.loop].flattened)
      loop.in_pipeline = loop.flattened = loop.by_hand = false;
    for (const Part& part : segment.parts) {
      const Op* store = find_update(plan, part.nodes, true);
      loop.updates_port = loop.updates_port || store != nullptr;
      if (store != nullptr && std::exchange(loop.pipelined, false)) warn(*store);
    }
  }
}

}  // namespace fsim::translation
