// The buffers of one block slot, and which call owns each.
#pragma once

#include <boost/container/small_vector.hpp>

#include <array>
#include <systemc>
#include <vector>

#include "model/timing_program.h"

namespace fsim {

// The `number`th call of a task, from 1.
struct Ticket {
  TaskId task = kNone;
  std::int64_t number = 0;
};

using Tickets = boost::container::small_vector<Ticket, 4>;

// A buffer's banks belong to one task at a time, in the program's order. A doubled buffer has two sets of banks, and a
// call that refills it takes the set that is not in use.
class BramBanks : public sc_core::sc_module {
 public:
  BramBanks(const sc_core::sc_module_name& name, const Hardware& hardware);

  // Shared memory has no defined content when a block starts, so the next call to use each buffer refills it.
  void begin_block();
  // Queues a call for its buffers, and gives the calls that it must wait for. Calls are claimed in the program's order.
  Ticket claim(const Call& call, Tickets& awaited);
  [[nodiscard]] int half_in_use(MemoryId memory) const { return buffers_[memory].current; }
  // These block the calling process.
  void wait_for(const Ticket& ticket);
  void wait_for_at_most(std::int64_t unfinished_calls);

  void release(const Ticket& ticket);

 private:
  struct Buffer {
    std::array<Ticket, 2> owners;  // the last to claim each set; for a global buffer, the last to read and to write
    int current = 0;
    bool used_in_block = false;
  };

  [[nodiscard]] bool is_released(const Ticket& ticket) const {
    return ticket.task == kNone || released_[ticket.task] >= ticket.number;
  }

  const Hardware& hardware_;
  std::vector<Buffer> buffers_;         // by memory
  std::vector<std::int64_t> claimed_;   // by task
  std::vector<std::int64_t> released_;  // by task
  std::int64_t unfinished_ = 0;
  Ticket previous_;
  sc_core::sc_event changed_;
};

}  // namespace fsim
