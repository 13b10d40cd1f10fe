#include "frontend/device_calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "frontend/print_log.h"
#include "frontend/symbols.h"

namespace fsim {
namespace {

std::vector<llvm::CallInst*> calls_of(llvm::Function& kernel, const char* name) {
  std::vector<llvm::CallInst*> calls;
  llvm::Function* callee = kernel.getParent()->getFunction(name);
  if (callee == nullptr) return calls;
  for (llvm::User* user : callee->users()) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call != nullptr && call->getFunction() == &kernel) calls.push_back(call);
  }
  return calls;
}

llvm::Value* as_word(llvm::IRBuilder<>& builder, llvm::Value* value) {
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (type->isFloatingPointTy()) value = builder.CreateFPExt(value, builder.getDoubleTy());
  return builder.CreateZExtOrBitCast(value, builder.getInt64Ty());
}

llvm::GlobalVariable* log_of(llvm::Module& module) {
  if (llvm::GlobalVariable* log = module.getNamedGlobal(kPrintLog)) return log;
  auto* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), kPrintLogWords);
  return new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::ExternalLinkage,
                                  llvm::Constant::getNullValue(type), kPrintLog);
}

}  // namespace

void expand_printf(llvm::Function& kernel) {
  for (llvm::CallInst* call : calls_of(kernel, "vprintf")) {
    llvm::IRBuilder<> builder(call);
    auto* packed = llvm::dyn_cast<llvm::AllocaInst>(call->getArgOperand(1)->stripPointerCasts());
    const unsigned arguments = packed == nullptr ? 0 : packed->getAllocatedType()->getStructNumElements();
    std::vector<llvm::Value*> words{as_word(builder, call->getArgOperand(0)), builder.getInt64(arguments)};
    for (unsigned i = 0; i < arguments; ++i) {
      llvm::Type* type = packed->getAllocatedType();
      words.push_back(as_word(
          builder, builder.CreateLoad(type->getStructElementType(i), builder.CreateStructGEP(type, packed, i))));
    }
    llvm::Value* log = log_of(*kernel.getParent());
    llvm::Value* used = builder.CreateAtomicRMW(llvm::AtomicRMWInst::Add, log, builder.getInt64(words.size()),
                                                llvm::Align(8), llvm::AtomicOrdering::Monotonic);
    llvm::Value* record =
        builder.CreateGEP(builder.getInt64Ty(), log,
                          builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, used,
                                                        builder.getInt64(kPrintLogWords - 1 - words.size())));
    for (std::size_t i = 0; i < words.size(); ++i)
      builder.CreateStore(words[i], builder.CreateConstGEP1_64(builder.getInt64Ty(), record, i + 1));
    call->replaceAllUsesWith(builder.getInt32(arguments));
    call->eraseFromParent();
  }
}

void expand_indirect_textures(llvm::Function& kernel) {
  for (const char* name : {kTextureData, kTextureWord}) {
    for (llvm::CallInst* call : calls_of(kernel, name)) {
      llvm::Value* handle = call->getArgOperand(0);
      const auto* source = llvm::dyn_cast<llvm::CallInst>(handle);
      const llvm::StringRef from = source == nullptr ? "" : source->getCalledOperand()->getName();
      if (llvm::isa<llvm::Argument>(handle) || from.starts_with(kFieldSource) || from.starts_with(kTextureReference))
        continue;
      llvm::IRBuilder<> builder(call);
      llvm::Value* place = builder.CreateIntToPtr(handle, builder.getPtrTy());
      if (call->arg_size() > 1) place = builder.CreateGEP(builder.getInt64Ty(), place, call->getArgOperand(1));
      call->replaceAllUsesWith(builder.CreateLoad(call->getType(), place));
      call->eraseFromParent();
    }
  }
}

}  // namespace fsim
