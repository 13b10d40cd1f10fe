#include "frontend/emit_block.h"

#include <algorithm>

#include "frontend/emit_values.h"

namespace fsim {
namespace {

using llvm::BasicBlock;
using llvm::Value;

// Each thread of a block could take its turn at a lock many times over.
constexpr std::int64_t kMostWaitingTrips = 64 * kMostThreads;

// Whether the loop polls memory, through a volatile or an atomic access, and does nothing that could count its way out.
bool only_waits(const Kernel& kernel, const Node& loop) {
  bool polls = false;
  bool works = !kernel.loops[loop.index].carried.empty();
  walk(loop, [&](const Node& node) {
    if (node.kind != Node::Kind::Op) return;
    const Op& op = kernel.ops[node.value];
    polls = polls || (op.code == Opcode::Load && (op.atomic || op.is_volatile));
    if (op.code != Opcode::Store) return;
    const Op& stored = kernel.ops[op.operands[1]];
    const bool tests = stored.code == Opcode::Constant || stored.code == Opcode::Load ||
                       (stored.code == Opcode::Select && kernel.ops[stored.operands[0]].code == Opcode::Eq);
    works = works || !op.atomic || !tests;
  });
  return polls && !works;
}

class BlockEmitter {
 public:
  BlockEmitter(llvm::IRBuilder<>& builder, const Kernel& kernel, const Dim3& block, const Execution& execution,
               const Shortcuts& shortcuts)
      : builder_(builder),
        kernel_(kernel),
        execution_(execution),
        slice_(shortcuts.slice),
        shapes_(analyse_shapes(kernel)),
        values_(builder, kernel, shapes_, block, execution, shortcuts) {}

  int run() {
    emit(kernel_.body);
    values_.report_wrapping();
    builder_.CreateRetVoid();
    return deepest_ + 1;
  }

 private:
  struct OpenLoop {
    int index;
    int depth;  // of its mask
    BasicBlock* after;
    Value* trips;
  };

  Value* number(std::int64_t value) { return builder_.getInt64(value); }

  // Goes to `target` if `condition`, else on.
  void leave_if(Value* condition, BasicBlock* target) {
    BasicBlock* onward = values_.new_block();
    builder_.CreateCondBr(condition, target, onward);
    builder_.SetInsertPoint(onward);
  }

  // No code runs with an empty mask, so that a site is recorded exactly when some thread reaches it.
  void leave_if_none_active() { leave_if(builder_.CreateNot(values_.any_active(values_.depth)), mask_ends_.back()); }

  void push_mask(BasicBlock* end) {
    deepest_ = std::max(deepest_, ++values_.depth);
    mask_ends_.push_back(end);
  }

  void pop_mask() {
    --values_.depth;
    mask_ends_.pop_back();
  }

  void emit(const Nodes& nodes) {
    queue(nodes);
    values_.flush();
  }

  void queue(const Nodes& nodes) {
    for (const Node& node : nodes) {
      switch (node.kind) {
        case Node::Kind::Op: values_.add(node.value); break;
        case Node::Kind::If: emit_if(node); break;
        case Node::Kind::Loop: emit_loop(node); break;
        case Node::Kind::Exit: emit_exit(node); break;
        case Node::Kind::Fence:
          values_.flush();
          if (node.value != kNone) {
            values_.call(&Runtime::meet,
                         {number(values_.depth), values_.get(node.value), values_.constant_address(&node.position)});
          }
          if (execution_.options.check_races) values_.call(&Runtime::fence, {});
          break;
        case Node::Kind::Task:
          values_.flush();
          if (execution_.options.check_races) values_.call(&Runtime::task_boundary, {});
          emit(node.body);
          if (execution_.options.check_races) values_.call(&Runtime::task_boundary, {});
          break;
        case Node::Kind::Barrier:
          values_.flush();
          values_.call(&Runtime::barrier, {number(values_.depth), values_.constant_address(&node.position)});
          break;
      }
    }
  }

  void emit_if(const Node& node) {
    BasicBlock* after = values_.new_block();
    const bool uniform = shapes_[node.value].uniform();
    Value* taken = uniform ? values_.get(node.value) : values_.gather_condition(node.value);
    values_.flush();
    if (uniform) {
      values_.call(&Runtime::uniform_branch, {number(node.site), taken});
      leave_if(builder_.CreateNot(taken), after);
    } else {
      values_.call(&Runtime::enter_if, {number(node.site), number(values_.depth), taken});
      push_mask(after);
      leave_if_none_active();
    }
    emit(node.body);
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    if (uniform) return;
    pop_mask();
    if (leaves_loop(node)) leave_if_none_active();
  }

  // Gives each variable its operand number `operand`, all at once, in the threads for which `when` holds.
  void assign(std::vector<ValueId> variables, int operand, ValueId when = kNone) {
    std::erase_if(variables, [&](ValueId variable) { return !slice_.computed[variable]; });
    const auto assign_those = [=, this](bool uniform) {
      Value* condition = when == kNone || uniform ? nullptr : values_.get(when);
      std::vector<std::pair<ValueId, Value*>> updates;
      for (const ValueId variable : variables) {
        if (shapes_[variable].uniform() != uniform) continue;
        updates.emplace_back(variable, values_.get(kernel_.ops[variable].operands[operand]));
      }
      for (const auto& [variable, value] : updates) values_.set(variable, value, condition);
    };
    if (!std::ranges::all_of(variables, [&](ValueId variable) { return shapes_[variable].uniform(); })) {
      values_.for_each_thread([=] { assign_those(false); });
    }
    values_.flush();
    assign_those(true);
  }

  void emit_loop(const Node& node) {
    const Loop& loop = kernel_.loops[node.index];
    const bool divergent = shapes_.divergent[node.index];
    BasicBlock* header = values_.new_block();
    BasicBlock* after = values_.new_block();
    BasicBlock* stopped = values_.new_block();
    assign(loop.carried, 0);
    if (divergent) {
      values_.call(&Runtime::enter_loop, {number(values_.depth)});
      push_mask(after);
    }
    Value* trips = values_.new_variable(builder_.getInt64Ty());
    loops_.push_back({node.index, values_.depth, after, trips});
    builder_.CreateStore(number(0), trips);
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    queue(node.body);
    assign(loop.carried, 1);
    Value* made = builder_.CreateAdd(builder_.CreateLoad(builder_.getInt64Ty(), trips), number(1));
    builder_.CreateStore(made, trips);
    if (only_waits(kernel_, node)) {
      BasicBlock* onward = values_.new_block();
      leave_if(builder_.CreateICmpNE(made, number(kMostWaitingTrips)), onward);
      values_.call(&Runtime::spins, {values_.constant_address(&node.position)});
      builder_.CreateBr(onward);
      builder_.SetInsertPoint(onward);
    }
    builder_.CreateCondBr(values_.stop_requested(), stopped, header);

    builder_.SetInsertPoint(stopped);
    for (const OpenLoop& open : loops_) {
      values_.call(&Runtime::stopped_in, {number(open.index), builder_.CreateLoad(builder_.getInt64Ty(), open.trips)});
    }
    builder_.CreateRetVoid();
    builder_.SetInsertPoint(after);
    loops_.pop_back();
    if (divergent) pop_mask();
  }

  void emit_exit(const Node& node) {
    const OpenLoop loop = loops_.back();
    const std::vector<ValueId>& results = kernel_.loops[loop.index].results;
    const auto take_out = [&](Value* taken) {
      values_.call(&Runtime::exit_loop, {number(node.site), number(values_.depth), number(loop.depth), taken});
    };
    if (!shapes_[node.value].uniform()) {
      Value* taken = values_.gather_condition(node.value);
      assign(results, node.index, node.value);
      take_out(taken);
      leave_if_none_active();
      return;
    }
    values_.flush();
    BasicBlock* onward = values_.new_block();
    leave_if(builder_.CreateNot(values_.get(node.value)), onward);
    assign(results, node.index);
    if (shapes_.divergent[loop.index]) {
      take_out(values_.constant_address(nullptr));
      builder_.CreateBr(mask_ends_.back());
    } else {
      values_.call(&Runtime::uniform_branch, {number(node.site), number(SiteRecord::kEveryActiveThread)});
      builder_.CreateBr(loop.after);
    }
    builder_.SetInsertPoint(onward);
    values_.call(&Runtime::uniform_branch, {number(node.site), number(SiteRecord::kNoThread)});
  }

  llvm::IRBuilder<>& builder_;
  const Kernel& kernel_;
  const Execution& execution_;
  const Slice& slice_;
  Shapes shapes_;
  ValueEmitter values_;
  std::vector<OpenLoop> loops_;
  std::vector<BasicBlock*> mask_ends_;  // for each open mask, the code after the if or the loop that made it
  int deepest_ = 0;
};

}  // namespace

int emit_block(llvm::Module& module, const Kernel& kernel, const Dim3& block, const Execution& execution,
               const Shortcuts& shortcuts) {
  llvm::IRBuilder<> builder(module.getContext());
  auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                          llvm::GlobalValue::ExternalLinkage, kBlockFunction, module);
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  const int depths = BlockEmitter(builder, kernel, block, execution, shortcuts).run();
  // The time to optimise grows with the square of the nesting.
  constexpr int kMostOptimisedDepths = 32;
  if (depths > kMostOptimisedDepths) {
    function->addFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::OptimizeNone);
  }
  return depths;
}

}  // namespace fsim
