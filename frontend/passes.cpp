#include "frontend/passes.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

#include "model/diagnostic.h"

namespace fsim {

void run_passes(llvm::Module& module, const char* pipeline, llvm::TargetMachine* machine) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  bool bad_debug_info = false;
  if (llvm::verifyModule(module, &stream, &bad_debug_info)) {
    throw Error(ExitCode::Internal, "internal", {}, "invalid LLVM IR: " + faults);
  }
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
    throw Error(ExitCode::Internal, "internal", {}, llvm::toString(std::move(error)));
  }
  passes.run(module, modules);
}

}  // namespace fsim
