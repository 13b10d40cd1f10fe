// convert_*, with its saturation and its rounding modes.
#include <llvm/ADT/APSInt.h>

#include <cmath>

#include "frontend/opencl_call.h"

namespace fsim {
namespace {

using llvm::Value;

struct IntegerKind {
  unsigned bits;
  bool is_signed;

  [[nodiscard]] llvm::APSInt least() const { return llvm::APSInt::getMinValue(bits, !is_signed); }
  [[nodiscard]] llvm::APSInt most() const { return llvm::APSInt::getMaxValue(bits, !is_signed); }
  // The least number above all of its own.
  [[nodiscard]] double limit() const { return std::ldexp(1.0, static_cast<int>(bits) - (is_signed ? 1 : 0)); }
};

Value* truncate(BuiltinCall& code, Value* real, IntegerKind to) {
  return to.is_signed ? code.CreateFPToSI(real, code.getIntNTy(to.bits))
                      : code.CreateFPToUI(real, code.getIntNTy(to.bits));
}

Value* real_to_integer(BuiltinCall& code, Value* real, IntegerKind to, bool saturates, llvm::StringRef mode) {
  if (real->getType()->isHalfTy()) real = code.CreateFPExt(real, code.getFloatTy());
  if (mode.ends_with("rte")) real = code.CreateUnaryIntrinsic(llvm::Intrinsic::rint, real);
  if (mode.ends_with("rtp")) real = code.CreateUnaryIntrinsic(llvm::Intrinsic::ceil, real);
  if (mode.ends_with("rtn")) real = code.CreateUnaryIntrinsic(llvm::Intrinsic::floor, real);
  Value* result = truncate(code, real, to);
  if (!saturates) return result;
  const auto bound = [&](double value) { return llvm::ConstantFP::get(real->getType(), value); };
  result = code.CreateSelect(code.CreateFCmpOGE(real, bound(to.limit())), code.getInt(to.most()), result);
  result = code.CreateSelect(code.CreateFCmpULE(real, bound(to.is_signed ? -to.limit() : 0)), code.getInt(to.least()),
                             result);
  return to.is_signed ? code.CreateSelect(code.CreateFCmpUNO(real, real), code.getIntN(to.bits, 0), result) : result;
}

Value* integer_to_integer(BuiltinCall& code, Value* value, IntegerKind to, bool saturates) {
  const IntegerKind from{value->getType()->getIntegerBitWidth(), code.is_signed()};
  if (saturates && llvm::APSInt::compareValues(to.least(), from.least()) > 0)
    value = code.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, code.getInt(to.least().extOrTrunc(from.bits)));
  if (saturates && llvm::APSInt::compareValues(to.most(), from.most()) < 0) {
    value = code.CreateBinaryIntrinsic(from.is_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, value,
                                       code.getInt(to.most().extOrTrunc(from.bits)));
  }
  return code.CreateIntCast(value, code.getIntNTy(to.bits), from.is_signed);
}

// Whether the nearest real lies above the value, and whether below.
std::pair<Value*, Value*> rounding_error(BuiltinCall& code, Value* value, Value* nearest) {
  if (value->getType()->isFloatingPointTy()) {
    Value* back = code.CreateFPCast(nearest, value->getType());
    return {code.CreateFCmpOGT(back, value), code.CreateFCmpOLT(back, value)};
  }
  const IntegerKind from{value->getType()->getIntegerBitWidth(), code.is_signed()};
  Value* beyond = code.CreateFCmpOGE(nearest, llvm::ConstantFP::get(nearest->getType(), from.limit()));
  Value* back = truncate(code, nearest, from);
  const auto less = from.is_signed ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT;
  return {code.CreateSelect(beyond, code.getTrue(), code.CreateICmp(less, value, back)),
          code.CreateSelect(beyond, code.getFalse(), code.CreateICmp(less, back, value))};
}

}  // namespace

// A directed mode takes the nearest real, or its neighbour if that lies on the wrong side.
Value* convert_to_real(BuiltinCall& builtin, Value* value, llvm::Type* type, llvm::StringRef mode) {
  Value* nearest = value->getType()->isFloatingPointTy() ? builtin.CreateFPCast(value, type)
                   : builtin.is_signed()                 ? builtin.CreateSIToFP(value, type)
                                                         : builtin.CreateUIToFP(value, type);
  if (!mode.ends_with("rtz") && !mode.ends_with("rtp") && !mode.ends_with("rtn")) return nearest;
  const auto [above, below] = rounding_error(builtin, value, nearest);
  llvm::IntegerType* word = builtin.getIntNTy(type->getScalarSizeInBits());
  Value* bits = builtin.CreateBitCast(nearest, word);
  Value* negative = builtin.CreateICmpSLT(bits, llvm::ConstantInt::get(word, 0));
  Value* too_large = builtin.CreateSelect(negative, below, above);
  Value* wrong = mode.ends_with("rtz") ? too_large : mode.ends_with("rtp") ? below : above;
  Value* step =
      builtin.CreateSelect(too_large, llvm::ConstantInt::getAllOnesValue(word), llvm::ConstantInt::get(word, 1));
  return builtin.CreateBitCast(builtin.CreateSelect(wrong, builtin.CreateAdd(bits, step), bits), type);
}

Value* expand_conversion(BuiltinCall& builtin) {
  llvm::StringRef name = builtin.name;
  if (!name.consume_front("convert_")) return nullptr;
  llvm::Type* type = builtin.call.getType()->getScalarType();
  return builtin.assemble(builtin.call.getType(), [&](unsigned index) {
    Value* value = builtin.element_of(builtin.argument(0), index);
    if (type->isFloatingPointTy()) return convert_to_real(builtin, value, type, name);
    const IntegerKind to{type->getIntegerBitWidth(), !name.starts_with("u")};
    return value->getType()->isFloatingPointTy() ? real_to_integer(builtin, value, to, name.contains("_sat"), name)
                                                 : integer_to_integer(builtin, value, to, name.contains("_sat"));
  });
}

}  // namespace fsim
