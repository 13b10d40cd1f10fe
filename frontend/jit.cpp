#include "frontend/jit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include "frontend/native.h"
#include "frontend/passes.h"

namespace fsim {

CompiledCode::CompiledCode(const char* function, const char* passes, const std::function<void(llvm::Module&)>& emit) {
  llvm::orc::JITTargetMachineBuilder host = native_machine();
  const std::unique_ptr<llvm::TargetMachine> machine = take(host.createTargetMachine());

  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>(function, *context);
  module->setDataLayout(machine->createDataLayout());
  module->setTargetTriple(machine->getTargetTriple().str());
  emit(*module);
  const bool plain = module->getFunction(function)->hasOptNone();
  run_passes(*module, plain ? "verify" : passes, machine.get());
  if (plain) host.setCodeGenOptLevel(llvm::CodeGenOptLevel::None);

  jit_ = take(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(host)).create());
  check(jit_->addIRModule({std::move(module), std::move(context)}));
  function_ = take(jit_->lookup(function)).toPtr<void (*)(void*)>();
}

CompiledCode::~CompiledCode() = default;

}  // namespace fsim
