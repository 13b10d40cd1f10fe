// Turns LLVM instructions, other than branches and phis, into Kernel operations.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <map>
#include <optional>
#include <vector>

#include "frontend/loop_scopes.h"
#include "frontend/symbols.h"

namespace fsim {

// The scalars of one LLVM value: those of a struct in order, and for a pointer its array and its byte offset.
using Parts = std::vector<ValueId>;

// A pragma or the boundary of a call, where it stands in the code: at a Fence whose `index` is that of its Marker.
struct Marker {
  enum class Kind : std::uint8_t { Pragma, Enter, Leave };
  int pragma = kNone;  // or the function
  std::vector<ValueId> sizes;
  ArrayId local = kNone;  // of an FCUDA stream, or the variable of an HLS pragma
  std::int64_t offset = 0;
  Kind kind = Kind::Pragma;
};

class InstructionLowering {
 public:
  InstructionLowering(Kernel& kernel, KernelBuilder& builder, LoopScopes& scopes, Symbols& symbols,
                      const llvm::Function& function)
      : kernel_(kernel),
        builder_(builder),
        scopes_(scopes),
        symbols_(symbols),
        function_(function),
        layout_(function.getDataLayout()) {}

  void lower(llvm::Instruction& instruction, Nodes& body);
  Parts parts(const llvm::Value* value);
  void bind(llvm::Instruction& instruction, Parts parts);
  // Where parts() puts the operations that it needs.
  void write_to(Nodes& body) { body_ = &body; }

  std::vector<Marker> markers;
  std::vector<Diagnostic> unsupported;  // lowering goes on, so that the user sees them all at once

 private:
  struct Field {
    Type type;
    std::int64_t offset = 0;
    bool begins_pointer = false;  // in memory, this and the next are one address
  };

  void refuse(const std::string& text);
  std::vector<Field> fields(llvm::Type* type);
  Parts zeros(llvm::Type* type);
  ValueId scalar(const llvm::Value* value) { return parts(value).front(); }
  ValueId emit(Opcode code, Type type, std::vector<ValueId> operands, std::int64_t literal = 0);
  ValueId resize(ValueId value, Type type, Opcode extend);
  ValueId offset_by(ValueId offset, std::int64_t bytes);
  ValueId integer_constant(Type type, const llvm::APInt& value);

  Parts lower_operator(const llvm::Operator& op);
  Parts lower_address(const llvm::GEPOperator& op);
  Parts lower_member(const llvm::Instruction& instruction, llvm::ArrayRef<unsigned> indices);
  Parts lower_vector(const llvm::Instruction& instruction);
  ValueId lower_comparison(const llvm::ICmpInst& comparison);

  void declare_all_addressed();
  ValueId address(const Parts& pointer);
  Parts pointer_at(ValueId number);
  std::vector<ArrayId> targets(const llvm::Value* pointer);
  const std::vector<ArrayId>& indirect_targets();
  void check_pointer(const llvm::Value* pointer);
  ValueId hidden_parameter(const Origin& origin, Type type);

  template <typename Access>
  ValueId for_each_target(const llvm::Value* pointer, const Access& access);
  ValueId access(ArrayId array, Type type, std::vector<ValueId> operands, bool atomic);
  ValueId load(const llvm::Value* pointer, const Field& field);
  void store(const llvm::Value* pointer, std::int64_t offset, ValueId value);
  Parts lower_load(const llvm::LoadInst& instruction);
  void lower_store(const llvm::StoreInst& instruction);
  // Returns the old value.
  ValueId update(const llvm::Value* pointer, Type type, const std::function<ValueId(ValueId)>& updated);
  Parts lower_compare_exchange(const llvm::AtomicCmpXchgInst& instruction);
  ValueId lower_atomic(const llvm::AtomicRMWInst& instruction);
  void lower_block_move(const llvm::MemIntrinsic& call);

  Parts lower_call(const llvm::CallInst& call);
  std::optional<Parts> lower_device_call(const llvm::CallInst& call, llvm::StringRef name);
  void check(ValueId condition, std::string complaint);
  void lower_marker(const llvm::CallInst& call, llvm::StringRef name);
  Parts lower_hls_call(const llvm::CallInst& call, llvm::StringRef name);
  ValueId is_of_class(const llvm::Value* real, llvm::FPClassTest classes);
  ValueId choose(Opcode less, ValueId first, ValueId second, bool least);
  void add_cut(Node::Kind kind, int index = kNone);

  Kernel& kernel_;
  KernelBuilder& builder_;
  LoopScopes& scopes_;
  Symbols& symbols_;
  const llvm::Function& function_;
  const llvm::DataLayout& layout_;
  std::optional<std::vector<ArrayId>> indirect_;
  std::map<const llvm::Value*, Parts> values_;
  Nodes* body_ = nullptr;
  Position position_;
  ValueId meeting_ = kNone;  // the lanes that the next fence of a warp is for
  bool volatile_ = false;    // the instruction being lowered
};

}  // namespace fsim
