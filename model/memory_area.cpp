#include "model/memory_area.h"

#include <algorithm>
#include <map>

namespace fsim {
namespace {

constexpr std::int64_t kUramWords = 4096;

// How one bank is used.
struct Bank {
  int reads = 0;  // the most in a cycle
  int writes = 0;
  int ports = 1;
  std::int64_t accesses = 0;
  std::int64_t stores = 0;
};

std::map<int, Bank> banks_in_use(const Hardware& hardware, const std::vector<const Operation*>& accesses) {
  std::map<std::tuple<BodyId, int, int>, std::pair<int, int>> together;
  std::map<std::pair<BodyId, int>, int> dealt;
  std::map<int, Bank> banks;
  for (const Operation* access : accesses) {
    const Body& body = hardware.bodies[access->body];
    const bool replicated = hardware.is_hls() && hardware.memories[access->memory].storage == Storage::Ram1WNR;
    for (const int index : access->banks) {
      // The tool makes only as many copies as the II needs.
      const int cycle = replicated && body.pipelined ? dealt[{access->body, index}]++ : access->start;
      auto& [reading, writing] = together[{access->body, body.pipelined ? cycle % body.ii : cycle, index}];
      (access->writes() ? writing : reading) += access->alternates ? 0 : 1;
      Bank& bank = banks[index];
      bank = {std::max(bank.reads, reading), std::max(bank.writes, writing), std::max(bank.ports, reading + writing),
              bank.accesses + 1, bank.stores + (access->writes() ? 1 : 0)};
    }
  }
  return banks;
}

std::int64_t uram_blocks(std::int64_t words, int bits) { return ceil_div(words, kUramWords) * ceil_div(bits, 72); }

// A short FIFO is a shift register, and a long one a RAM. Reports charge either a fixed amount for its control.
Resources fifo_area(const Memory& memory, const Target& target) {
  constexpr Resources kControl{.lut = 68, .ff = 99};
  constexpr std::int64_t kLongestShift = 1024;  // bits
  constexpr std::int64_t kShortFifo = 8;
  Resources area = kControl;
  if (memory.fabric == Memory::Fabric::Lutram) area.lut += memory.fifo_depth / 32 * memory.bits();
  if (memory.fabric == Memory::Fabric::Uram) area.uram = uram_blocks(memory.fifo_depth, memory.bits());
  if (memory.fabric == Memory::Fabric::Bram ||
      (memory.fabric == Memory::Fabric::Auto && memory.fifo_depth * memory.bits() > kLongestShift &&
       memory.fifo_depth > kShortFifo))
    area += ram_area(target.part.family, memory.fifo_depth, memory.bits(), 2, true, false);
  return area;
}

Resources shift_register_area(const Memory& memory, const Family& family) {
  Resources area{.ff = memory.words() * memory.bits()};
  for (const std::int64_t words : memory.stretches) {
    if (words * memory.bits() < family.lutram_bits) continue;
    area.ff -= words * memory.bits();
    area += ram_area(family, words, memory.bits(), 2, false, false);
  }
  return area;
}

Resources bank_area(const Hardware& hardware, const Memory& memory, const Bank& bank, const Target& target) {
  const std::int64_t copies = memory.doubled ? memory.turns : 1;
  const int bits = memory.bits() * static_cast<int>(memory.reshaped ? memory.layout.banks() : 1);
  if (memory.kind == Memory::Kind::Stream)
    return memory.external ? Resources{.lut = multiplexer_luts(2)} : fifo_area(memory, target);
  if (memory.is_registers()) return {.lut = multiplexer_luts(bank.stores), .ff = memory.external ? 0 : bits * copies};
  // A bank that was dealt words in turn serves its share of the accesses that may reach it.
  const bool rotates =
      memory.storage == Storage::Ram1WNR && !memory.directed && (!memory.arbitrated || memory.read_ports == 0);
  const int ports = std::min(
      rotates ? static_cast<int>(ceil_div(
                    bank.ports,
                    std::max<std::int64_t>(bank.ports == bank.accesses - bank.stores ? memory.layout.banks() : 1, 1)))
              : bank.ports,
      memory.ports().ports);
  Resources area{.lut = (ports * multiplexer_luts(ceil_div(bank.accesses, std::max(bank.ports, 1)) +
                                                  (bank.accesses > bank.ports ? 1 : 0))) +
                        multiplexer_luts(bank.stores > 1 ? bank.stores + 1 : 0)};
  if (memory.external) return area;
  const Memory::Fabric fabric = fabric_of(memory, target);
  const bool both_ways = memory.directed ? memory.storage == Storage::RamT2P
                                         : hardware.is_hls() && bank.writes > 0 && target.tool.habits.counts_two_ports;
  const bool true_dual_port =
      both_ways || ports > 2 || (bank.writes > 0 && ports > 1 && std::max(bank.reads, bank.writes) > 1);
  if (fabric == Memory::Fabric::Uram) {
    area.uram = uram_blocks(memory.depth(), bits) * copies * std::max(ports - 1, 1);
  } else {
    area +=
        ram_area(target.part.family, memory.depth(), bits, ports, true_dual_port, fabric == Memory::Fabric::Lutram) *
        copies;
  }
  return area;
}

}  // namespace

Memory::Fabric fabric_of(const Memory& memory, const Target& target) {
  if (memory.fabric != Memory::Fabric::Auto) return memory.fabric;
  const int bits = memory.bits() * static_cast<int>(memory.reshaped ? memory.layout.banks() : 1);
  if (target.part.family.prefers_uram && target.tool.name == "vitis" && memory.kind != Memory::Kind::Constant &&
      !memory.external && memory.depth() > kUramWords / 2 && memory.depth() <= kUramWords)
    return Memory::Fabric::Uram;
  return memory.depth() * bits < target.part.family.lutram_bits ? Memory::Fabric::Lutram : Memory::Fabric::Bram;
}

Resources memory_area(const Hardware& hardware, const Memory& memory, const std::vector<const Operation*>& accesses,
                      const Target& target) {
  if (memory.kind == Memory::Kind::Global) {
    // Its handshakes, and the registers for its addresses.
    constexpr Resources kForAccess{.lut = 60, .ff = 64};
    return hardware.ports[memory.port].has_units() ? Resources{} : kForAccess * std::ssize(accesses);
  }
  if (!memory.stretches.empty()) return shift_register_area(memory, target.part.family);
  std::map<int, Bank> banks = banks_in_use(hardware, accesses);
  for (int bank = 0; !hardware.is_hls() && bank < memory.layout.banks(); ++bank) banks.try_emplace(bank);
  Resources area;
  for (const auto& [index, bank] : banks) area += bank_area(hardware, memory, bank, target);
  return area;
}

}  // namespace fsim
