#include "frontend/emit_values.h"

#include <llvm/IR/MDBuilder.h>

#include <cstddef>

#include "frontend/emit_arithmetic.h"
#include "frontend/emit_witness.h"
#include "model/evaluate.h"

namespace fsim {

using llvm::Value;

ValueEmitter::ValueEmitter(llvm::IRBuilder<>& builder, const Kernel& kernel, const Shapes& shapes, const Dim3& block,
                           const Execution& execution, const Shortcuts& shortcuts)
    : builder_(builder),
      kernel_(kernel),
      shapes_(shapes),
      block_(block),
      execution_(execution),
      slice_(shortcuts.slice),
      linearity_(shortcuts.linearity),
      ranges_(analyse_ranges(kernel, block)),
      function_(builder.GetInsertBlock()->getParent()),
      frame_(function_->getArg(0)),
      runtime_(load_word(frame_, offsetof(Frame, runtime), builder.getPtrTy())),
      masks_(load_word(frame_, offsetof(Frame, masks), builder.getPtrTy())),
      conditions_(per_thread(builder.getInt8Ty())),
      probing_(builder.CreateIsNotNull(load_word(frame_, offsetof(Frame, witness), builder.getPtrTy()))),
      wrapped_(new_variable(builder.getInt1Ty())),
      homes_(kernel.ops.size()),
      definitions_(kernel.ops.size()) {
  Value* buffers = load_word(frame_, offsetof(Frame, buffers), builder.getPtrTy());
  // Each buffer gets an alias class of its own, as do the masks and the scratch memory, so that thread loops vectorise.
  llvm::MDBuilder metadata(builder.getContext());
  llvm::MDNode* root = metadata.createTBAARoot("arrays");
  for (std::size_t array = 0; array < kernel.arrays.size() + 2; ++array) {
    const bool real = array < kernel.arrays.size();
    llvm::MDNode* type = metadata.createTBAAScalarTypeNode(
        std::to_string(real ? kernel.buffer_of(static_cast<ArrayId>(array)) : array), root);
    alias_tags_.push_back(metadata.createTBAAStructTagNode(type, type, 0));
    if (!real) continue;
    const std::size_t buffer = array * sizeof(Buffer);
    memory_.push_back(load_word(buffers, buffer + offsetof(Buffer, start), builder.getPtrTy()));
    bytes_.push_back(load_word(buffers, buffer + offsetof(Buffer, bytes), builder.getInt64Ty()));
    const bool is_pointer = kernel.arrays[array].settable && kernel.arrays[array].dims.empty();
    before_.push_back(is_pointer ? load_word(buffers, buffer + offsetof(Buffer, before), builder.getInt64Ty())
                                 : builder.getInt64(0));
  }
  for (ValueId value = 0; value < count_of(kernel.ops); ++value) {
    const Op& op = kernel.ops[value];
    if (is_leaf(op.code) && op.code != Opcode::ThreadIndex) definitions_[value].value = leaf(op);
  }
}

Value* ValueEmitter::load_word(Value* base, std::size_t byte, llvm::Type* type) {
  return builder_.CreateLoad(type, builder_.CreateConstGEP1_64(builder_.getInt8Ty(), base, byte));
}

Value* ValueEmitter::leaf(const Op& op) {
  Value* bits = builder_.getInt64(op.literal);
  const std::size_t place = op.literal * sizeof(std::int64_t);
  if (op.code == Opcode::Parameter) {
    bits = load_word(load_word(frame_, offsetof(Frame, scalars), builder_.getPtrTy()), place, bits->getType());
  } else if (op.code == Opcode::BlockIndex) {
    bits = load_word(frame_, offsetof(Frame, block_index) + place, bits->getType());
  } else if (op.code == Opcode::GridDim) {
    bits = load_word(frame_, offsetof(Frame, grid) + place, bits->getType());
  }
  return from_bits(builder_, bits, op.type);
}

Value* ValueEmitter::constant_address(const void* address) {
  return builder_.CreateIntToPtr(builder_.getInt64(reinterpret_cast<std::uintptr_t>(address)), builder_.getPtrTy());
}

Value* ValueEmitter::call_address(const void* function, llvm::Type* result, const std::vector<Value*>& arguments) {
  std::vector<Value*> all{runtime_};
  std::vector<llvm::Type*> types{runtime_->getType()};
  for (Value* argument : arguments) {
    all.push_back(argument->getType()->isPointerTy() ? argument : builder_.CreateZExt(argument, builder_.getInt64Ty()));
    types.push_back(all.back()->getType());
  }
  llvm::CallInst* made =
      builder_.CreateCall(llvm::FunctionType::get(result, types, false), constant_address(function), all);
  made->setDoesNotThrow();
  return made;
}

llvm::BasicBlock* ValueEmitter::new_block() { return llvm::BasicBlock::Create(builder_.getContext(), "", function_); }

Value* ValueEmitter::new_variable(llvm::Type* type) {
  llvm::IRBuilder<> entry(&function_->getEntryBlock(), function_->getEntryBlock().begin());
  Value* variable = entry.CreateAlloca(type);
  entry.CreateStore(llvm::Constant::getNullValue(type), variable);
  return variable;
}

Value* ValueEmitter::any_active(int mask_depth) {
  return builder_.CreateIsNotNull(
      load_word(masks_, (mask_depth * sizeof(MaskLevel)) + offsetof(MaskLevel, end), builder_.getInt64Ty()));
}

Value* ValueEmitter::stop_requested() {
  llvm::LoadInst* stop = builder_.CreateLoad(builder_.getInt8Ty(), constant_address(&execution_.stop));
  stop->setAtomic(llvm::AtomicOrdering::Monotonic);
  stop->setVolatile(true);
  return builder_.CreateIsNotNull(stop);
}

Value* ValueEmitter::per_thread(llvm::Type* type) {
  llvm::Type* array = llvm::ArrayType::get(type, volume(block_));
  auto* variable = new llvm::GlobalVariable(*function_->getParent(), array, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::Constant::getNullValue(array));
  variable->setAlignment(llvm::Align(64));
  return variable;
}

llvm::Type* ValueEmitter::stored_type(ValueId value) {
  const Type type = kernel_.ops[value].type;
  return type.is_float ? llvm_type(builder_, type) : builder_.getIntNTy(llvm::PowerOf2Ceil(type.bytes()) * 8);
}

Value* ValueEmitter::slot(ValueId value, Value* thread) {
  const bool uniform = shapes_[value].uniform();
  Value*& home = homes_[value];
  if (home == nullptr) home = uniform ? new_variable(stored_type(value)) : per_thread(stored_type(value));
  return uniform ? home : builder_.CreateInBoundsGEP(stored_type(value), home, thread);
}

void ValueEmitter::store(ValueId variable, Value* value, Value* thread) {
  builder_.CreateStore(builder_.CreateZExtOrBitCast(value, stored_type(variable)), slot(variable, thread))
      ->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_.back());
}

Value* ValueEmitter::load(ValueId variable) {
  llvm::LoadInst* loaded = builder_.CreateLoad(stored_type(variable), slot(variable, thread_));
  loaded->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_.back());
  return builder_.CreateTruncOrBitCast(loaded, llvm_type(builder_, kernel_.ops[variable].type));
}

void ValueEmitter::set(ValueId variable, Value* value, Value* when) {
  if (when != nullptr) value = builder_.CreateSelect(when, value, load(variable));
  store(variable, value, thread_);
  in_loop_.erase(variable);
}

Value* ValueEmitter::get(ValueId value) {
  const Op& op = kernel_.ops[value];
  Definition& definition = definitions_[value];
  if (op.code == Opcode::ThreadIndex) return builder_.CreateTrunc(thread_index_.at(op.literal), builder_.getInt32Ty());
  if (is_leaf(op.code)) return definition.value;
  if (shapes_[value].uniform()) return load(value);
  if (in_loop_.contains(value)) return in_loop_.at(value);
  if (shapes_[value].cheap) return in_loop_[value] = compute(value);
  if (definition.value != nullptr) {
    // The first use outside the loop that defines it: go back, and save it there.
    const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPoint(definition.after);
    store(value, std::exchange(definition.value, nullptr), definition.thread);
  }
  return in_loop_[value] = load(value);
}

Value* ValueEmitter::gather_condition(ValueId condition) {
  for_each_thread([this, condition] {
    builder_
        .CreateStore(builder_.CreateZExt(get(condition), builder_.getInt8Ty()),
                     builder_.CreateInBoundsGEP(builder_.getInt8Ty(), conditions_, thread_))
        ->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_.back());
  });
  return conditions_;
}

// Whether several threads of a block store to one address, as when a kernel ignores one of the block's dimensions.
bool ValueEmitter::has_twin_threads(const Op& store) const {
  if (store.atomic || store.site == kNone || shapes_[store.operands[0]].kind == Shape::Kind::Varying) return false;
  for (int dim = 0; dim < 3; ++dim) {
    if (block_.at(dim) > 1 && shapes_[store.operands[0]].stride.at(dim) == 0) return true;
  }
  return false;
}

void ValueEmitter::watch(ValueId value) {
  const Op& op = kernel_.ops[value];
  const Array& array = kernel_.arrays[op.array];
  if (array.space == Space::Constant || array.role == Array::Role::Exchange || array.role == Array::Role::Log) return;
  for_each_thread([this, value, &op] {
    Value* stored = op.code == Opcode::Store
                        ? builder_.CreateBitCast(get(op.operands[1]), builder_.getIntNTy(op.type.bits))
                        : builder_.getInt64(0);
    call(&Runtime::watch, {builder_.getInt64(value), get(op.operands[0]), thread_, stored});
  });
}

void ValueEmitter::add(ValueId value) {
  const Op& op = kernel_.ops[value];
  // An access outside the slice still cuts the thread loops, so that the others keep their order.
  if (!slice_.computed[value] && !is_access(op.code)) return;
  const ArrayId buffer = op.array == kNone ? kNone : kernel_.buffer_of(op.array);
  // On a GPU such threads all read before any writes, so `x[i] += y` counts once. Programs rely on that.
  if (op.code == Opcode::Store && has_twin_threads(op) && llvm::is_contained(queued_loads_, buffer)) flush();
  const bool uniform = shapes_[value].uniform();
  if (uniform && op.code == Opcode::Load && llvm::is_contained(queued_stores_, buffer)) flush();
  if (execution_.options.check_races && op.site != kNone && op.code != Opcode::Copy) watch(value);
  if (uniform) {
    if (Value* result = compute(value)) store(value, result, nullptr);
  } else if (!shapes_[value].cheap) {
    for_each_thread([this, value] {
      Value* result = compute(value);
      if (result == nullptr) return;
      in_loop_[value] = result;
      definitions_[value] = {result, thread_};
    });
  }
  if (op.writes_array()) queued_stores_.push_back(buffer);
  if (op.code == Opcode::Load && !uniform) queued_loads_.push_back(buffer);
  if (op.site != kNone) record(op.site, op.operands[0]);
  if (op.code == Opcode::Copy) {
    record(op.site + 1, op.operands[2]);
    flush();
  }
}

void ValueEmitter::flush() {
  if (!queue_.empty()) {
    thread_index_.fill(builder_.getInt64(0));
    thread_loops(2, builder_.getInt64(0), true);
  }
  queue_.clear();
  queued_loads_.clear();
  queued_stores_.clear();
  in_loop_.clear();
  thread_ = nullptr;
  for (const auto& work : std::exchange(after_queue_, {})) work();
}

// Constant bounds are what lets LLVM vectorise short rows. Under a mask, the outermost loop skips the idle ends.
void ValueEmitter::thread_loops(int dim, Value* row, bool outermost) {
  if (dim < 0) {
    thread_ = row;
    run_queue();
    return;
  }
  const std::int64_t extent = block_.at(dim);
  if (extent == 1) {
    thread_loops(dim - 1, row, outermost);
    return;
  }
  Value* first = builder_.getInt64(0);
  Value* last = builder_.getInt64(extent - 1);
  if (outermost && depth > 0) {
    Value* inner = builder_.getInt64(volume(block_) / extent);
    const auto bound = [&](std::size_t field) {
      return load_word(masks_, (depth * sizeof(MaskLevel)) + field, last->getType());
    };
    first = builder_.CreateUDiv(bound(offsetof(MaskLevel, begin)), inner);
    Value* end = builder_.CreateUDiv(builder_.CreateSub(bound(offsetof(MaskLevel, end)), builder_.getInt64(1)), inner);
    // These change nothing, but tell LLVM the range.
    last = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, end, last);
    first = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, first, last);
  }
  llvm::BasicBlock* before = builder_.GetInsertBlock();
  llvm::BasicBlock* header = new_block();
  builder_.CreateBr(header);
  builder_.SetInsertPoint(header);
  llvm::PHINode* index = builder_.CreatePHI(first->getType(), 2);
  thread_index_.at(dim) = index;
  thread_loops(dim - 1, builder_.CreateNSWAdd(builder_.CreateNSWMul(row, builder_.getInt64(extent)), index), false);
  index->addIncoming(first, before);
  index->addIncoming(builder_.CreateAdd(index, builder_.getInt64(1), "", true, true), builder_.GetInsertBlock());
  llvm::BasicBlock* after = new_block();
  builder_.CreateCondBr(builder_.CreateICmpEQ(index, last), after, header);
  builder_.SetInsertPoint(after);
}

void ValueEmitter::run_queue() {
  llvm::BasicBlock* done = new_block();
  if (depth > 0) {
    Value* mask = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), masks_, depth * sizeof(MaskLevel));
    llvm::LoadInst* active =
        builder_.CreateLoad(builder_.getInt8Ty(), builder_.CreateGEP(builder_.getInt8Ty(), mask, thread_));
    active->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_[kernel_.arrays.size()]);
    llvm::BasicBlock* body = new_block();
    builder_.CreateCondBr(builder_.CreateIsNotNull(active), body, done);
    builder_.SetInsertPoint(body);
  }
  for (const auto& work : queue_) work();
  llvm::Instruction* end = builder_.CreateBr(done);
  for (const auto& entry : in_loop_) {
    if (definitions_[entry.first].after == nullptr) definitions_[entry.first].after = end;
  }
  builder_.SetInsertPoint(done);
}

bool ValueEmitter::may_divide_by_zero(const Op& op) const {
  return is_division(op.code) && kernel_.constant(op.operands[1]).value_or(0) == 0;
}

Value* ValueEmitter::compute(ValueId value) {
  const Op& op = kernel_.ops[value];
  if (op.code == Opcode::Load || op.code == Opcode::Store) return access(value);
  std::vector<Value*> operands;
  operands.reserve(op.operands.size());
  for (const ValueId operand : op.operands) operands.push_back(get(operand));
  if (op.code == Opcode::Copy) {
    call(slice_.computed[value] ? &Runtime::copy : &Runtime::check_copy,
         {builder_.getInt64(value), operands[0], operands[1], operands[2]});
    return nullptr;
  }
  if (op.code == Opcode::Assert) return checked(operands[0], value, builder_.getInt64(0), [] { return nullptr; });
  const auto result = [&] { return arithmetic(value, op, operands); };
  if (!may_divide_by_zero(op)) return result();
  return checked(builder_.CreateIsNotNull(operands[1]), value, builder_.getInt64(0), result);
}

Value* ValueEmitter::arithmetic(ValueId value, const Op& op, const std::vector<Value*>& operands) {
  Value* result = emit_arithmetic(builder_, op, operands);
  if (!linearity_.has_linear_operand(op)) return result;
  const Testimony testimony = emit_testimony(builder_, op.code, operands, result);
  if (testimony.wraps != nullptr)
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt1Ty(), wrapped_), testimony.wraps),
                         wrapped_);
  if (testimony.decision != nullptr) report_decision(value, testimony.decision);
  return result;
}

void ValueEmitter::only_if(Value* condition, const std::function<void()>& body) {
  llvm::BasicBlock* then = new_block();
  llvm::BasicBlock* after = new_block();
  builder_.CreateCondBr(condition, then, after);
  builder_.SetInsertPoint(then);
  body();
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
}

void ValueEmitter::report_decision(ValueId value, Value* decision) {
  only_if(probing_, [&] { call(&Runtime::decided, {builder_.getInt64(value), decision}); });
}

void ValueEmitter::report_wrapping() {
  if (!linearity_.allows_boxes()) return;
  only_if(builder_.CreateAnd(probing_, builder_.CreateLoad(builder_.getInt1Ty(), wrapped_)),
          [&] { call(&Runtime::wrapped, {}); });
}

// Runs `body` if `valid`; otherwise reports a fault and gives 0.
Value* ValueEmitter::checked(Value* valid, ValueId value, Value* offset, const std::function<Value*()>& body) {
  llvm::BasicBlock* good = new_block();
  llvm::BasicBlock* bad = new_block();
  llvm::BasicBlock* after = new_block();
  builder_.CreateCondBr(valid, good, bad, llvm::MDBuilder(builder_.getContext()).createLikelyBranchWeights());
  builder_.SetInsertPoint(good);
  Value* result = body();
  good = builder_.GetInsertBlock();
  builder_.CreateBr(after);
  builder_.SetInsertPoint(bad);
  call(&Runtime::fault, {builder_.getInt64(value), offset, thread_ == nullptr ? builder_.getInt64(kNone) : thread_});
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
  if (result == nullptr) return nullptr;
  llvm::PHINode* merged = builder_.CreatePHI(result->getType(), 2);
  merged->addIncoming(result, good);
  merged->addIncoming(llvm::Constant::getNullValue(result->getType()), bad);
  return merged;
}

Value* ValueEmitter::access(ValueId value) {
  const Op& op = kernel_.ops[value];
  const Array& array = kernel_.arrays[op.array];
  Value* offset = get(op.operands[0]);
  Value* data = op.code == Opcode::Store && slice_.computed[value] ? get(op.operands[1]) : nullptr;
  Value* within = builder_.CreateAdd(offset, before_[op.array]);
  const auto move = [&]() -> Value* {
    if (!slice_.computed[value]) return nullptr;
    Value* place = within;
    if (array.space == Space::Private) {
      place = builder_.CreateAdd(builder_.CreateMul(thread_, builder_.getInt64(array.declared_bytes())), offset);
    }
    Value* address = array.role == Array::Role::Heap
                         ? builder_.CreateIntToPtr(place, builder_.getPtrTy())
                         : builder_.CreateInBoundsGEP(builder_.getInt8Ty(), memory_[op.array], place);
    llvm::Instruction* moved = nullptr;
    if (data != nullptr) {
      moved = builder_.CreateAlignedStore(data, address, llvm::Align(1));
    } else {
      moved = builder_.CreateAlignedLoad(llvm_type(builder_, op.type), address, llvm::Align(1));
    }
    moved->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_[op.array]);
    return data != nullptr ? nullptr : moved;
  };
  if (array.role == Array::Role::Heap) {
    return checked(builder_.CreateIsNotNull(call(&Runtime::in_heap, {offset, builder_.getInt64(op.type.bytes())})),
                   value, offset, move);
  }
  const Interval range = ranges_[op.operands[0]];
  if (!array.dims.empty() && range.low >= 0 && range.high <= array.declared_bytes() - op.type.bytes()) return move();
  Value* limit = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, bytes_[op.array],
                                                builder_.getInt64(op.type.bytes() - 1));
  Value* inside = builder_.CreateICmpULT(within, limit);
  if (linearity_.linear[op.operands[0]])
    report_decision(value, emit_testimony(builder_, Opcode::ULt, {within, limit}, inside).decision);
  return checked(inside, value, offset, move);
}

// An affine value for thread 0, or for its neighbour along `dim`.
Value* ValueEmitter::at_thread(ValueId value, int dim, std::map<ValueId, Value*>& known) {
  if (shapes_[value].uniform()) return get(value);
  Op op = kernel_.ops[value];
  if (op.code == Opcode::ThreadIndex) return builder_.getInt32(op.literal == dim ? 1 : 0);
  if (known.contains(value)) return known.at(value);
  // That thread may be masked off, with an unsigned index of -1.
  if (op.code == Opcode::ZExt) op.code = Opcode::SExt;
  std::vector<Value*> operands;
  operands.reserve(op.operands.size());
  for (const ValueId operand : op.operands) operands.push_back(at_thread(operand, dim, known));
  return known[value] = arithmetic(value, op, operands);
}

// An affine offset costs one call for the whole block; only the others are noted thread by thread.
void ValueEmitter::record(SiteId site, ValueId offset) {
  if (shapes_[offset].kind == Shape::Kind::Varying) {
    Value* offsets = per_thread(builder_.getInt64Ty());
    for_each_thread([=, this] {
      builder_.CreateStore(get(offset), builder_.CreateInBoundsGEP(builder_.getInt64Ty(), offsets, thread_))
          ->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tags_.back());
    });
    after_queue_.emplace_back(
        [=, this] { call(&Runtime::varying_access, {builder_.getInt64(site), builder_.getInt64(depth), offsets}); });
    return;
  }
  std::map<ValueId, Value*> known;
  Value* base = at_thread(offset, kNone, known);
  std::vector<Value*> arguments{builder_.getInt64(site), base};
  for (int dim = 0; dim < 3; ++dim) {
    known.clear();
    const auto stride = shapes_[offset].stride.at(dim);
    arguments.push_back(stride ? builder_.getInt64(*stride) : builder_.CreateSub(at_thread(offset, dim, known), base));
  }
  call(&Runtime::affine_access, arguments);
}

}  // namespace fsim
