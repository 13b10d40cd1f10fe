#include "frontend/emit_scalar.h"

#include <llvm/IR/MDBuilder.h>

#include "frontend/emit_arithmetic.h"
#include "model/hls/trip_count.h"

namespace fsim {
namespace {

using llvm::BasicBlock;
using llvm::Value;

class ScalarEmitter {
 public:
  ScalarEmitter(llvm::IRBuilder<>& builder, const Kernel& kernel, const Slice& slice, HlsRuntime& runtime)
      : builder_(builder),
        kernel_(kernel),
        slice_(slice),
        runtime_(runtime),
        function_(builder.GetInsertBlock()->getParent()),
        homes_(kernel.ops.size()) {
    llvm::MDBuilder metadata(builder.getContext());
    llvm::MDNode* root = metadata.createTBAARoot("fsim");
    for (std::size_t array = 0; array <= kernel.arrays.size(); ++array) {
      llvm::MDNode* type = metadata.createTBAAScalarTypeNode(std::to_string(array), root);
      alias_tags_.push_back(metadata.createTBAAStructTagNode(type, type, 0));
    }
    seldom_ = metadata.createUnlikelyBranchWeights();
  }

  void run() {
    emit(kernel_.body);
    builder_.CreateRetVoid();
  }

 private:
  struct OpenLoop {
    const Node* node;
    BasicBlock* after;
    Value* trips;
  };

  Value* number(std::int64_t value) { return builder_.getInt64(value); }
  Value* address(const void* place) {
    return builder_.CreateIntToPtr(number(reinterpret_cast<std::int64_t>(place)), builder_.getPtrTy());
  }
  BasicBlock* new_block() { return BasicBlock::Create(builder_.getContext(), "", function_); }
  Value* new_variable(llvm::Type* type) {
    return llvm::IRBuilder<>(&function_->getEntryBlock(), function_->getEntryBlock().begin()).CreateAlloca(type);
  }

  template <typename... Parameters>
  llvm::CallInst* call(std::int64_t (*function)(HlsRuntime*, Parameters...), std::vector<Value*> arguments) {
    const std::vector<llvm::Type*> types(arguments.size() + 1, builder_.getInt64Ty());
    arguments.insert(arguments.begin(), number(reinterpret_cast<std::int64_t>(&runtime_)));
    return builder_.CreateCall(llvm::FunctionType::get(builder_.getInt64Ty(), types, false),
                               address(reinterpret_cast<const void*>(function)), arguments);
  }

  // The runtime's own memory has the last tag, so its calls and probes do not hold back the kernel's accesses.
  template <typename Instruction>
  Instruction* tagged(Instruction* instruction, ArrayId array = kNone) {
    instruction->setMetadata(llvm::LLVMContext::MD_tbaa, array == kNone ? alias_tags_.back() : alias_tags_[array]);
    return instruction;
  }

  template <typename Seldom, typename Mostly>
  void branch(Value* condition, const Seldom& seldom, const Mostly& mostly) {
    const std::array<BasicBlock*, 3> blocks{new_block(), new_block(), new_block()};
    builder_.CreateCondBr(condition, blocks[0], blocks[1], seldom_);
    builder_.SetInsertPoint(blocks[0]);
    seldom();
    builder_.CreateBr(blocks[2]);
    builder_.SetInsertPoint(blocks[1]);
    mostly();
    builder_.CreateBr(blocks[2]);
    builder_.SetInsertPoint(blocks[2]);
  }

  Value* home(ValueId value) {
    if (homes_[value] == nullptr) homes_[value] = new_variable(llvm_type(builder_, kernel_.ops[value].type));
    return homes_[value];
  }
  void set(ValueId value, Value* to) { builder_.CreateStore(to, home(value)); }
  Value* get(ValueId value) {
    const Op& op = kernel_.ops[value];
    if (!is_leaf(op.code)) return builder_.CreateLoad(llvm_type(builder_, op.type), home(value));
    return from_bits(builder_,
                     number(op.code == Opcode::Constant ? op.literal : runtime_.scalar(static_cast<int>(op.literal))),
                     op.type);
  }

  Value* read(const std::int64_t& field) { return tagged(builder_.CreateLoad(builder_.getInt64Ty(), address(&field))); }
  void write(const std::int64_t& field, Value* value) { tagged(builder_.CreateStore(value, address(&field))); }

  void record(SiteId site, Value* value) {
    const HlsRuntime::Probe* probe = runtime_.probe(site);
    if (probe == nullptr) return;
    branch(
        builder_.CreateICmpNE(value, read(probe->expected)),
        [&] { tagged(call(&HlsRuntime::record, {number(site), value})); },
        [&] {
          write(probe->expected, builder_.CreateAdd(value, read(probe->stride)));
          write(probe->continued, builder_.CreateAdd(read(probe->continued), number(1)));
        });
  }

  void record_outcome(SiteId site, Value* taken) {
    const HlsRuntime::Probe* probe = runtime_.probe(site);
    if (probe == nullptr) return;
    Value* outcomes = builder_.CreateOr(builder_.CreateShl(read(probe->outcomes), 1),
                                        builder_.CreateZExt(taken, builder_.getInt64Ty()));
    branch(
        builder_.CreateICmpSLT(outcomes, number(0)),
        [&] {
          record(site, outcomes);
          write(probe->outcomes, number(1));
        },
        [&] { write(probe->outcomes, outcomes); });
  }

  void emit(const Nodes& nodes) {
    for (const Node& node : nodes) {
      switch (node.kind) {
        case Node::Kind::Op: emit_op(node.value); break;
        case Node::Kind::If: emit_if(node); break;
        case Node::Kind::Loop: emit_loop(node); break;
        case Node::Kind::Exit: emit_exit(node); break;
        default: emit(node.body);
      }
    }
  }

  void emit_op(ValueId value) {
    const Op& op = kernel_.ops[value];
    if (is_access(op.code)) {
      emit_access(value);
      return;
    }
    if (!slice_.computed[value]) return;
    std::vector<Value*> operands;
    operands.reserve(op.operands.size());
    for (const ValueId operand : op.operands) operands.push_back(get(operand));
    if (op.code == Opcode::Assert) {
      branch(builder_.CreateIsNull(operands[0]), [&] { fault(value, number(0)); }, [] {});
    } else if (!is_pure(op.code)) {
      operands.resize(2, number(0));
      record(op.site, operands[0]);
      if (op.code == Opcode::Request) record(op.site + 1, operands[1]);
      set(value, call(&HlsRuntime::effect, {number(value), operands[0], operands[1]}));
    } else {
      if (is_division(op.code)) branch(builder_.CreateIsNull(operands[1]), [&] { fault(value, number(0)); }, [] {});
      set(value, emit_arithmetic(builder_, op, operands));
    }
  }

  void fault(ValueId value, Value* offset) { tagged(call(&HlsRuntime::fault, {number(value), offset})); }

  void emit_access(ValueId value) {
    const Op& op = kernel_.ops[value];
    Value* offset = get(op.operands[0]);
    llvm::Type* type = llvm_type(builder_, op.type);
    const std::int64_t last = runtime_.bytes(op.array) - op.type.bytes();
    record(op.site, offset);
    const auto outside = [&] {
      fault(value, offset);
      if (op.code == Opcode::Load) set(value, llvm::Constant::getNullValue(type));
    };
    branch(last < 0 ? builder_.getTrue() : builder_.CreateICmpUGT(offset, number(last)), outside, [&] {
      Value* place = builder_.CreatePtrAdd(address(runtime_.memory(op.array)), offset);
      if (slice_.computed[value] && op.code == Opcode::Load) {
        set(value, tagged(builder_.CreateAlignedLoad(type, place, llvm::Align(1)), op.array));
      } else if (slice_.computed[value]) {
        tagged(builder_.CreateAlignedStore(get(op.operands[1]), place, llvm::Align(1)), op.array);
      }
      if (runtime_.must_be_in_order(op.array)) tagged(call(&HlsRuntime::watch_order, {number(value), offset}));
      for (int watch = 0; watch < count_of(runtime_.watches()); ++watch) {
        const HlsRuntime::Watch& watched = runtime_.watches()[watch];
        const auto is_watched = [&](const OpenLoop& loop) { return loop.node->index == watched.loop; };
        if (watched.array == op.array && llvm::any_of(loops_, is_watched))
          tagged(call(&HlsRuntime::watch_access, {number(watch), offset, number(op.writes_array() ? 1 : 0)}));
      }
    });
  }

  void emit_if(const Node& node) {
    Value* taken = get(node.value);
    record_outcome(node.site, taken);
    BasicBlock* body = new_block();
    BasicBlock* after = new_block();
    builder_.CreateCondBr(taken, body, after);
    builder_.SetInsertPoint(body);
    emit(node.body);
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
  }

  // Gives each variable its operand number `operand`, all at once.
  void assign(std::vector<ValueId> variables, int operand) {
    std::erase_if(variables, [&](ValueId variable) { return !slice_.computed[variable]; });
    std::vector<Value*> values;
    values.reserve(variables.size());
    for (const ValueId variable : variables) values.push_back(get(kernel_.ops[variable].operands[operand]));
    for (const auto& [variable, value] : llvm::zip(variables, values)) set(variable, value);
  }

  Value* trips_of(const OpenLoop& loop) { return builder_.CreateLoad(builder_.getInt64Ty(), loop.trips); }

  void emit_loop(const Node& node) {
    constexpr std::int64_t kLongestUnstoppable = 64;
    const OpenLoop loop{&node, new_block(), new_variable(builder_.getInt64Ty())};
    BasicBlock* header = new_block();
    assign(kernel_.loops[node.index].carried, 0);
    builder_.CreateStore(number(0), loop.trips);
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    loops_.push_back(loop);
    for (int watch = 0; watch < count_of(runtime_.watches()); ++watch) {
      if (runtime_.watches()[watch].loop == node.index)
        tagged(call(&HlsRuntime::watch_trip, {number(watch), trips_of(loop)}));
    }
    emit(node.body);
    assign(kernel_.loops[node.index].carried, 1);
    builder_.CreateStore(builder_.CreateAdd(trips_of(loop), number(1)), loop.trips);
    const bool innermost =
        llvm::none_of(node.body, [](const Node& child) { return contains(child, Node::Kind::Loop); });
    if (innermost && count_trips(kernel_, node).most.value_or(kLongestUnstoppable + 1) <= kLongestUnstoppable) {
      builder_.CreateBr(header);
    } else {
      BasicBlock* stopped = new_block();
      Value* stop = tagged(builder_.CreateLoad(builder_.getInt8Ty(), address(&runtime_.stop), /*isVolatile=*/true));
      builder_.CreateCondBr(builder_.CreateIsNotNull(stop), stopped, header, seldom_);
      builder_.SetInsertPoint(stopped);
      for (const OpenLoop& open : loops_) call(&HlsRuntime::stopped_in, {number(open.node->index), trips_of(open)});
      builder_.CreateRetVoid();
    }
    loops_.pop_back();
    builder_.SetInsertPoint(loop.after);
  }

  void emit_exit(const Node& node) {
    const OpenLoop& loop = loops_.back();
    BasicBlock* leaving = new_block();
    BasicBlock* onward = new_block();
    builder_.CreateCondBr(get(node.value), leaving, onward);
    builder_.SetInsertPoint(leaving);
    assign(kernel_.loops[loop.node->index].results, node.index);
    record(loop.node->site,
           builder_.CreateAdd(builder_.CreateMul(trips_of(loop), number(Profile::kMostExits)), number(node.index)));
    builder_.CreateBr(loop.after);
    builder_.SetInsertPoint(onward);
  }

  llvm::IRBuilder<>& builder_;
  const Kernel& kernel_;
  const Slice& slice_;
  HlsRuntime& runtime_;
  llvm::Function* function_;
  std::vector<Value*> homes_;              // by value
  std::vector<llvm::MDNode*> alias_tags_;  // by array
  llvm::MDNode* seldom_ = nullptr;
  std::vector<OpenLoop> loops_;
};

}  // namespace

void emit_scalar(llvm::Module& module, const Kernel& kernel, const Slice& slice, HlsRuntime& runtime) {
  llvm::IRBuilder<> builder(module.getContext());
  auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                          llvm::GlobalValue::ExternalLinkage, kScalarFunction, module);
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  ScalarEmitter(builder, kernel, slice, runtime).run();
}

}  // namespace fsim
