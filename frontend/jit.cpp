#include "frontend/jit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

#include "frontend/emit_block.h"
#include "frontend/passes.h"

namespace fsim {
namespace {

// Far quicker than -O2, and all that thread loops need.
constexpr const char* kPipeline =
    "function(mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop(indvars),"
    "loop-vectorize,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

void check(llvm::Error error) {
  if (error) throw Error(ExitCode::Internal, "internal", {}, "LLVM: " + llvm::toString(std::move(error)));
}

template <typename T>
T take(llvm::Expected<T> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

}  // namespace

CompiledBlock::CompiledBlock(const Kernel& kernel, const Dim3& block) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto host = take(llvm::orc::JITTargetMachineBuilder::detectHost());
  // Results must not depend on whether this machine has a fused multiply-add.
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  const std::unique_ptr<llvm::TargetMachine> machine = take(host.createTargetMachine());

  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>(kernel.name, *context);
  module->setDataLayout(machine->createDataLayout());
  module->setTargetTriple(machine->getTargetTriple().str());
  mask_depths_ = emit_block(*module, kernel, block);
  run_passes(*module, kPipeline, machine.get());

  jit_ = take(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(host)).create());
  check(jit_->addIRModule({std::move(module), std::move(context)}));
  function_ = take(jit_->lookup(kBlockFunction)).toPtr<void (*)(Frame*)>();
}

CompiledBlock::~CompiledBlock() = default;

}  // namespace fsim
