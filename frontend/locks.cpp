#include "frontend/locks.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Instructions.h>

#include "frontend/calls.h"

namespace fsim {
namespace {

// The word, if the instruction sets it to a constant atomically.
const llvm::Value* word_set_by(const llvm::Instruction& instruction) {
  if (const auto* compare = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return llvm::isa<llvm::Constant>(compare->getCompareOperand()) ? compare->getPointerOperand() : nullptr;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const bool sets = update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg &&
                    llvm::isa<llvm::Constant>(update->getValOperand());
  return sets ? update->getPointerOperand() : nullptr;
}

const llvm::Value* lock_taken_by(const llvm::Loop& loop) {
  const llvm::Value* lock = nullptr;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (const llvm::Value* word = word_set_by(instruction)) {
        lock = word;
      } else if (llvm::isa<llvm::StoreInst>(instruction)) {
        return nullptr;
      }
    }
  }
  return loop.isInnermost() && loop.getExitBlock() != nullptr ? lock : nullptr;
}

// The lock's address may be read anew, so any atomic that sets a word counts.
llvm::Instruction* release_in(llvm::BasicBlock& block, const llvm::Value* lock) {
  for (llvm::Instruction& instruction : block) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
    if (word_set_by(instruction) != nullptr || (store != nullptr && store->getPointerOperand() == lock) ||
        (update != nullptr && update->getPointerOperand() == lock))
      return &instruction;
  }
  return nullptr;
}

// Visits the blocks up to the releases, while it can. Returns whether every path meets one.
template <typename Visit>
bool walk_to_releases(const llvm::Loop& loop, const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators,
                      const Visit& visit) {
  const llvm::Value* lock = lock_taken_by(loop);
  if (lock == nullptr) return false;
  llvm::BasicBlock* first = loop.getExitBlock();
  for (auto block = llvm::df_begin(first); block != llvm::df_end(first);) {
    llvm::Instruction* release = release_in(**block, lock);
    const auto end = release == nullptr ? block->end() : release->getIterator();
    if (!dominators.dominates(loop.getHeader(), *block) || loops.getLoopFor(*block) != loop.getParentLoop() ||
        std::any_of(block->begin(), end, is_barrier) || (release == nullptr && llvm::succ_empty(*block)))
      return false;
    visit(*block, release);
    if (release == nullptr) {
      ++block;
    } else {
      block.skipChildren();
    }
  }
  return true;
}

}  // namespace

void split_at_releases(llvm::Function& kernel) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  std::vector<llvm::Instruction*> all;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    std::vector<llvm::Instruction*> releases;
    const auto note = [&](llvm::BasicBlock* /*block*/, llvm::Instruction* release) {
      if (release != nullptr) releases.push_back(release);
    };
    if (walk_to_releases(*loop, loops, dominators, note)) all.insert(all.end(), releases.begin(), releases.end());
  }
  for (llvm::Instruction* release : all) release->getParent()->splitBasicBlock(release->getNextNode());
}

std::vector<const llvm::BasicBlock*> critical_section(const llvm::Loop& loop, const llvm::LoopInfo& loops,
                                                      const llvm::DominatorTree& dominators) {
  std::vector<const llvm::BasicBlock*> blocks;
  const auto note = [&](llvm::BasicBlock* block, llvm::Instruction* /*release*/) { blocks.push_back(block); };
  if (!walk_to_releases(loop, loops, dominators, note)) blocks.clear();
  return blocks;
}

}  // namespace fsim
