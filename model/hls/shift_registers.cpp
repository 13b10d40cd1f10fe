#include "model/hls/shift_registers.h"

#include <algorithm>
#include <map>
#include <set>

namespace fsim {

// A word is tapped if anything but the next word of the array reads it, or anything but an earlier one feeds it.
void find_shift_registers(Hardware& hardware) {
  std::map<MemoryId, std::set<int>> passed;
  std::map<MemoryId, std::set<int>> tapped;
  for (const Body& body : hardware.bodies) {
    for (const OperationId id : body.operations) {
      const Operation& user = hardware.operations[id];
      bool shifts = false;
      for (const OperationId operand : user.operands) {
        const Operation& source = hardware.operations[operand];
        if (source.code != Opcode::Load || !hardware.memories[source.memory].is_registers()) continue;
        const bool passes = body.pipelined && user.code == Opcode::Store && user.memory == source.memory &&
                            user.banks.size() == 1 && source.banks.size() == 1;
        (passes ? passed : tapped)[source.memory].insert(source.banks.begin(), source.banks.end());
        shifts = shifts || passes;
      }
      if (user.code == Opcode::Store && body.pipelined && !shifts)
        tapped[user.memory].insert(user.banks.begin(), user.banks.end());
    }
  }
  for (const auto& [id, words] : passed) {
    std::vector<std::int64_t>& stretches = hardware.memories[id].stretches;
    int last = kNone - 1;
    for (const int word : words) {
      if (tapped[id].contains(word)) continue;
      if (std::exchange(last, word) + 1 != word) stretches.push_back(0);
      ++stretches.back();
    }
  }
}

}  // namespace fsim
