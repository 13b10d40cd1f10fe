// LLVM code for a Kernel's values: uniform ones as scalars, the rest in loops over the threads of the block.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <functional>
#include <map>
#include <vector>

#include "frontend/runtime.h"
#include "model/fold.h"
#include "model/shapes.h"

namespace fsim {

class ValueEmitter {
 public:
  // The builder stands in the entry block of a function whose argument is a Frame.
  ValueEmitter(llvm::IRBuilder<>& builder, const Kernel& kernel, const Shapes& shapes, const Dim3& block,
               const Execution& execution, const Shortcuts& shortcuts);

  // Work on each thread is queued, and flush() makes one loop of all that is queued.
  void add(ValueId value);
  void for_each_thread(std::function<void()> work) { queue_.push_back(std::move(work)); }
  void flush();
  // The depth of the mask that selects the threads of those loops.
  int depth = 0;

  // Anything but a uniform value is to be had only within for_each_thread().
  llvm::Value* get(ValueId value);
  // Sets a Carried or a Result; with `when`, only if that is true.
  void set(ValueId variable, llvm::Value* value, llvm::Value* when = nullptr);
  // Queues work that writes a condition into a byte for each thread, and returns those bytes.
  llvm::Value* gather_condition(ValueId condition);

  // To be called at the end of the block.
  void report_wrapping();

  llvm::Value* any_active(int mask_depth);
  llvm::Value* stop_requested();
  llvm::BasicBlock* new_block();
  llvm::Value* new_variable(llvm::Type* type);
  llvm::Value* constant_address(const void* address);

  template <typename Result, typename... Parameters>
  llvm::Value* call(Result (*function)(Runtime*, Parameters...), const std::vector<llvm::Value*>& arguments) {
    return call_address(reinterpret_cast<const void*>(function),
                        std::is_void_v<Result> ? builder_.getVoidTy() : builder_.getInt64Ty(), arguments);
  }

 private:
  struct Definition {
    llvm::Value* value = nullptr;
    llvm::Value* thread = nullptr;
    llvm::Instruction* after = nullptr;  // a place in its thread loop at which it can be saved
  };

  llvm::Value* call_address(const void* function, llvm::Type* result, const std::vector<llvm::Value*>& arguments);
  llvm::Value* load_word(llvm::Value* base, std::size_t byte, llvm::Type* type);
  llvm::Value* leaf(const Op& op);
  llvm::Value* per_thread(llvm::Type* type);
  llvm::Value* slot(ValueId value, llvm::Value* thread);
  llvm::Type* stored_type(ValueId value);
  void store(ValueId variable, llvm::Value* value, llvm::Value* thread);
  llvm::Value* load(ValueId variable);

  void thread_loops(int dim, llvm::Value* row, bool outermost);
  void run_queue();
  llvm::Value* compute(ValueId value);
  llvm::Value* arithmetic(ValueId value, const Op& op, const std::vector<llvm::Value*>& operands);
  void only_if(llvm::Value* condition, const std::function<void()>& body);
  void report_decision(ValueId value, llvm::Value* decision);
  llvm::Value* access(ValueId value);
  llvm::Value* checked(llvm::Value* valid, ValueId value, llvm::Value* offset,
                       const std::function<llvm::Value*()>& body);
  void watch(ValueId value);
  [[nodiscard]] bool has_twin_threads(const Op& store) const;
  void record(SiteId site, ValueId offset);
  llvm::Value* at_thread(ValueId value, int dim, std::map<ValueId, llvm::Value*>& known);
  [[nodiscard]] bool may_divide_by_zero(const Op& op) const;

  llvm::IRBuilder<>& builder_;
  const Kernel& kernel_;
  const Shapes& shapes_;
  Dim3 block_;
  const Execution& execution_;
  const Slice& slice_;
  const Linearity& linearity_;
  std::vector<Interval> ranges_;
  llvm::Function* function_;
  llvm::Value* frame_;
  llvm::Value* runtime_;
  llvm::Value* masks_;
  llvm::Value* conditions_;
  llvm::Value* probing_;                   // whether the Frame has a witness
  llvm::Value* wrapped_;                   // a variable: whether a linear value has wrapped
  std::vector<llvm::Value*> memory_;       // by array
  std::vector<llvm::Value*> bytes_;        // by array
  std::vector<llvm::Value*> before_;       // by array
  std::vector<llvm::MDNode*> alias_tags_;  // by array; then of the masks, and of scratch memory
  std::vector<llvm::Value*> homes_;        // by value: its variable, or its array with a slot for each thread
  std::vector<Definition> definitions_;    // by value
  std::vector<std::function<void()>> queue_;
  std::vector<std::function<void()>> after_queue_;
  std::vector<ArrayId> queued_loads_;  // buffers
  std::vector<ArrayId> queued_stores_;
  std::map<ValueId, llvm::Value*> in_loop_;  // the values at hand in the thread loop being written
  std::array<llvm::Value*, 3> thread_index_{};
  llvm::Value* thread_ = nullptr;
};

}  // namespace fsim
