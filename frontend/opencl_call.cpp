#include "frontend/opencl_call.h"

#include <llvm/Demangle/Demangle.h>

namespace fsim {

// LLVM's types have no sign, but the mangled name has: `vload4(unsigned long, float const AS1*)`.
BuiltinCall::BuiltinCall(llvm::CallInst& original) : IRBuilder(&original), call(original) {
  const std::string signature = llvm::demangle(original.getCalledFunction()->getName());
  auto [function, parameters] = llvm::StringRef(signature).split('(');
  name = function;
  element = parameters.consume_front("unsigned ") ? "u" : "";
  element += parameters.take_while([](char letter) { return letter >= 'a' && letter <= 'z'; });
}

llvm::Value* BuiltinCall::add_variable(llvm::Type* type) {
  return llvm::IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(type);
}

llvm::Value* BuiltinCall::element_of(llvm::Value* value, unsigned index) {
  return value->getType()->isVectorTy() ? CreateExtractElement(value, index) : value;
}

llvm::Value* BuiltinCall::assemble(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned)> make) {
  if (!type->isVectorTy()) return make(0);
  llvm::Value* vector = llvm::PoisonValue::get(type);
  for (unsigned index = 0; index < width_of(type); ++index) vector = CreateInsertElement(vector, make(index), index);
  return vector;
}

unsigned width_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector == nullptr ? 1 : vector->getNumElements();
}

}  // namespace fsim
