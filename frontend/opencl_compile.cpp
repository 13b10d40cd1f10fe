// compile() for OpenCL C. Once its built-ins and vectors are gone, an NDRange kernel is lowered as CUDA is, and a
// single work-item as HLS code is.
#include <fmt/format.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

#include "frontend/compile.h"
#include "frontend/hls_compile.h"
#include "frontend/lower.h"
#include "frontend/normalise.h"
#include "frontend/opencl_builtins.h"
#include "frontend/opencl_controls.h"
#include "model/rewrite.h"
#include "model/text.h"

namespace fsim {
namespace {

llvm::Function& choose_kernel(llvm::Module& module, const CompileRequest& request, std::vector<std::string>& names) {
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration() && function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
      names.push_back(function.getName().str());
  }
  if (names.empty())
    throw Error(ExitCode::BadSource, "no-kernel", {request.source}, "there is no __kernel function here");
  if (request.kernel.empty() && (names.size() == 1 || request.any_kernel)) return *module.getFunction(names.front());
  if (llvm::is_contained(names, request.kernel)) return *module.getFunction(request.kernel);
  throw Error(
      ExitCode::BadConfig, "unknown-kernel", request.kernel_setting,
      request.kernel.empty()
          ? fmt::format("there are several kernels; choose one with the key 'kernel': {}", fmt::join(names, ", "))
          : fmt::format("there is no kernel '{}'{}", request.kernel, suggest(request.kernel, names)));
}

// Most of the module is the library, which would only slow every pass down.
void drop_all_but(const std::vector<llvm::Function*>& wanted, llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!llvm::is_contained(wanted, &function)) function.deleteBody();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

// A vector argument is then read field by field, as a struct is.
llvm::Function& pass_vectors_in_memory(llvm::Function& kernel) {
  std::vector<llvm::Type*> types;
  for (const llvm::Argument& argument : kernel.args())
    types.push_back(argument.getType()->isVectorTy() ? llvm::PointerType::get(kernel.getContext(), 0)
                                                     : argument.getType());
  llvm::Function& made = *llvm::Function::Create(llvm::FunctionType::get(kernel.getReturnType(), types, false),
                                                 kernel.getLinkage(), "", kernel.getParent());
  made.takeName(&kernel);
  made.setIsNewDbgInfoFormat(kernel.IsNewDbgInfoFormat);
  made.setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);
  made.splice(made.begin(), &kernel);
  llvm::IRBuilder<> entry(&*made.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [old, argument] : llvm::zip(kernel.args(), made.args())) {
    argument.takeName(&old);
    const bool is_vector = old.getType()->isVectorTy();
    if (is_vector || old.hasByValAttr())
      argument.addAttr(
          llvm::Attribute::getWithByValType(made.getContext(), is_vector ? old.getType() : old.getParamByValType()));
    old.replaceAllUsesWith(is_vector ? static_cast<llvm::Value*>(entry.CreateLoad(old.getType(), &argument))
                                     : &argument);
  }
  return made;
}

void scalarise(llvm::Module& module) {
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  llvm::ScalarizerPass pass({.ScalarizeVariableInsertExtract = true, .ScalarizeLoadStore = true});
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) pass.run(function, analyses);
  }
}

// A pointer's type says where its buffer lies.
void place_arguments(llvm::Function& function, Symbols& symbols, Kernel& kernel) {
  constexpr unsigned kConstantSpace = 2;
  for (const llvm::Argument& argument : function.args()) {
    const auto array = symbols.array(&argument);
    if (!array || !argument.getType()->isPointerTy()) continue;
    const unsigned space = argument.getType()->getPointerAddressSpace();
    if (space == kSharedSpace) kernel.arrays[*array].space = Space::Shared;
    if (space == kConstantSpace) kernel.arrays[*array].space = Space::Constant;
  }
}

}  // namespace

Compiled compile_opencl(const CompileRequest& request, Warnings& warnings) {
  llvm::LLVMContext context;
  SourceFacts facts;
  const std::unique_ptr<llvm::Module> module = parse(request, context, facts, warnings);
  Compiled compiled{.source_hashes = facts.hashes};
  llvm::Function& written = choose_kernel(*module, request, compiled.kernel_names);
  std::set<std::string> functions;
  for (const llvm::Function* function : reached_from(written)) functions.insert(source_name(function->getName()));
  const WorkShape shape{is_declared_single(facts.opencl_controls, written.getName().str()) ||
                            (!request.many_work_items && !tells_work_items_apart(written)),
                        std::clamp(request.work_dims, 1, 3)};
  std::vector<Diagnostic> refused = expand_builtins(written, shape, warnings);
  llvm::Function& function = pass_vectors_in_memory(written);
  drop_all_but(reached_from(function), *module);
  scalarise(*module);

  Kernel& kernel = compiled.kernel;
  kernel.opencl.emplace();
  Symbols symbols(kernel, normal_file_name(request.headers.string()));
  symbols.read_signature(function);
  place_arguments(function, symbols, kernel);
  try {
    if (shape.single_item) {
      lower_hls(function, facts, symbols, kernel, warnings);
    } else {
      normalise(function, kernel.fcuda);
      lower(function, facts, symbols, kernel);
    }
  } catch (const Error& error) {
    if (refused.empty() || error.code() != ExitCode::BadSource) throw;
    std::ranges::copy(error.all(), std::back_inserter(refused));
  }
  if (!refused.empty()) throw Error(ExitCode::BadSource, one_for_each_line(refused));
  remove_dead_code(kernel);
  apply_opencl_controls(facts.opencl_controls, functions, symbols, kernel, warnings);
  return compiled;
}

}  // namespace fsim
