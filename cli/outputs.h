// What a run writes: the `save` and `expect` keys of `args`, and the check that no output destroys an input.
#pragma once

#include "cli/arguments.h"
#include "cli/run.h"

namespace fsim {

// Fails if the run would write a file that it reads, or writes already. `sources` has their hashes by name.
void check_outputs(const RunOptions& options, const Entry& config, const std::map<std::string, std::string>& sources,
                   const Data& data);

// Saves first, so that a buffer which is not as expected can be looked at.
void save_and_check(const Data& data, const Kernel& kernel);

}  // namespace fsim
