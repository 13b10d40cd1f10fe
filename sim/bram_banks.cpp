#include "sim/bram_banks.h"

namespace fsim {

BramBanks::BramBanks(const sc_core::sc_module_name& name, const Hardware& hardware)
    : sc_module(name),
      hardware_(hardware),
      buffers_(hardware.memories.size()),
      claimed_(hardware.tasks.size()),
      released_(hardware.tasks.size()) {}

void BramBanks::begin_block() {
  for (MemoryId memory = 0; memory < count_of(buffers_); ++memory) {
    buffers_[memory].used_in_block = false;
    // Blocks are independent, so global memory orders only the calls of one.
    if (hardware_.memories[memory].kind == Memory::Kind::Global) buffers_[memory] = {};
  }
}

Ticket BramBanks::claim(const Call& call, Tickets& awaited) {
  const Ticket ticket{call.task, ++claimed_[call.task]};
  ++unfinished_;
  const auto await = [&](const Ticket& other) {
    if (!is_released(other)) awaited.push_back(other);
  };
  if (call.follows) await(previous_);
  for (const BufferUse& use : call.uses) {
    const Memory& memory = hardware_.memories[use.memory];
    Buffer& buffer = buffers_[use.memory];
    if (memory.kind == Memory::Kind::Global) {
      await(buffer.owners[1]);
      if (use.writes) await(buffer.owners[0]);
      buffer.owners.at(use.writes ? 1 : 0) = ticket;
      continue;
    }
    const bool fresh = !buffer.used_in_block || (use.refills && buffer.owners.at(buffer.current).task != call.task);
    if (memory.doubled && fresh) buffer.current = 1 - buffer.current;
    buffer.used_in_block = true;
    await(std::exchange(buffer.owners.at(buffer.current), ticket));
  }
  return previous_ = ticket;
}

void BramBanks::wait_for(const Ticket& ticket) {
  while (!is_released(ticket)) wait(changed_);
}

void BramBanks::wait_for_at_most(std::int64_t unfinished_calls) {
  while (unfinished_ > unfinished_calls) wait(changed_);
}

void BramBanks::release(const Ticket& ticket) {
  released_[ticket.task] = ticket.number;
  --unfinished_;
  changed_.notify();
}

}  // namespace fsim
