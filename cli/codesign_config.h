// What the config says to `fsim codesign`: the processors to try, their figures, and what each kernel may become.
#pragma once

#include <string>
#include <vector>

#include "cli/design_space.h"
#include "cli/predict_program.h"
#include "model/soft_core.h"

namespace fsim {

struct CodesignSettings {
  SoftCore core;
  std::vector<Processor> processors;
  std::int64_t evaluations = 0;  // of each kernel's hardware, at the most
};

enum class Pin : std::uint8_t { Software, Hardware, Free };

// The instances of a template, and overloads, are one.
struct CodesignKernel {
  std::string name;
  std::vector<const KernelVariant*> variants;
  Grid grid;
  std::int64_t evaluations = 0;  // of its first search
  Pin pin = Pin::Free;
};

// It needs no program, so that a mistake need not wait for one to run.
CodesignSettings read_codesign(const PointRunner& runner);
// In the order of their first launches.
std::vector<CodesignKernel> read_kernels(const PointRunner& runner, const CodesignSettings& settings,
                                         const WholeProgram& program);

PointSettings settings_of(const Processor& processor);

}  // namespace fsim
