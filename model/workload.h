// The timing programs of all the blocks of a launch, and their totals.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/replay.h"

namespace fsim {

class Workload {
 public:
  // With `traced`, each call gets its Work.
  Workload(const Kernel& kernel, const Hardware& hardware, const Profile& profile, const Target& target,
           const Limits& limits, Warnings& warnings, bool traced = false);

  // Programs are kept up to a bound, and past it written again when they are wanted.
  std::shared_ptr<const BlockProgram> program(int record);
  // The fetch of an FCUDA stream's chunk, with which each core begins each round. Its origin is that of the chunk.
  [[nodiscard]] std::shared_ptr<const BlockProgram> round_program() const { return round_program_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const std::map<MemoryId, Meeting>& meetings() const { return replay_.meetings(); }

 private:
  void add_stream(const Fcuda::Stream& stream, const Tool& tool);

  const Hardware& hardware_;
  const Profile& profile_;
  Replay replay_;
  Totals totals_;
  std::vector<std::shared_ptr<const BlockProgram>> programs_;  // by record
  std::shared_ptr<const BlockProgram> round_program_;
};

}  // namespace fsim
