// Which banks and ports the accesses of a body need.
#pragma once

#include <map>
#include <vector>

#include "model/hardware.h"

namespace fsim {

// The banks that an access may reach, under the memory's present layout. It takes a port on every one of them.
std::vector<int> banks_reached(const Hardware& hardware, const Operation& access);

// Marks the accesses that go with an earlier one to another field of the same word, and so need no port.
void share_ports(Hardware& hardware);

// Whether the memory's ports limit the schedule. An arbitrated memory stalls at run time instead.
bool has_scheduled_ports(const Hardware& hardware, const Memory& memory);

// The least cycles in which the busiest bank can serve these accesses, all to one memory, and the ports that they take.
struct BankLoad {
  std::int64_t cycles = 0;
  std::int64_t ports = 0;
};
BankLoad bank_load(const Hardware& hardware, const std::vector<OperationId>& accesses);

// The accesses of a body that need a port, by memory.
std::map<MemoryId, std::vector<OperationId>> accesses_by_memory(const Hardware& hardware, const Body& body);

}  // namespace fsim
