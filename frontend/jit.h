// A Kernel compiled to machine code for one block shape.
#pragma once

#include <memory>

#include "frontend/runtime.h"

namespace llvm::orc {
class LLJIT;
}

namespace fsim {

class CompiledBlock {
 public:
  CompiledBlock(const Kernel& kernel, const Dim3& block);
  ~CompiledBlock();

  void run(Frame& frame) const { function_(&frame); }
  [[nodiscard]] int mask_depths() const { return mask_depths_; }

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  void (*function_)(Frame*) = nullptr;
  int mask_depths_ = 1;
};

}  // namespace fsim
