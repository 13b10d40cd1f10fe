#include "frontend/normalise.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "frontend/calls.h"
#include "frontend/device_calls.h"
#include "frontend/locks.h"
#include "frontend/passes.h"
#include "frontend/symbols.h"

namespace fsim {
namespace {

// Whether some path from `start` meets an instruction that is `wanted` before one that `ends` the search.
template <typename Wanted, typename Ends>
bool reaches(const llvm::Instruction& start, const Wanted& wanted, const Ends& ends) {
  std::vector<const llvm::Instruction*> work{start.getNextNode()};
  std::set<const llvm::BasicBlock*> seen;
  while (!work.empty()) {
    const llvm::Instruction* at = work.back();
    work.pop_back();
    for (; at != nullptr && !ends(*at); at = at->getNextNode()) {
      if (wanted(*at)) return true;
      if (!at->isTerminator()) continue;
      for (const llvm::BasicBlock* next : llvm::successors(at)) {
        if (seen.insert(next).second) work.push_back(&next->front());
      }
    }
  }
  return false;
}

bool outlives_its_task(const llvm::AllocaInst& variable) {
  const auto accesses = [&](unsigned opcode) {
    return [&variable, opcode](const llvm::Instruction& at) {
      return at.getOpcode() == opcode && llvm::getLoadStorePointerOperand(&at) == &variable;
    };
  };
  const auto stores = accesses(llvm::Instruction::Store);
  const auto ends_task = [](const llvm::Instruction& at) { return is_call_of(at, "__fsim_end"); };
  const auto ends_live = [&](const llvm::Instruction& at) {
    return ends_task(at) && reaches(at, accesses(llvm::Instruction::Load), stores);
  };
  for (const llvm::Instruction& begin : llvm::instructions(variable.getFunction())) {
    if (!is_call_of(begin, "__fsim_begin") || !reaches(begin, stores, ends_task)) continue;
    if (reaches(begin, ends_live, [&](const llvm::Instruction& at) { return ends_task(at) && !ends_live(at); }))
      return true;
  }
  return false;
}

void make_block_array(llvm::AllocaInst& variable, const Fcuda& fcuda) {
  constexpr std::array kThreadIndex{llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                    llvm::Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                    llvm::Intrinsic::nvvm_read_ptx_sreg_tid_z};

  llvm::IRBuilder<> builder(&variable);
  llvm::Type* type = variable.getAllocatedType();
  std::vector<llvm::Value*> indices;
  for (int dim = 0; dim < fcuda.rank; ++dim) {
    type = llvm::ArrayType::get(type, fcuda.block.at(dim));
    indices.insert(indices.begin(), builder.CreateIntrinsic(kThreadIndex.at(dim), {}, {}));
  }
  indices.insert(indices.begin(), builder.getInt32(0));
  auto* array = new llvm::GlobalVariable(*variable.getModule(), type, false, llvm::GlobalValue::InternalLinkage,
                                         llvm::UndefValue::get(type), variable.getName().split('.').first + "_block",
                                         nullptr, llvm::GlobalValue::NotThreadLocal, kSharedSpace);
  variable.replaceAllUsesWith(builder.CreateAddrSpaceCast(builder.CreateGEP(type, array, indices), builder.getPtrTy()));
  variable.eraseFromParent();
}

void make_block_arrays(llvm::Function& kernel, const Fcuda& fcuda) {
  std::vector<llvm::AllocaInst*> chosen;
  for (llvm::Instruction& instruction : kernel.getEntryBlock()) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr || !llvm::isAllocaPromotable(variable)) continue;
    const llvm::Type* type = variable->getAllocatedType();
    // Clang's own temporaries have a dot in their name.
    const bool named = !variable->getName().contains('.') || variable->getName().ends_with(".addr");
    if (named && (type->isIntegerTy() || type->isFloatingPointTy()) && outlives_its_task(*variable)) {
      chosen.push_back(variable);
    }
  }
  for (llvm::AllocaInst* variable : chosen) make_block_array(*variable, fcuda);
}

// Lowering spells out short copies and fills; the rest become loops.
void expand_long_copies(llvm::Function& kernel) {
  constexpr std::uint64_t kLongestSpeltOut = 1024;
  std::vector<llvm::MemIntrinsic*> chosen;
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    if (call == nullptr || llvm::isa<llvm::MemMoveInst>(call)) continue;
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call->getLength());
    if (length == nullptr || length->getZExtValue() > kLongestSpeltOut) chosen.push_back(call);
  }
  const llvm::TargetTransformInfo target(kernel.getDataLayout());
  for (llvm::MemIntrinsic* call : chosen) {
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(call)) {
      llvm::expandMemCpyAsLoop(copy, target);
    } else {
      llvm::expandMemSetAsLoop(llvm::cast<llvm::MemSetInst>(call));
    }
    call->eraseFromParent();
  }
}

}  // namespace

void normalise(llvm::Function& kernel, const Fcuda& fcuda) {
  llvm::Module& module = *kernel.getParent();
  for (llvm::Function& function : module) {
    // With __restrict__, LLVM would carry a value over a barrier at which another thread changes it.
    for (llvm::Argument& argument : function.args()) argument.removeAttr(llvm::Attribute::NoAlias);
    if (!function.isDeclaration() && &function != &kernel) mark_for_inlining(function);
  }
  kernel.setLinkage(llvm::GlobalValue::ExternalLinkage);
  run_passes(module, "always-inline", nullptr);
  expand_printf(kernel);
  if (fcuda.rank > 0) make_block_arrays(kernel, fcuda);
  run_passes(module, "function(lower-expect,sroa,instsimplify,simplifycfg,sroa,early-cse<memssa>)", nullptr);
  expand_long_copies(kernel);
  expand_indirect_textures(kernel);
  run_passes(module, "function(simplifycfg,instsimplify,early-cse<memssa>,lower-switch,fix-irreducible,adce)", nullptr);
  split_at_releases(kernel);
}

}  // namespace fsim
