// The config's `design` as it applies to each kernel of a whole program. A loop or an array that the common keys name
// need be in only one of them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/entry.h"
#include "model/hardware.h"

namespace fsim {

class ProgramDesign {
 public:
  // Fails on a bad value or on an unknown kernel.
  ProgramDesign(const Entry& config, std::vector<std::string> kernel_names, Warnings& warnings);

  Design of(const Kernel& kernel);
  void note_built(const Hardware& hardware);
  // Fails on a name that no kernel has, and warns of the keys of a kernel that was never launched.
  void check_all_used(Warnings& warnings) const;

 private:
  const Entry& config_;
  std::vector<std::string> kernel_names_;
  std::vector<std::string> launched_;
  std::vector<std::string> loops_;
  std::set<std::string> named_loops_;
  std::vector<std::string> arrays_;
};

}  // namespace fsim
