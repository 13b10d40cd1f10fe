#include "frontend/hls_maths.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>

#include "model/text.h"

namespace fsim {
namespace {

// As in fsim_built_maths.h.
bool is_built(llvm::StringRef name) {
  static const std::vector<std::string> names =
      split("frexp ldexp scalbn scalbln ilogb logb nextafter remquo modf lround llround lrint llrint nan sincos", ' ');
  return llvm::is_contained(names, name) || (name.consume_back("f") && llvm::is_contained(names, name));
}

// frexp's intrinsic returns the exponent too, where the function stores it.
void call_instead(llvm::CallInst& call, const std::string& name) {
  llvm::IRBuilder<> builder(&call);
  std::vector<llvm::Value*> arguments(call.arg_begin(), call.arg_end());
  const bool gives_pair = call.getType()->isStructTy();
  if (gives_pair)
    arguments.push_back(
        llvm::IRBuilder<>(&call.getFunction()->getEntryBlock().front()).CreateAlloca(builder.getInt32Ty()));
  std::vector<llvm::Type*> types;
  types.reserve(arguments.size());
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(gives_pair ? types[0] : call.getType(), types, false);
  llvm::Value* result = builder.CreateCall(call.getModule()->getOrInsertFunction(name, type), arguments);
  if (gives_pair) {
    result = builder.CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0);
    result = builder.CreateInsertValue(result, builder.CreateLoad(builder.getInt32Ty(), arguments.back()), 1);
  }
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

// Clang makes intrinsics of some of the calls.
void restore_calls(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::StringRef name = function.getName().split('.').second.split('.').first;
    if (!function.isIntrinsic() || !is_built(name)) continue;
    const llvm::Type* real = function.getArg(0)->getType();
    if (!real->isFloatTy() && !real->isDoubleTy()) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users()))
      call_instead(*llvm::cast<llvm::CallInst>(user), name.str() + (real->isFloatTy() ? "f" : ""));
  }
}

}  // namespace

void link_built_maths(std::unique_ptr<llvm::Module>& module, const CompileRequest& request, Warnings& warnings) {
  restore_calls(*module);
  const auto is_missing = [](const llvm::Function& function) {
    return function.isDeclaration() && is_built(function.getName());
  };
  if (llvm::none_of(*module, is_missing)) return;
  const CompileRequest library{
      .source = (request.headers / "hls/fsim/libm.h").string(), .headers = request.headers, .language = Language::Hls};
  SourceFacts unused;
  link(module, parse(library, module->getContext(), unused, warnings), request.source, llvm::Linker::LinkOnlyNeeded);
}

}  // namespace fsim
