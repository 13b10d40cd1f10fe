// What all users of LLVM's JIT need.
#pragma once

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include "model/diagnostic.h"

namespace fsim {

inline void check(llvm::Error error) {
  if (error) throw Error(ExitCode::Internal, "internal", {}, "LLVM: " + llvm::toString(std::move(error)));
}

template <typename T>
T take(llvm::Expected<T> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

inline llvm::orc::JITTargetMachineBuilder native_machine() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  auto host = take(llvm::orc::JITTargetMachineBuilder::detectHost());
  // Results must not depend on whether this machine has a fused multiply-add.
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return host;
}

}  // namespace fsim
