#include "frontend/emit_witness.h"

namespace fsim {
namespace {

using llvm::Value;

Value* as_number(llvm::IRBuilder<>& builder, std::initializer_list<Value*> flags) {
  Value* number = builder.getInt64(0);
  for (Value* flag : flags)
    number = builder.CreateOr(builder.CreateShl(number, 1), builder.CreateZExt(flag, builder.getInt64Ty()));
  return number;
}

Value* overflows(llvm::IRBuilder<>& builder, llvm::Intrinsic::ID id, llvm::ArrayRef<Value*> operands) {
  return builder.CreateExtractValue(builder.CreateBinaryIntrinsic(id, operands[0], operands[1]), 1);
}

Value* shifts_out(llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> operands, Value* result) {
  llvm::Type* type = result->getType();
  Value* amount = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, operands[1],
                                                llvm::ConstantInt::get(type, type->getIntegerBitWidth() - 1));
  return builder.CreateICmpNE(builder.CreateAShr(result, amount), operands[0]);
}

}  // namespace

Testimony emit_testimony(llvm::IRBuilder<>& builder, Opcode code, llvm::ArrayRef<Value*> operands, Value* result) {
  const auto negative = [&](int operand) { return builder.CreateIsNeg(operands[operand]); };
  switch (code) {
    case Opcode::Add: return {overflows(builder, llvm::Intrinsic::sadd_with_overflow, operands)};
    case Opcode::Sub: return {overflows(builder, llvm::Intrinsic::ssub_with_overflow, operands)};
    case Opcode::Mul: return {overflows(builder, llvm::Intrinsic::smul_with_overflow, operands)};
    case Opcode::Shl: return {shifts_out(builder, operands, result)};
    case Opcode::Trunc: return {builder.CreateICmpNE(builder.CreateSExt(result, operands[0]->getType()), operands[0])};
    // Read as unsigned, a value is linear only while it keeps its sign.
    case Opcode::ZExt: return {.decision = as_number(builder, {negative(0)})};
    case Opcode::ULt:
    case Opcode::ULe: return {.decision = as_number(builder, {negative(0), negative(1), result})};
    case Opcode::SLt:
    case Opcode::SLe: return {.decision = as_number(builder, {result})};
    // Values that differ at two corners may still meet between them, unless they differ in the same direction.
    case Opcode::Eq:
    case Opcode::Ne: return {.decision = as_number(builder, {builder.CreateICmpSLT(operands[0], operands[1]), result})};
    case Opcode::SDiv:
    case Opcode::UDiv:
    case Opcode::LShr:
    case Opcode::AShr: return {negative(0), result};
    case Opcode::SRem:
    case Opcode::URem:
    case Opcode::And: return {negative(0), builder.CreateSub(operands[0], result)};
    default: return {};
  }
}

}  // namespace fsim
