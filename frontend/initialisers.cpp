#include "frontend/initialisers.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

#include <cstring>

namespace fsim {
namespace {

struct Writer {
  const llvm::DataLayout& layout;
  const std::function<std::int64_t(const llvm::GlobalVariable&)>& address_of;

  void write(const llvm::Constant& value, std::uint8_t* place) const {
    llvm::Type* type = value.getType();
    if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
      std::memcpy(place, data->getRawDataValues().data(), data->getRawDataValues().size());
    } else if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
      std::memcpy(place, integer->getValue().getRawData(), layout.getTypeStoreSize(type));
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
      std::memcpy(place, real->getValue().bitcastToAPInt().getRawData(), layout.getTypeStoreSize(type));
    } else if (llvm::isa<llvm::ConstantAggregate>(value)) {
      auto* structure = llvm::dyn_cast<llvm::StructType>(type);
      for (unsigned i = 0; const llvm::Constant* member = value.getAggregateElement(i); ++i) {
        write(*member, place + (structure != nullptr ? layout.getStructLayout(structure)->getElementOffset(i)
                                                     : layout.getTypeAllocSize(member->getType()) * i));
      }
    } else {
      const std::int64_t number = address(value);
      std::memcpy(place, &number, layout.getTypeStoreSize(type));
    }
  }

  // A function has the address 0, since no call through a pointer is accepted.
  [[nodiscard]] std::int64_t address(const llvm::Constant& value) const {
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value)) return address_of(*variable);
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) return integer->getSExtValue();
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value);
    if (expression == nullptr) return 0;
    llvm::APInt offset(64, 0);
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(expression))
      step->accumulateConstantOffset(layout, offset);
    return address(*expression->getOperand(0)) + offset.getSExtValue();
  }
};

}  // namespace

void write_initialiser(const llvm::GlobalVariable& variable, std::uint8_t* bytes,
                       const std::function<std::int64_t(const llvm::GlobalVariable&)>& address_of) {
  Writer{variable.getDataLayout(), address_of}.write(*variable.getInitializer(), bytes);
}

}  // namespace fsim
