// All the launches of a kernel as software, which can be timed on any number of processors.
#pragma once

#include <deque>
#include <vector>

#include "model/prediction.h"
#include "model/program_profile.h"
#include "sim/soft_run.h"

namespace fsim {

struct SoftPrediction {
  Prediction prediction;  // it has no resources, and no rows but one for the cache's ports
  CacheCounts cache;
};

class SoftKernel {
 public:
  // All but `limits` must outlive it.
  SoftKernel(const std::vector<const KernelVariant*>& variants, const SoftCore& core, const Target& target,
             const Limits& limits);

  [[nodiscard]] std::int64_t scratchpad_bytes() const;
  // Operations are always counted in full. Unless `exact`, the waits of many accesses are found from a sample.
  SoftPrediction predict(const Processor& processor, const Limits& limits, bool exact);

 private:
  const SoftCore& core_;
  const Target& target_;
  std::vector<const KernelVariant*> variants_;
  std::deque<SoftCode> codes_;
  std::deque<SoftLaunch> launches_;
  std::vector<std::int64_t> repeats_;  // by launch
};

}  // namespace fsim
