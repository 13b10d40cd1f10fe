// What the source's types are made of, read from debug information.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include <string>
#include <vector>

#include "model/kernel.h"

namespace fsim {

// Without typedefs, qualifiers and enums.
const llvm::DIType* plain(const llvm::DIType* type);
// A pointer or a reference.
bool is_pointer(const llvm::DIType* type);

struct DebugField {
  std::string name;
  const llvm::DIType* type;
  Scalar scalar;
};
// The scalars and pointers within a type. Of a union, it takes the largest member. An integer of more than 64 bits
// comes in pieces of 32.
std::vector<DebugField> fields_of(const std::string& name, const llvm::DIType* type);

// Fills in the element, and returns the dimensions around it.
std::vector<std::int64_t> describe(const llvm::DIType* written, Element& element);

// How an HLS tool stores the element of this type: as one word if `aggregated`, else one memory for each field.
std::vector<Member> members_of(const llvm::DIType* written, bool aggregated);

}  // namespace fsim
