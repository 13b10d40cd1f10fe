// Applies what the config or a pragma asks of one on-chip memory, in any language.
#pragma once

#include "model/hardware.h"

namespace fsim {

constexpr std::int64_t kMostBanks = 1 << 16;

// Fails on a dimension that the memory does not have, and past kMostBanks.
void apply_partition(Memory& memory, const Partition& partition, bool by_config, Warnings& warnings);

// Fails if the settings ask for a ROM and a live operation writes the memory.
void check_rom(const Hardware& hardware, MemoryId memory, const ArraySettings& settings);

}  // namespace fsim
