// The memories, FIFOs and AXI masters of HLS code, as its pragmas and the config ask for them.
#pragma once

#include <vector>

#include "model/design.h"
#include "model/hardware.h"
#include "model/profile.h"

namespace fsim {

// Whether any stream has both its ends inside the kernel.
bool has_own_streams(const Kernel& kernel, const Habits& habits);

// Makes a memory for each member of each array. Returns, by array, the id of its first.
std::vector<MemoryId> make_memories(Hardware& hardware, const Kernel& kernel, const Profile& profile,
                                    const Design& design, const Tool& tool, Warnings& warnings);

// Once dead hardware is gone: fails on a ROM that is written, and warns of an array that is not built.
void check_array_settings(const Hardware& hardware, const Design& config, Warnings& warnings);

}  // namespace fsim
