// `fsim sweep`, `fsim explore`, `fsim codesign` and `fsim advise`. Each returns what goes to standard output.
#pragma once

#include <string>
#include <vector>

#include "cli/run.h"

namespace fsim {

struct StudyOptions {
  std::string folder;
  int workers = 0;  // 0: one for each core
  bool quiet = false;
  // Of sweep.
  std::string shard;  // I/N
  bool slurm = false;
  int slurm_shards = 0;  // 0: by the number of points
  std::vector<std::string> sbatch_options;
  // Of explore.
  std::int64_t evaluations = 0;  // 0: by the size of the space
  bool exhaustive = false;
};

std::string sweep(const RunOptions& options, const StudyOptions& study, Warnings& warnings);
std::string explore(const RunOptions& options, const StudyOptions& study, Warnings& warnings);
std::string codesign(const RunOptions& options, const StudyOptions& study, Warnings& warnings);
// Its JSON is the list of the changes.
Reports advise(const RunOptions& options, const StudyOptions& study, Warnings& warnings);

}  // namespace fsim
