// The bytes that a variable starts with.
#pragma once

#include <llvm/IR/GlobalVariable.h>

#include <cstdint>
#include <functional>

namespace fsim {

// `bytes` has room for the variable, and is zero. `address_of` gives the number that stands for another variable.
void write_initialiser(const llvm::GlobalVariable& variable, std::uint8_t* bytes,
                       const std::function<std::int64_t(const llvm::GlobalVariable&)>& address_of);

}  // namespace fsim
