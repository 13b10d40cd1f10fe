#include "frontend/lower_instructions.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfo.h>

#include <algorithm>

namespace fsim {

namespace {

// Beyond passing them on.
bool works_on_vectors(const llvm::Instruction& instruction) {
  const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
  if (llvm::isa<llvm::SelectInst>(instruction)) return is_vector(instruction.getOperand(0));
  return !llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::ExtractValueInst, llvm::InsertValueInst, llvm::FreezeInst>(
             instruction) &&
         (is_vector(&instruction) || llvm::any_of(instruction.operands(), is_vector));
}

}  // namespace

void InstructionLowering::refuse(const std::string& text) {
  const Location where = kernel_.locate(position_);
  const bool repeated = std::ranges::any_of(unsupported, [&](const Diagnostic& earlier) {
    return earlier.where.file == where.file && earlier.where.line == where.line;
  });
  if (!repeated) unsupported.push_back({"unsupported", Severity::Error, where, text});
}

std::vector<InstructionLowering::Field> InstructionLowering::fields(llvm::Type* type) {
  if (type->isVoidTy()) return {};
  if (type->isPointerTy()) return {{kInt32, 0, true}, {kInt64}};
  if (type->isHalfTy()) return {{{16, true}}};
  if (type->isFloatTy() || type->isDoubleTy()) return {{{type->isFloatTy() ? 32 : 64, true}}};
  if (type->isIntegerTy() && (type->getIntegerBitWidth() <= 64 || kernel_.is_hls()))
    return {{{static_cast<int>(type->getIntegerBitWidth())}}};
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return fields(llvm::ArrayType::get(vector->getElementType(), vector->getNumElements()));
  if (!type->isAggregateType()) {
    refuse(fmt::format("fsim cannot model this type: only integers{}, half, float and double",
                       kernel_.is_hls() ? "" : " up to 64 bits"));
    return {{kInt64}};
  }
  auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  std::vector<Field> all;
  for (unsigned i = 0; i < (structure != nullptr ? structure->getNumElements() : type->getArrayNumElements()); ++i) {
    llvm::Type* member = structure != nullptr ? structure->getElementType(i) : type->getArrayElementType();
    const std::uint64_t offset = structure != nullptr ? layout_.getStructLayout(structure)->getElementOffset(i)
                                                      : layout_.getTypeAllocSize(member) * i;
    for (const Field& field : fields(member))
      all.push_back({field.type, field.offset + static_cast<std::int64_t>(offset), field.begins_pointer});
  }
  return all;
}

Parts InstructionLowering::zeros(llvm::Type* type) {
  if (type->isPointerTy()) return {builder_.constant(kInt32, kNone), builder_.constant(kInt64, 0)};
  Parts all;
  for (const Field& field : fields(type)) all.push_back(builder_.constant(field.type, 0));
  return all;
}

ValueId InstructionLowering::emit(Opcode code, Type type, std::vector<ValueId> operands, std::int64_t literal) {
  return builder_.add(
      *body_, {.code = code, .type = type, .operands = std::move(operands), .literal = literal, .position = position_});
}

ValueId InstructionLowering::resize(ValueId value, Type type, Opcode extend) {
  const int bits = kernel_.ops[value].type.bits;
  if (bits == type.bits) return value;
  return emit(bits < type.bits ? extend : Opcode::Trunc, type, {value});
}

ValueId InstructionLowering::offset_by(ValueId offset, std::int64_t bytes) {
  return emit(Opcode::Add, kInt64, {offset, builder_.constant(kInt64, bytes)});
}

// One that a literal cannot hold is put together from pieces, where it is used.
ValueId InstructionLowering::integer_constant(Type type, const llvm::APInt& value) {
  constexpr unsigned kPiece = 62;
  if (value.getSignificantBits() <= 64) return builder_.constant(type, value.getSExtValue());
  const ValueId high =
      emit(Opcode::Shl, type, {integer_constant(type, value.ashr(kPiece)), builder_.constant(type, kPiece)});
  return emit(Opcode::Or, type, {high, builder_.constant(type, value.trunc(kPiece).zext(64).getSExtValue())});
}

Parts InstructionLowering::parts(const llvm::Value* value) {
  if (const auto known = values_.find(value); known != values_.end()) {
    Parts all = known->second;
    for (ValueId& part : all) part = scopes_.visible(part);
    return all;
  }
  llvm::Type* type = value->getType();
  if (const auto index = symbols_.parameter(value))
    return {builder_.leaf(Opcode::Parameter, fields(type)[0].type, *index)};
  if (const auto array = symbols_.array(value))
    return {builder_.constant(kInt32, *array), builder_.constant(kInt64, 0)};
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value))
    return {integer_constant(fields(type)[0].type, integer->getValue())};
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
    return {builder_.constant(fields(type)[0].type, real->getValue().bitcastToAPInt().sextOrTrunc(64).getSExtValue())};
  }
  if (llvm::isa<llvm::ConstantExpr>(value)) return lower_operator(*llvm::cast<llvm::Operator>(value));
  if ((type->isAggregateType() || type->isVectorTy()) && llvm::isa<llvm::Constant>(value)) {
    Parts all;
    for (unsigned i = 0; const llvm::Constant* member = llvm::cast<llvm::Constant>(value)->getAggregateElement(i);
         ++i) {
      std::ranges::copy(parts(member), std::back_inserter(all));
    }
    return all;
  }
  if (llvm::isa<llvm::Function>(value)) refuse("fsim cannot model a pointer to a function");
  return zeros(type);
}

void InstructionLowering::bind(llvm::Instruction& instruction, Parts parts) {
  if (!parts.empty() && !is_leaf(kernel_.ops[parts.back()].code) && kernel_.ops[parts.back()].code != Opcode::Call) {
    llvm::SmallVector<llvm::DbgValueInst*> calls;
    llvm::SmallVector<llvm::DbgVariableRecord*> records;
    llvm::findDbgValues(calls, &instruction, &records);
    std::string& name = kernel_.ops[parts.back()].name;
    // An inlined function's parameter is only another name for the caller's variable.
    for (const llvm::DbgVariableRecord* record : records) {
      if (name.empty() && !record->getVariable()->isParameter()) name = record->getVariable()->getName().str();
    }
  }
  values_[&instruction] = std::move(parts);
}

void InstructionLowering::lower(llvm::Instruction& instruction, Nodes& body) {
  body_ = &body;
  if (const Position here = symbols_.position(instruction.getDebugLoc()); here.line > 0) position_ = here;
  if (symbols_.parameter(&instruction) || symbols_.array(&instruction)) return;
  volatile_ = instruction.isVolatile();
  if (works_on_vectors(instruction)) {
    bind(instruction, lower_vector(instruction));
  } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    bind(instruction, lower_call(*call));
  } else if (const auto* read = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    bind(instruction, lower_load(*read));
  } else if (const auto* write = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    lower_store(*write);
  } else if (const auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    bind(instruction, {lower_atomic(*atomic)});
  } else if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    bind(instruction, lower_compare_exchange(*exchange));
  } else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    bind(instruction, lower_member(instruction, extract->getIndices()));
  } else if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
    bind(instruction, lower_member(instruction, insert->getIndices()));
  } else if (const auto* integers = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
    bind(instruction, {lower_comparison(*integers)});
  } else if (const auto* reals = llvm::dyn_cast<llvm::FCmpInst>(&instruction)) {
    bind(instruction, {emit(Opcode::FCmp, kBool, {scalar(reals->getOperand(0)), scalar(reals->getOperand(1))},
                            reals->getPredicate())});
  } else {
    bind(instruction, lower_operator(llvm::cast<llvm::Operator>(instruction)));
  }
}

Parts InstructionLowering::lower_operator(const llvm::Operator& op) {
  using llvm::Instruction;
  static const std::map<unsigned, Opcode> direct = {{Instruction::Add, Opcode::Add},
                                                    {Instruction::Sub, Opcode::Sub},
                                                    {Instruction::Mul, Opcode::Mul},
                                                    {Instruction::SDiv, Opcode::SDiv},
                                                    {Instruction::UDiv, Opcode::UDiv},
                                                    {Instruction::SRem, Opcode::SRem},
                                                    {Instruction::URem, Opcode::URem},
                                                    {Instruction::And, Opcode::And},
                                                    {Instruction::Or, Opcode::Or},
                                                    {Instruction::Xor, Opcode::Xor},
                                                    {Instruction::Shl, Opcode::Shl},
                                                    {Instruction::LShr, Opcode::LShr},
                                                    {Instruction::AShr, Opcode::AShr},
                                                    {Instruction::Trunc, Opcode::Trunc},
                                                    {Instruction::ZExt, Opcode::ZExt},
                                                    {Instruction::SExt, Opcode::SExt},
                                                    {Instruction::FAdd, Opcode::FAdd},
                                                    {Instruction::FSub, Opcode::FSub},
                                                    {Instruction::FMul, Opcode::FMul},
                                                    {Instruction::FDiv, Opcode::FDiv},
                                                    {Instruction::FNeg, Opcode::FNeg},
                                                    {Instruction::FPExt, Opcode::FConvert},
                                                    {Instruction::FPTrunc, Opcode::FConvert},
                                                    {Instruction::SIToFP, Opcode::SIToFP},
                                                    {Instruction::UIToFP, Opcode::UIToFP},
                                                    {Instruction::FPToSI, Opcode::FPToSI},
                                                    {Instruction::FPToUI, Opcode::FPToUI},
                                                    {Instruction::BitCast, Opcode::Bitcast}};
  if (const auto found = direct.find(op.getOpcode()); found != direct.end()) {
    std::vector<ValueId> operands;
    for (const llvm::Value* operand : op.operands()) operands.push_back(scalar(operand));
    return {emit(found->second, fields(op.getType())[0].type, std::move(operands))};
  }
  switch (op.getOpcode()) {
    case Instruction::GetElementPtr: return lower_address(llvm::cast<llvm::GEPOperator>(op));
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze: return parts(op.getOperand(0));
    case Instruction::PtrToInt:
      return {resize(address(parts(op.getOperand(0))), fields(op.getType())[0].type, Opcode::ZExt)};
    case Instruction::Select: {
      Parts chosen = parts(op.getOperand(1));
      const Parts other = parts(op.getOperand(2));
      for (int i = 0; i < count_of(chosen); ++i) {
        chosen[i] = emit(Opcode::Select, kernel_.ops[chosen[i]].type, {scalar(op.getOperand(0)), chosen[i], other[i]});
      }
      return chosen;
    }
    case Instruction::FRem:
      return {builder_.add(*body_, {.code = Opcode::Call,
                                    .type = fields(op.getType())[0].type,
                                    .operands = {scalar(op.getOperand(0)), scalar(op.getOperand(1))},
                                    .name = "fmod",
                                    .position = position_})};
    case Instruction::IntToPtr: return pointer_at(resize(scalar(op.getOperand(0)), kInt64, Opcode::ZExt));
    default: refuse(fmt::format("fsim cannot model the operation '{}'", Instruction::getOpcodeName(op.getOpcode())));
  }
  return zeros(op.getType());
}

Parts InstructionLowering::lower_address(const llvm::GEPOperator& op) {
  Parts pointer = parts(op.getPointerOperand());
  llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
  llvm::APInt fixed(64, 0);
  op.collectOffset(layout_, 64, scaled, fixed);
  for (const auto& [index, bytes] : scaled) {
    const ValueId wide = resize(scalar(index), kInt64, Opcode::SExt);
    const ValueId term = emit(Opcode::Mul, kInt64, {wide, builder_.constant(kInt64, bytes.getSExtValue())}, kStride);
    pointer[1] = emit(Opcode::Add, kInt64, {pointer[1], term});
  }
  pointer[1] = offset_by(pointer[1], fixed.getSExtValue());
  return pointer;
}

// The host's calling convention passes a pair of floats as a vector, so vectors can be packed and unpacked.
Parts InstructionLowering::lower_vector(const llvm::Instruction& instruction) {
  const auto* index = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  Parts given = llvm::isa<llvm::CallInst>(instruction) ? Parts{} : parts(instruction.getOperand(0));
  const bool in_range = index != nullptr && index->getZExtValue() < given.size();
  if (in_range && llvm::isa<llvm::ExtractElementInst>(instruction)) return {given[index->getZExtValue()]};
  if (in_range && llvm::isa<llvm::InsertElementInst>(instruction)) {
    given[index->getZExtValue()] = scalar(instruction.getOperand(1));
    return given;
  }
  const Type whole{static_cast<int>(instruction.getType()->getPrimitiveSizeInBits())};
  if (!llvm::isa<llvm::BitCastInst>(instruction) || whole.bits > 64) {
    refuse("fsim cannot model arithmetic on the compiler's own vector types");
    return zeros(instruction.getType());
  }
  const auto as = [&](ValueId value, Type type) {
    return kernel_.ops[value].type == type ? value : emit(Opcode::Bitcast, type, {value});
  };
  const auto place = [&](int part, int bits) { return builder_.constant(whole, std::int64_t{part} * bits); };
  ValueId packed = builder_.constant(whole, 0);
  for (int part = 0; part < count_of(given); ++part) {
    const int bits = kernel_.ops[given[part]].type.bits;
    const ValueId wide = resize(as(given[part], {bits}), whole, Opcode::ZExt);
    packed = emit(Opcode::Or, whole, {packed, emit(Opcode::Shl, whole, {wide, place(part, bits)})});
  }
  Parts made;
  for (const Field& field : fields(instruction.getType())) {
    const ValueId moved = emit(Opcode::LShr, whole, {packed, place(count_of(made), field.type.bits)});
    made.push_back(as(resize(moved, {field.type.bits}, Opcode::ZExt), field.type));
  }
  return made;
}

// extractvalue and insertvalue.
Parts InstructionLowering::lower_member(const llvm::Instruction& instruction, llvm::ArrayRef<unsigned> indices) {
  Parts whole = parts(instruction.getOperand(0));
  llvm::Type* type = instruction.getOperand(0)->getType();
  auto first = whole.begin();
  for (const unsigned index : indices) {
    for (unsigned before = 0; before < index; ++before) {
      first += count_of(fields(llvm::ExtractValueInst::getIndexedType(type, before)));
    }
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  if (llvm::isa<llvm::ExtractValueInst>(instruction)) return {first, first + count_of(fields(type))};
  std::ranges::copy(parts(instruction.getOperand(1)), first);
  return whole;
}

ValueId InstructionLowering::lower_comparison(const llvm::ICmpInst& comparison) {
  Parts left = parts(comparison.getOperand(0));
  Parts right = parts(comparison.getOperand(1));
  bool is_signed = comparison.isSigned();
  if (left.size() == 2) {
    if (left[0] != right[0]) {
      left = {address(left)};
      right = {address(right)};
    }
    is_signed = true;  // a pointer just before its array has a negative offset
  }
  const auto predicate = comparison.getPredicate();
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) std::swap(left, right);
  Opcode code = predicate == llvm::CmpInst::ICMP_EQ ? Opcode::Eq : Opcode::Ne;
  if (comparison.isRelational() && comparison.isStrictPredicate()) code = is_signed ? Opcode::SLt : Opcode::ULt;
  if (comparison.isRelational() && !comparison.isStrictPredicate()) code = is_signed ? Opcode::SLe : Opcode::ULe;
  return emit(code, kBool, {left.back(), right.back()});
}

}  // namespace fsim
