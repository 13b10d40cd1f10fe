// The part of InstructionLowering that handles memory.
#include <algorithm>
#include <numeric>

#include "frontend/lower_instructions.h"

namespace fsim {

// A pointer that may point into several becomes one guarded access for each.
template <typename Access>
ValueId InstructionLowering::for_each_target(const llvm::Value* pointer, const Access& access) {
  const std::vector<ArrayId> arrays = targets(pointer);
  check_pointer(pointer);
  if (arrays.size() == 1) return access(arrays.front());
  ValueId merged = kNone;
  Nodes* const outer = body_;
  for (const ArrayId array : arrays) {
    const ValueId chosen = emit(Opcode::Eq, kBool, {scalar(pointer), builder_.constant(kInt32, array)});
    Node guarded{Node::Kind::If, chosen, kNone, kernel_.sites++, position_};
    body_ = &guarded.body;
    const ValueId value = access(array);
    body_ = outer;
    outer->push_back(std::move(guarded));
    merged = merged == kNone ? value : emit(Opcode::Select, kernel_.ops[value].type, {chosen, value, merged});
  }
  return merged;
}

ValueId InstructionLowering::access(ArrayId array, Type type, std::vector<ValueId> operands, bool atomic) {
  const bool writes = operands.size() == 2;
  const Space space = kernel_.arrays[array].space;
  if (writes && space == Space::Constant) refuse("a kernel cannot write to constant memory");
  return builder_.add(*body_, {.code = writes ? Opcode::Store : Opcode::Load,
                               .type = type,
                               .operands = std::move(operands),
                               .array = array,
                               .site = space == Space::Private ? kNone : kernel_.sites++,
                               .atomic = atomic,
                               .is_volatile = volatile_,
                               .position = position_});
}

ValueId InstructionLowering::load(const llvm::Value* pointer, const Field& field) {
  const ValueId offset = offset_by(parts(pointer)[1], field.offset);
  const ValueId value =
      for_each_target(pointer, [&](ArrayId array) { return access(array, field.type, {offset}, false); });
  return value == kNone ? builder_.constant(field.type, 0) : value;
}

void InstructionLowering::store(const llvm::Value* pointer, std::int64_t offset, ValueId value) {
  const ValueId place = offset_by(parts(pointer)[1], offset);
  for_each_target(pointer, [&](ArrayId array) {
    access(array, kernel_.ops[value].type, {place, value}, false);
    return kNone;
  });
}

Parts InstructionLowering::lower_load(const llvm::LoadInst& instruction) {
  Parts loaded;
  const std::vector<Field> layout = fields(instruction.getType());
  for (auto field = layout.begin(); field != layout.end(); ++field) {
    if (field->begins_pointer) {
      std::ranges::copy(pointer_at(load(instruction.getPointerOperand(), *++field)), std::back_inserter(loaded));
    } else {
      loaded.push_back(load(instruction.getPointerOperand(), *field));
    }
  }
  return loaded;
}

void InstructionLowering::lower_store(const llvm::StoreInst& instruction) {
  llvm::Type* type = instruction.getValueOperand()->getType();
  // Warp-synchronous code counts on all threads reading before any writes, and on all writing before any reads again.
  const bool in_step = instruction.isVolatile() && !kernel_.is_hls() &&
                       std::ranges::any_of(targets(instruction.getPointerOperand()), [&](ArrayId array) {
                         return kernel_.arrays[array].space != Space::Private;
                       });
  if (in_step) add_cut(Node::Kind::Fence);
  const Parts values = parts(instruction.getValueOperand());
  const std::vector<Field> layout = fields(type);
  for (int i = 0; i < count_of(values); ++i) {
    const bool is_pointer = layout[i].begins_pointer;
    if (is_pointer && kernel_.is_hls())
      refuse("fsim cannot model a pointer that is kept in memory; keep an index instead");
    store(instruction.getPointerOperand(), layout[i].offset,
          is_pointer ? address({values[i], values[i + 1]}) : values[i]);
    if (is_pointer) ++i;
  }
  if (in_step) add_cut(Node::Kind::Fence);
}

ValueId InstructionLowering::update(const llvm::Value* pointer, Type type,
                                    const std::function<ValueId(ValueId)>& updated) {
  const ValueId offset = parts(pointer)[1];
  const ValueId result = for_each_target(pointer, [&](ArrayId array) {
    const ValueId old = access(array, type, {offset}, true);
    access(array, type, {offset, updated(old)}, true);
    return old;
  });
  return result == kNone ? builder_.constant(type, 0) : result;
}

Parts InstructionLowering::lower_compare_exchange(const llvm::AtomicCmpXchgInst& instruction) {
  const ValueId expected = scalar(instruction.getCompareOperand());
  const ValueId wanted = scalar(instruction.getNewValOperand());
  const Type type = kernel_.ops[wanted].type;
  const ValueId old = update(instruction.getPointerOperand(), type, [&](ValueId found) {
    return emit(Opcode::Select, type, {emit(Opcode::Eq, kBool, {found, expected}), wanted, found});
  });
  return {old, emit(Opcode::Eq, kBool, {old, expected})};
}

ValueId InstructionLowering::lower_atomic(const llvm::AtomicRMWInst& instruction) {
  using Update = llvm::AtomicRMWInst;
  static const std::map<Update::BinOp, Opcode> arithmetic = {{Update::Add, Opcode::Add}, {Update::Sub, Opcode::Sub},
                                                             {Update::And, Opcode::And}, {Update::Or, Opcode::Or},
                                                             {Update::Xor, Opcode::Xor}, {Update::FAdd, Opcode::FAdd}};
  const Update::BinOp kind = instruction.getOperation();
  const ValueId operand = scalar(instruction.getValOperand());
  const Type type = kernel_.ops[operand].type;
  return update(instruction.getPointerOperand(), type, [&](ValueId old) {
    if (arithmetic.contains(kind)) return emit(arithmetic.at(kind), type, {old, operand});
    if (kind == Update::Min || kind == Update::Max) return choose(Opcode::SLt, old, operand, kind == Update::Min);
    if (kind == Update::UMin || kind == Update::UMax) return choose(Opcode::ULt, old, operand, kind == Update::UMin);
    if (kind != Update::Xchg) refuse("fsim cannot model this atomic operation");
    return operand;
  });
}

// A copy or a fill of a constant length, in words that suit its alignment and the array.
void InstructionLowering::lower_block_move(const llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  const std::vector<ArrayId> arrays = targets(call.getRawDest());
  if (length == nullptr) refuse("fsim cannot model a memmove whose length is not a constant");
  if (length == nullptr || arrays.empty()) return;
  const Element& element = kernel_.arrays[arrays.front()].element;
  int natural = element.fields.empty() ? std::gcd(element.bytes, element.bytes == 8 ? 8 : 4) : element.fields[0].bytes;
  // Memory that is declared as bytes holds whatever the copy is aligned for.
  if (element.bytes == 1 && !kernel_.is_hls()) natural = std::min<int>(call.getDestAlign().valueOrOne().value(), 4);
  const std::int64_t bytes = length->getSExtValue();
  const Type word{static_cast<int>(std::gcd<std::int64_t>(bytes, std::gcd(natural, 8))) * 8};
  Parts values;
  for (std::int64_t offset = 0; offset < bytes; offset += word.bytes()) {
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
      values.push_back(load(copy->getRawSource(), {word, offset}));
    } else {
      const ValueId byte = resize(scalar(llvm::cast<llvm::MemSetInst>(call).getValue()), word, Opcode::ZExt);
      values.push_back(emit(Opcode::Mul, word, {byte, builder_.constant(word, 0x0101010101010101)}));
    }
  }
  for (int i = 0; i < count_of(values); ++i) store(call.getRawDest(), std::int64_t{i} * word.bytes(), values[i]);
}

}  // namespace fsim
