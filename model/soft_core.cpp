#include "model/soft_core.h"

#include <bit>

#include "model/operators.h"

namespace fsim {

Resources processor_area(const Processor& processor, std::int64_t scratchpad_kb, const SoftCore& core,
                         const Family& family) {
  constexpr int kWordBits = 8 * SoftCore::kWordBytes;
  const auto ram = [&](std::int64_t words, int bits) {
    return ram_area(family, words, bits, 1, false, words * bits < family.lutram_bits);
  };
  Resources each_core = core.core_area;
  each_core += ram((scratchpad_kb << 10) / SoftCore::kWordBytes, kWordBits);

  const std::int64_t bank_bytes = processor.cache_bytes() / processor.banks;
  // The address above a way's index, the line's age among the ways, and whether it is valid and dirty.
  const auto log2 = [](std::int64_t power) { return std::countr_zero(static_cast<std::uint64_t>(power)); };
  const int tag_bits = kWordBits - log2(processor.cache_bytes() / core.ways) + log2(core.ways) + 2;
  Resources each_bank = core.bank_area;
  each_bank += ram(bank_bytes / SoftCore::kWordBytes, kWordBits);
  each_bank += ram(bank_bytes / core.line_bytes, tag_bits);
  each_bank += core.crosspoint_area * processor.cores;

  Resources area = core.system_area;
  area += each_core * processor.cores;
  area += each_bank * processor.banks;
  return area;
}

Cycles handshake_cycles(const Kernel& kernel, const SoftCore& core) {
  std::int64_t words = 2;  // start and done
  for (const Parameter& parameter : kernel.parameters) words += ceil_div(parameter.scalar.bytes, SoftCore::kWordBytes);
  for (const Array& array : kernel.arrays) words += array.space == Space::Global ? 1 : 0;
  return words * core.cycles.axi_lite;
}

}  // namespace fsim
