// The built-ins that reach memory: vload*, vstore* and the atomics.
#include <map>

#include "frontend/opencl_call.h"

namespace fsim {
namespace {

using llvm::Value;

// The offset and the pointer are the last two arguments.
Value* expand_vector_access(BuiltinCall& code, bool writes) {
  const llvm::StringRef name = code.name;
  llvm::Type* vector = writes ? code.argument(0)->getType() : code.call.getType();
  llvm::Type* stored = name.contains("_half") ? code.getHalfTy() : vector->getScalarType();
  const unsigned width = width_of(vector);
  const unsigned stride = width == 3 && name.contains("a_half") ? 4 : width;
  Value* offset = code.CreateMul(code.argument(writes ? 1 : 0), code.getInt64(stride));
  Value* first = code.CreateGEP(stored, code.argument(writes ? 2 : 1), offset);
  const auto place = [&](unsigned index) { return code.CreateConstGEP1_64(stored, first, index); };
  if (!writes) {
    return code.assemble(vector, [&](unsigned index) {
      Value* value = code.CreateLoad(stored, place(index));
      return stored->isHalfTy() ? code.CreateFPCast(value, vector->getScalarType()) : value;
    });
  }
  for (unsigned index = 0; index < width; ++index) {
    Value* value = code.element_of(code.argument(0), index);
    code.CreateStore(stored->isHalfTy() ? convert_to_real(code, value, stored, name) : value, place(index));
  }
  return first;
}

// Every order and scope that OpenCL 2.0 can ask for is met by the strongest.
Value* expand_atomic(BuiltinCall& code, llvm::StringRef name) {
  using Update = llvm::AtomicRMWInst;
  constexpr auto kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
  const std::map<llvm::StringRef, Update::BinOp> updates = {{"add", Update::Add},
                                                            {"inc", Update::Add},
                                                            {"sub", Update::Sub},
                                                            {"dec", Update::Sub},
                                                            {"and", Update::And},
                                                            {"or", Update::Or},
                                                            {"xor", Update::Xor},
                                                            {"xchg", Update::Xchg},
                                                            {"exchange", Update::Xchg},
                                                            {"min", code.is_signed() ? Update::Min : Update::UMin},
                                                            {"max", code.is_signed() ? Update::Max : Update::UMax}};
  name.consume_front("fetch_");
  name.consume_back("_explicit");
  llvm::Type* type = code.call.getType();
  if (name == "load") return code.CreateLoad(type, code.argument(0));
  if (name == "store" || name == "init") return code.CreateStore(code.argument(1), code.argument(0));
  if (name == "cmpxchg") {
    return code.CreateExtractValue(
        code.CreateAtomicCmpXchg(code.argument(0), code.argument(1), code.argument(2), {}, kOrder, kOrder), 0);
  }
  if (!updates.contains(name) || (type->isFloatingPointTy() && updates.at(name) != Update::Xchg)) return nullptr;
  Value* operand = name == "inc" || name == "dec" ? llvm::ConstantInt::get(type, 1) : code.argument(1);
  return code.CreateAtomicRMW(updates.at(name), code.argument(0), operand, {}, kOrder);
}

}  // namespace

Value* expand_access(BuiltinCall& builtin) {
  llvm::StringRef name = builtin.name;
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return expand_vector_access(builtin, name.starts_with("vstore"));
  return name.consume_front("atomic_") || name.consume_front("atom_") ? expand_atomic(builtin, name) : nullptr;
}

}  // namespace fsim
