// The part of InstructionLowering that handles the calls left after inlining: intrinsics, maths, markers and streams.
#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "frontend/calls.h"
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

// For isnan and its kin, which ignore the sign. Each class is a range of the other bits.
ValueId InstructionLowering::is_of_class(const llvm::Value* real, llvm::FPClassTest classes) {
  const Type word{fields(real->getType())[0].type.bits};
  const int fraction_bits = word.bits == 16 ? 10 : word.bits == 32 ? 23 : 52;
  const std::int64_t largest = llvm::maxIntN(word.bits);
  const std::int64_t least_normal = std::int64_t{1} << fraction_bits;
  const std::int64_t infinity = largest - least_normal + 1;
  const std::array<std::pair<llvm::FPClassTest, std::int64_t>, 5> upper_ends{{{llvm::fcZero, 0},
                                                                              {llvm::fcSubnormal, least_normal - 1},
                                                                              {llvm::fcNormal, infinity - 1},
                                                                              {llvm::fcInf, infinity},
                                                                              {llvm::fcNan, largest}}};
  const ValueId magnitude =
      emit(Opcode::And, word, {emit(Opcode::Bitcast, word, {scalar(real)}), builder_.constant(word, largest)});
  // The answer flips wherever a wanted class borders on an unwanted one.
  bool wanted = false;
  ValueId result = builder_.constant(kBool, 0);
  for (const auto& [kind, end] : llvm::reverse(upper_ends)) {
    const unsigned asked = classes & kind;
    if (asked != 0 && asked != kind) refuse("fsim cannot model this test of a float's class");
    if (std::exchange(wanted, asked != 0) == (asked != 0)) continue;
    result = emit(Opcode::Xor, kBool, {result, emit(Opcode::ULe, kBool, {magnitude, builder_.constant(word, end)})});
  }
  return result;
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

// `complaint` completes "thread 3 of block (0, 0, 0) ...".
void InstructionLowering::check(ValueId condition, std::string complaint) {
  builder_.add(*body_, {.code = Opcode::Assert,
                        .type = kInt32,
                        .operands = {condition},
                        .name = std::move(complaint),
                        .position = position_});
}

// The calls of fsim's own CUDA headers.
std::optional<Parts> InstructionLowering::lower_device_call(const llvm::CallInst& call, llvm::StringRef name) {
  if (name == "__fsim_fail" || name == "llvm.trap") {
    llvm::StringRef text;
    const bool known = call.arg_size() > 0 && llvm::getConstantStringInfo(call.getArgOperand(0), text);
    check(builder_.constant(kBool, 0), known ? fmt::format("fails the assertion '{}'", text.str()) : "traps");
    return Parts{};
  }
  if (name == "__fsim_meet") {
    const ValueId lanes = scalar(call.getArgOperand(0));
    meeting_ = kernel_.constant(lanes) ? lanes : kNone;
    return Parts{};
  }
  // It only guards the size of a `new[]`, which is refused.
  if (name.starts_with("llvm.umul.with.overflow") &&
      llvm::any_of(*call.getParent(), [](const llvm::Instruction& other) { return is_call_of(other, "malloc"); }))
    return zeros(call.getType());
  if (name == kTextureWord || name == kTextureData || name.starts_with(kTextureReference)) {
    if (!symbols_.in_program()) {
      refuse(
          "a texture needs the host code that binds it; run the whole program, with no launch or args in the config");
      return zeros(call.getType());
    }
    if (name != kTextureWord) return Parts{builder_.leaf(Opcode::Parameter, kInt64, symbols_.texture_handle(&call))};
    const auto word = static_cast<int>(kernel_.ops[scalar(call.getArgOperand(1))].literal);
    return Parts{
        hidden_parameter({Origin::Kind::Texture, symbols_.texture_handle(call.getArgOperand(0)), word}, kInt32)};
  }
  const bool up = name.starts_with("llvm.nvvm.atomic.load.inc");
  if (!up && !name.starts_with("llvm.nvvm.atomic.load.dec")) return std::nullopt;
  const ValueId bound = scalar(call.getArgOperand(1));
  return Parts{update(call.getArgOperand(0), kInt32, [&](ValueId old) {
    const ValueId next = emit(Opcode::Add, kInt32, {old, builder_.constant(kInt32, up ? 1 : -1)});
    const ValueId within = emit(Opcode::ULt, kBool, {up ? old : next, bound});
    return emit(Opcode::Select, kInt32, {within, next, up ? builder_.constant(kInt32, 0) : bound});
  })};
}

// The calls of fsim's own HLS headers, and the markers of calls and pragmas.
Parts InstructionLowering::lower_hls_call(const llvm::CallInst& call, llvm::StringRef name) {
  static const std::map<llvm::StringRef, Opcode> operations = {
      {"pop", Opcode::Pop},         {"push", Opcode::Push}, {"level", Opcode::Level},
      {"request", Opcode::Request}, {"beat", Opcode::Beat}, {"response", Opcode::Response}};
  const auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  if (name == "assert") {
    emit(Opcode::Assert, kInt32, {argument(0)});
    return {};
  }
  if (!operations.contains(name)) {
    Marker marker{static_cast<int>(kernel_.ops[argument(0)].literal)};
    if (name == "pragma") {
      const Parts object = parts(call.getArgOperand(1));
      marker.local = static_cast<ArrayId>(kernel_.constant(object[0]).value_or(kNone));
      marker.offset = kernel_.constant(object[1]).value_or(0);
      for (unsigned index = 2; index < call.arg_size(); ++index) marker.sizes.push_back(argument(index));
    } else {
      marker.kind = name == "enter" ? Marker::Kind::Enter : Marker::Kind::Leave;
    }
    add_cut(Node::Kind::Fence, count_of(markers));
    markers.push_back(std::move(marker));
    return {};
  }
  const std::vector<ArrayId> arrays = targets(call.getArgOperand(0));
  if (arrays.size() > 1) refuse("fsim cannot model a stream or a port that is chosen through a pointer at run time");
  if (arrays.size() != 1) return zeros(call.getType());
  Op op{.code = operations.at(name),
        .type = kInt64,
        .literal = kernel_.ops[argument(1)].literal,
        .array = arrays[0],
        .position = position_};
  if (op.code <= Opcode::Request) op.operands.push_back(parts(call.getArgOperand(0))[1]);
  if (call.arg_size() > 2) op.operands.push_back(argument(2));
  if (op.code == Opcode::Pop || op.code == Opcode::Push || op.code == Opcode::Request) op.site = kernel_.sites++;
  if (op.code == Opcode::Request) ++kernel_.sites;
  const ValueId value = builder_.add(*body_, std::move(op));
  return call.getType()->isVoidTy() ? Parts{} : Parts{value};
}

Parts InstructionLowering::lower_call(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr) {
    // An empty statement only keeps the compiler from moving accesses.
    const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
    if (assembly != nullptr && assembly->getAsmString().empty() && call.getType()->isVoidTy()) return {};
    refuse(call.isInlineAsm() ? kernel_.is_hls() ? "fsim cannot model inline assembly" : "fsim cannot model inline PTX"
                              : "fsim cannot model a call through a pointer");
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
  if (intrinsic == llvm::Intrinsic::ctlz || intrinsic == llvm::Intrinsic::cttz || intrinsic == llvm::Intrinsic::ctpop ||
      intrinsic == llvm::Intrinsic::bitreverse) {
    Op op{.code = Opcode::Call,
          .type = fields(call.getType())[0].type,
          .operands = {scalar(call.getArgOperand(0))},
          .name = name.split('.').second.split('.').first.str(),
          .position = position_};
    return {builder_.add(*body_, std::move(op))};
  }
  if (intrinsic == llvm::Intrinsic::fptosi_sat || intrinsic == llvm::Intrinsic::fptoui_sat) {
    return {emit(intrinsic == llvm::Intrinsic::fptosi_sat ? Opcode::FPToSI : Opcode::FPToUI,
                 fields(call.getType())[0].type, {scalar(call.getArgOperand(0))})};
  }
  if (intrinsic == llvm::Intrinsic::is_fpclass) {
    const auto classes = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue();
    return {is_of_class(call.getArgOperand(0), static_cast<llvm::FPClassTest>(classes))};
  }
  if (intrinsic == llvm::Intrinsic::abs) {
    const ValueId value = scalar(call.getArgOperand(0));
    const Type type = kernel_.ops[value].type;
    return {choose(Opcode::SLt, value, emit(Opcode::Sub, type, {builder_.constant(type, 0), value}), false)};
  }
  if (name.consume_front("__fsim_hls_")) return lower_hls_call(call, name);
  if (auto result = kernel_.is_hls() ? std::nullopt : lower_device_call(call, name)) return *result;
  if (const auto* move = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    lower_block_move(*move);
  } else if (intrinsic == llvm::Intrinsic::nvvm_barrier0) {
    add_cut(Node::Kind::Barrier);
  } else if (intrinsic == llvm::Intrinsic::nvvm_bar_warp_sync) {
    add_cut(Node::Kind::Fence);
    body_->back().value = std::exchange(meeting_, kNone);
  } else if (name.consume_front("__fsim_")) {
    lower_marker(call, name);
  } else if (!callee->isDeclaration()) {
    refuse(fmt::format("'{}' is recursive, which hardware cannot be", source_name(name)));
  } else if (!callee->isIntrinsic() || !llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic()) {
    const bool sized_at_run_time =
        intrinsic == llvm::Intrinsic::stacksave || intrinsic == llvm::Intrinsic::stackrestore;
    refuse(sized_at_run_time ? "fsim cannot model an array whose size is not a constant"
           : callee->hasFnAttribute(kRefusal)
               ? "fsim cannot model " + callee->getFnAttribute(kRefusal).getValueAsString().str()
               : fmt::format("fsim cannot model a call of '{}'{}", source_name(name),
                             callee->isIntrinsic() ? "" : ", which no source defines"));
  }
  return zeros(call.getType());
}

}  // namespace fsim
