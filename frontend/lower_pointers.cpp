// The part of InstructionLowering that turns pointers into numbers and back.
//
// Hardware has no addresses, only arrays. A number that becomes a pointer may therefore point into any array whose
// address the kernel has turned into a number, and in a whole program into any of device memory.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <algorithm>

#include "frontend/lower_instructions.h"
#include "frontend/print_log.h"

namespace fsim {
namespace {

llvm::SmallVector<const llvm::Value*> objects_of(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

// The pointers that the instruction stores, or turns into integers. The texts that printf is given are never read.
std::vector<const llvm::Value*> escapes(const llvm::Instruction& instruction) {
  std::vector<const llvm::Value*> found;
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store != nullptr && store->getValueOperand()->getType()->isPointerTy()) found.push_back(store->getValueOperand());
  for (const llvm::Value* operand : instruction.operands()) {
    const auto* cast = llvm::dyn_cast<llvm::PtrToIntOperator>(operand);
    if (cast != nullptr && (store == nullptr || objects_of(store->getPointerOperand())[0]->getName() != kPrintLog))
      found.push_back(cast->getPointerOperand());
  }
  return found;
}

}  // namespace

const std::vector<ArrayId>& InstructionLowering::indirect_targets() {
  if (indirect_) return *indirect_;
  std::set<ArrayId> arrays;
  bool from_outside = false;
  for (const llvm::Instruction& instruction : llvm::instructions(function_)) {
    for (const llvm::Value* pointer : escapes(instruction)) {
      for (const llvm::Value* object : objects_of(pointer)) arrays.insert(symbols_.array(object).value_or(kNone));
    }
    const auto* read = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (read == nullptr || !read->getType()->isPointerTy()) continue;
    for (const llvm::Value* object : objects_of(read->getPointerOperand())) {
      const auto array = symbols_.array(object);
      from_outside = from_outside || !array || symbols_.is_outside(*array);
    }
  }
  arrays.insert(symbols_.named_in_initialisers().begin(), symbols_.named_in_initialisers().end());
  arrays.erase(kNone);
  const auto has_address = [&](ArrayId array) { return symbols_.has_address(array); };
  if (symbols_.in_program() && (std::erase_if(arrays, has_address) > 0 || from_outside || arrays.empty()))
    arrays.insert(symbols_.heap());
  // A config has no way to put a pointer into a buffer.
  if (!symbols_.in_program() && from_outside) arrays.clear();
  return indirect_.emplace(arrays.begin(), arrays.end());
}

// In a loop, a pointer can come to point into an array that the code has not named yet.
void InstructionLowering::declare_all_addressed() {
  if (!symbols_.in_program()) return;
  for (const llvm::Instruction& instruction : llvm::instructions(function_)) {
    if (llvm::isa<llvm::LoadInst, llvm::IntToPtrInst>(instruction) && instruction.getType()->isPointerTy())
      indirect_targets();
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(instruction) || !instruction.getType()->isPointerTy()) continue;
    for (const llvm::Value* object : objects_of(&instruction)) symbols_.array(object);
  }
}

// The null pointer is 0.
ValueId InstructionLowering::address(const Parts& pointer) {
  if (!kernel_.constant(pointer[0])) declare_all_addressed();
  const ValueId tag = offset_by(resize(pointer[0], kInt64, Opcode::SExt), 1);
  ValueId start = emit(Opcode::Shl, kInt64, {tag, builder_.constant(kInt64, kAddressBits)});
  for (ArrayId array = 0; array < count_of(kernel_.arrays); ++array) {
    if (!symbols_.has_address(array) || kernel_.constant(pointer[0]).value_or(array) != array) continue;
    const ValueId real = kernel_.arrays[array].role == Array::Role::Heap
                             ? builder_.constant(kInt64, 0)
                             : hidden_parameter({Origin::Kind::Address, array}, kInt64);
    const ValueId chosen = emit(Opcode::Eq, kBool, {pointer[0], builder_.constant(kInt32, array)});
    start = emit(Opcode::Select, kInt64, {chosen, real, start});
  }
  return emit(Opcode::Add, kInt64, {start, pointer[1]});
}

Parts InstructionLowering::pointer_at(ValueId number) {
  const std::vector<ArrayId> arrays = kernel_.is_hls() ? std::vector<ArrayId>{} : indirect_targets();
  if (arrays.empty()) {
    refuse(kernel_.is_hls() ? "fsim cannot model a pointer that is kept in memory or made from an integer"
                            : "a pointer that is kept in memory or made from an integer needs the host code that "
                              "gives it its value; run the whole program, with no launch or args in the config");
    return {builder_.constant(kInt32, kNone), builder_.constant(kInt64, 0)};
  }
  const auto heap = std::ranges::find(arrays, Array::Role::Heap, [&](ArrayId id) { return kernel_.arrays[id].role; });
  const ValueId otherwise = builder_.constant(kInt32, heap == arrays.end() ? kNone : *heap);
  if (heap != arrays.end() && arrays.size() == 1) return {otherwise, number};
  // Rounded, since a pointer just before its array has a negative offset.
  const ValueId shift = builder_.constant(kInt64, kAddressBits);
  const ValueId tag = emit(Opcode::LShr, kInt64, {offset_by(number, std::int64_t{1} << (kAddressBits - 1)), shift});
  const ValueId untagged = emit(Opcode::Eq, kBool, {tag, builder_.constant(kInt64, 0)});
  return {emit(Opcode::Select, kInt32, {untagged, otherwise, resize(offset_by(tag, -1), kInt32, Opcode::SExt)}),
          emit(Opcode::Sub, kInt64, {number, emit(Opcode::Shl, kInt64, {tag, shift})})};
}

std::vector<ArrayId> InstructionLowering::targets(const llvm::Value* pointer) {
  if (const auto known = kernel_.constant(scalar(pointer)); known && *known != kNone)
    return {static_cast<ArrayId>(*known)};
  std::set<ArrayId> arrays;
  for (const llvm::Value* object : objects_of(pointer)) {
    if (const auto array = symbols_.array(object)) {
      arrays.insert(*array);
    } else if (!llvm::isa<llvm::UndefValue, llvm::ConstantPointerNull>(object)) {
      if (kernel_.is_hls()) {
        arrays.clear();
        break;
      }
      arrays.insert(indirect_targets().begin(), indirect_targets().end());
    }
  }
  if (arrays.empty()) refuse("fsim cannot tell which array this pointer points into");
  return {arrays.begin(), arrays.end()};
}

void InstructionLowering::check_pointer(const llvm::Value* pointer) {
  if (kernel_.is_hls() || kernel_.constant(scalar(pointer))) return;
  const auto is_array = [&](const llvm::Value* object) {
    return llvm::isa<llvm::UndefValue>(object) || symbols_.array(object);
  };
  if (llvm::all_of(objects_of(pointer), is_array)) return;
  check(emit(Opcode::Ne, kBool, {scalar(pointer), builder_.constant(kInt32, kNone)}),
        "follows a pointer that points into no array");
}

ValueId InstructionLowering::hidden_parameter(const Origin& origin, Type type) {
  return builder_.leaf(Opcode::Parameter, type, symbols_.hidden_parameter(origin, type.bytes()));
}

}  // namespace fsim
