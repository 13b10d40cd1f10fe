// Prints a whole kernel: its tables, its functions, its cores and the top function with its interface.
#pragma once

#include <string>
#include <vector>

#include "translate/context.h"

namespace fsim::translation {

// Of the top function.
struct Argument {
  std::string name;
  std::string shared_name;  // which is equal for the cores' copies of one
  Symbol symbol;
  Declared memory;  // unless it is a scalar
  int grid_dim = kNone;
  std::string declaration;

  [[nodiscard]] bool is_scalar() const { return symbol.kind == Symbol::Kind::Scalar; }
};

struct KernelSource {
  std::string top;
  std::vector<Argument> arguments;
  Code prototype;
  Code code;
};

// `pointer` is as for a Context.
KernelSource print_kernel(const Plan& plan, const Profile& profile, const Target& target, const std::string& pointer,
                          Warnings& warnings);

}  // namespace fsim::translation
