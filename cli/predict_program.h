// Predicts a whole program, whose host code gives the launches and the data.
#pragma once

#include "cli/subject.h"

namespace fsim {

class WholeProgram : public Subject {
 public:
  [[nodiscard]] virtual const ProgramProfile& profile() const = 0;
  // As if the program had only these of its kernels, and no host.
  virtual ProgramPrediction evaluate_part(const std::vector<const KernelVariant*>& part, const Entry& config,
                                          Limits limits, Warnings& warnings) = 0;
};

// Null if the sources have no main().
std::unique_ptr<WholeProgram> prepare_program(const RunOptions& options, const Entry& config,
                                              const CompileRequest& sources, Limits limits, Warnings& warnings);

}  // namespace fsim
