// A function compiled to machine code.
#pragma once

#include <functional>
#include <memory>

namespace llvm {
class Module;
namespace orc {
class LLJIT;
}
}  // namespace llvm

namespace fsim {

class CompiledCode {
 public:
  // `emit` defines `function`, which takes one pointer. `passes` is an LLVM pipeline, which a function that is
  // `optnone` does without.
  CompiledCode(const char* function, const char* passes, const std::function<void(llvm::Module&)>& emit);
  ~CompiledCode();

  // UBSan would look for a type tag before the code, where no memory may be.
  __attribute__((no_sanitize("function"))) void run(void* argument) const { function_(argument); }

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  void (*function_)(void*) = nullptr;
};

}  // namespace fsim
