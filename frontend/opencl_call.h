// A call of an OpenCL built-in, and the families of built-ins that are written out in its place.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string>

namespace fsim {

// It builds code before the call.
class BuiltinCall : public llvm::IRBuilder<> {
 public:
  explicit BuiltinCall(llvm::CallInst& original);

  llvm::CallInst& call;
  std::string name;
  std::string element;  // of the first argument, or of what that points to, as OpenCL spells it: uint

  [[nodiscard]] llvm::Value* argument(unsigned index) const { return call.getArgOperand(index); }
  [[nodiscard]] bool is_signed() const { return !element.starts_with('u'); }
  llvm::Value* add_variable(llvm::Type* type);
  // A scalar stands for every element.
  llvm::Value* element_of(llvm::Value* value, unsigned index);
  // A scalar or a vector of this type, whose elements `make` gives by their index.
  llvm::Value* assemble(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned)> make);
};

// 1 for a scalar.
unsigned width_of(const llvm::Type* type);

// Each gives the call's value, which for a call without one is anything but null; or null if it is of another family.
llvm::Value* expand_conversion(BuiltinCall& builtin);  // convert_*
llvm::Value* expand_access(BuiltinCall& builtin);      // vload*, vstore* and the atomics
llvm::Value* expand_printing(BuiltinCall& builtin);

// `mode` is empty, or ends in rte, rtz, rtp or rtn.
llvm::Value* convert_to_real(BuiltinCall& builtin, llvm::Value* value, llvm::Type* type, llvm::StringRef mode);

}  // namespace fsim
