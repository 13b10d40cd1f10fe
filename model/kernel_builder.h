// Appends operations to a Kernel, folding those that have a constant or an operand as their result.
#pragma once

#include <map>
#include <tuple>

#include "model/kernel.h"

namespace fsim {

class KernelBuilder {
 public:
  explicit KernelBuilder(Kernel& kernel) : kernel_(kernel) {}

  ValueId leaf(Opcode code, Type type, std::int64_t literal);
  ValueId constant(Type type, std::int64_t value);
  // Appends the operation to `body`, unless it folds away or is a leaf.
  ValueId add(Nodes& body, Op op);
  ValueId add(Nodes& body, Opcode code, Type type, std::vector<ValueId> operands, const Position& position);
  // For a Carried or a Result, which its loop lists.
  ValueId add_detached(Op op);

 private:
  Kernel& kernel_;
  std::map<std::tuple<Opcode, Type, std::int64_t>, ValueId> leaves_;
};

}  // namespace fsim
