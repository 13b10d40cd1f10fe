// The part of InstructionLowering that handles the calls left after inlining: intrinsics, maths and FCUDA's markers.
#include <fmt/format.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "frontend/lower_instructions.h"
#include "model/text.h"

namespace fsim {
namespace {

// The name of the double form, if this is a function of the maths library.
std::optional<std::string> maths_function(const llvm::Function& function) {
  static const std::vector<std::string> names = split(
      "sqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
      "erf erfc lgamma tgamma fabs floor ceil trunc round rint nearbyint pow atan2 hypot fmod remainder fmin fmax fdim "
      "copysign fma",
      ' ');
  if (!function.isDeclaration() || !function.getReturnType()->isFloatingPointTy()) return std::nullopt;
  llvm::StringRef name = function.getName();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
  } else if (function.getReturnType()->isFloatTy()) {
    name.consume_back("f");
  }
  if (name == "minnum") return "fmin";
  if (name == "maxnum") return "fmax";
  return llvm::is_contained(names, name) ? std::optional(name.str()) : std::nullopt;
}

std::optional<std::pair<Opcode, int>> launch_register(llvm::StringRef name) {
  static const std::map<llvm::StringRef, Opcode> registers = {{"tid", Opcode::ThreadIndex},
                                                              {"ctaid", Opcode::BlockIndex},
                                                              {"ntid", Opcode::BlockDim},
                                                              {"nctaid", Opcode::GridDim}};
  if (!name.consume_front("llvm.nvvm.read.ptx.sreg.")) return std::nullopt;
  const auto [kind, axis] = name.split('.');
  if (!registers.contains(kind)) return std::nullopt;
  return std::pair{registers.at(kind), axis.front() - 'x'};
}

}  // namespace

void InstructionLowering::add_cut(Node::Kind kind, int index) {
  body_->push_back({.kind = kind, .index = index, .position = position_});
}

ValueId InstructionLowering::choose(Opcode less, ValueId first, ValueId second, bool least) {
  return emit(Opcode::Select, kernel_.ops[first].type,
              {emit(less, kBool, {first, second}), least ? first : second, least ? second : first});
}

void InstructionLowering::lower_marker(const llvm::CallInst& call, llvm::StringRef name) {
  const auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  if (name == "size") {
    markers.back().sizes.push_back(argument(0));
    return;
  }
  Marker marker{static_cast<int>(kernel_.ops[argument(0)].literal)};
  if (name == "stream") {
    const std::vector<ArrayId> arrays = targets(call.getArgOperand(1));
    marker.local = arrays.empty() ? kNone : arrays.front();
    marker.sizes = {argument(2), argument(3)};
  } else {
    add_cut(Node::Kind::Fence, count_of(markers));
  }
  markers.push_back(std::move(marker));
}

Parts InstructionLowering::lower_call(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr) {
    refuse(call.isInlineAsm() ? "fsim cannot model inline PTX" : "fsim cannot model a call through a pointer");
    return zeros(call.getType());
  }
  llvm::StringRef name = callee->getName();
  if (const auto leaf = launch_register(name)) return {builder_.leaf(leaf->first, kInt32, leaf->second)};
  if (auto function = maths_function(*callee)) {
    Op op{.code = Opcode::Call, .type = fields(call.getType())[0].type, .name = *function, .position = position_};
    for (const llvm::Value* argument : call.args()) op.operands.push_back(scalar(argument));
    return {builder_.add(*body_, std::move(op))};
  }
  const llvm::Intrinsic::ID intrinsic = callee->getIntrinsicID();
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call)) {
    return {choose(extreme->isSigned() ? Opcode::SLt : Opcode::ULt, scalar(extreme->getLHS()),
                   scalar(extreme->getRHS()), llvm::ICmpInst::isLT(extreme->getPredicate()))};
  }
  if (intrinsic == llvm::Intrinsic::abs) {
    const ValueId value = scalar(call.getArgOperand(0));
    const Type type = kernel_.ops[value].type;
    return {choose(Opcode::SLt, value, emit(Opcode::Sub, type, {builder_.constant(type, 0), value}), false)};
  }
  if (const auto* move = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    lower_block_move(*move);
  } else if (intrinsic == llvm::Intrinsic::nvvm_barrier0) {
    add_cut(Node::Kind::Barrier);
  } else if (intrinsic == llvm::Intrinsic::nvvm_bar_warp_sync) {
    add_cut(Node::Kind::Fence);
  } else if (name.consume_front("__fsim_")) {
    lower_marker(call, name);
  } else if (!callee->isDeclaration()) {
    refuse(fmt::format("'{}' is recursive, which hardware cannot be", source_name(name)));
  } else if (!callee->isIntrinsic() || !llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic()) {
    std::string shown = source_name(name);
    if (shown == "vprintf") shown = "printf";
    if (shown == "__assert_fail") shown = "assert";
    refuse(fmt::format("fsim cannot model a call of '{}'{}", shown, shown == "assert" ? "; add -DNDEBUG" : ""));
  }
  return zeros(call.getType());
}

}  // namespace fsim
