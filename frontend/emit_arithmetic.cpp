#include "frontend/emit_arithmetic.h"

#include <llvm/IR/Module.h>

#include <map>

namespace fsim {
namespace {

using llvm::Instruction;
using llvm::Value;

Value* emit_division(llvm::IRBuilder<>& builder, Opcode code, Value* dividend, Value* divisor) {
  llvm::Type* type = divisor->getType();
  Value* zero = llvm::ConstantInt::get(type, 0);
  const bool is_signed = code == Opcode::SDiv || code == Opcode::SRem;
  const bool quotient = code == Opcode::SDiv || code == Opcode::UDiv;
  // The host traps on a zero divisor, and on the least integer over -1.
  Value* by_zero = builder.CreateICmpEQ(divisor, zero);
  Value* negates =
      is_signed ? builder.CreateICmpEQ(divisor, llvm::ConstantInt::getAllOnesValue(type)) : builder.getFalse();
  Value* safe = builder.CreateSelect(builder.CreateOr(by_zero, negates), llvm::ConstantInt::get(type, 1), divisor);
  if (!quotient) return builder.CreateBinOp(is_signed ? Instruction::SRem : Instruction::URem, dividend, safe);
  Value* result = builder.CreateBinOp(is_signed ? Instruction::SDiv : Instruction::UDiv, dividend, safe);
  return builder.CreateSelect(by_zero, zero, builder.CreateSelect(negates, builder.CreateNeg(dividend), result));
}

Value* emit_shift(llvm::IRBuilder<>& builder, Opcode code, Value* value, Value* amount) {
  Value* most = llvm::ConstantInt::get(amount->getType(), amount->getType()->getIntegerBitWidth() - 1);
  Value* too_far = builder.CreateICmpUGT(amount, most);
  Value* clamped = builder.CreateSelect(too_far, most, amount);
  if (code == Opcode::AShr) return builder.CreateAShr(value, clamped);
  Value* shifted = code == Opcode::Shl ? builder.CreateShl(value, clamped) : builder.CreateLShr(value, clamped);
  return builder.CreateSelect(too_far, llvm::ConstantInt::get(value->getType(), 0), shifted);
}

Value* emit_maths(llvm::IRBuilder<>& builder, const Op& op, llvm::ArrayRef<Value*> operands) {
  llvm::Type* type = llvm_type(builder, op.type);
  if (!op.type.is_float) {
    const llvm::Intrinsic::ID id = llvm::Function::lookupIntrinsicID("llvm." + op.name);
    const bool scans = id == llvm::Intrinsic::ctlz || id == llvm::Intrinsic::cttz;
    return scans ? builder.CreateBinaryIntrinsic(id, operands[0], builder.getFalse())
                 : builder.CreateUnaryIntrinsic(id, operands[0]);
  }
  if (op.type.bits == 16) {
    std::vector<Value*> wide;
    for (Value* operand : operands) wide.push_back(builder.CreateFPExt(operand, builder.getDoubleTy()));
    return builder.CreateFPTrunc(emit_maths(builder, {.type = {64, true}, .name = op.name}, wide), type);
  }
  const std::vector<llvm::Type*> parameters(operands.size(), type);
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      op.name + (op.type.bits == 32 ? "f" : ""), llvm::FunctionType::get(type, parameters, false));
  // Ignoring errno lets LLVM use the instructions that exist for some of these.
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  return builder.CreateCall(callee, operands);
}

}  // namespace

llvm::Type* llvm_type(llvm::IRBuilder<>& builder, Type type) {
  if (!type.is_float) return builder.getIntNTy(type.bits);
  if (type.bits == 16) return builder.getHalfTy();
  return type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

Value* from_bits(llvm::IRBuilder<>& builder, Value* bits, Type type) {
  return builder.CreateBitCast(builder.CreateSExtOrTrunc(bits, builder.getIntNTy(type.bits)), llvm_type(builder, type));
}

Value* emit_arithmetic(llvm::IRBuilder<>& builder, const Op& op, llvm::ArrayRef<Value*> operands) {
  static const std::map<Opcode, Instruction::BinaryOps> binary = {
      {Opcode::Add, Instruction::Add},   {Opcode::Sub, Instruction::Sub},   {Opcode::Mul, Instruction::Mul},
      {Opcode::And, Instruction::And},   {Opcode::Or, Instruction::Or},     {Opcode::Xor, Instruction::Xor},
      {Opcode::FAdd, Instruction::FAdd}, {Opcode::FSub, Instruction::FSub}, {Opcode::FMul, Instruction::FMul},
      {Opcode::FDiv, Instruction::FDiv}};
  static const std::map<Opcode, llvm::CmpInst::Predicate> comparisons = {
      {Opcode::Eq, llvm::CmpInst::ICMP_EQ},   {Opcode::Ne, llvm::CmpInst::ICMP_NE},
      {Opcode::SLt, llvm::CmpInst::ICMP_SLT}, {Opcode::SLe, llvm::CmpInst::ICMP_SLE},
      {Opcode::ULt, llvm::CmpInst::ICMP_ULT}, {Opcode::ULe, llvm::CmpInst::ICMP_ULE}};
  static const std::map<Opcode, Instruction::CastOps> casts = {
      {Opcode::Trunc, Instruction::Trunc},   {Opcode::ZExt, Instruction::ZExt},
      {Opcode::SExt, Instruction::SExt},     {Opcode::Bitcast, Instruction::BitCast},
      {Opcode::SIToFP, Instruction::SIToFP}, {Opcode::UIToFP, Instruction::UIToFP}};
  llvm::Type* type = llvm_type(builder, op.type);
  Value* first = operands[0];
  if (binary.contains(op.code)) return builder.CreateBinOp(binary.at(op.code), first, operands[1]);
  if (comparisons.contains(op.code)) return builder.CreateICmp(comparisons.at(op.code), first, operands[1]);
  if (casts.contains(op.code)) return builder.CreateCast(casts.at(op.code), first, type);
  if (is_division(op.code)) return emit_division(builder, op.code, first, operands[1]);
  switch (op.code) {
    case Opcode::Select: return builder.CreateSelect(first, operands[1], operands[2]);
    case Opcode::FNeg: return builder.CreateFNeg(first);
    case Opcode::FCmp: return builder.CreateFCmp(static_cast<llvm::CmpInst::Predicate>(op.literal), first, operands[1]);
    case Opcode::FConvert: return builder.CreateFPCast(first, type);
    // A GPU saturates.
    case Opcode::FPToSI: return builder.CreateIntrinsic(type, llvm::Intrinsic::fptosi_sat, {first});
    case Opcode::FPToUI: return builder.CreateIntrinsic(type, llvm::Intrinsic::fptoui_sat, {first});
    case Opcode::Call: return emit_maths(builder, op, operands);
    default: return emit_shift(builder, op.code, first, operands[1]);
  }
}

}  // namespace fsim
