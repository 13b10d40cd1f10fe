// Runs the shards of a sweep as a Slurm job array.
#pragma once

#include <vector>

#include "cli/study_commands.h"

namespace fsim {

// Submits those of the `count` shards, which are numbered from 1, and waits until they have ended, well or not. The
// nodes must see this executable, the sources and the folder at the same paths.
void run_shards_on_slurm(const RunOptions& options, const StudyOptions& study, const std::vector<int>& shards,
                         int count);

}  // namespace fsim
