// Spin locks. In lockstep, the thread that takes one would wait at the end of its loop for the threads that wait for
// it, so the code up to the release is made part of the loop.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace fsim {

// Ends a basic block at each release.
void split_at_releases(llvm::Function& kernel);
// The blocks from the end of a loop that takes a lock to its release. Empty for any other loop, and if there is a loop
// between the two.
std::vector<const llvm::BasicBlock*> critical_section(const llvm::Loop& loop, const llvm::LoopInfo& loops,
                                                      const llvm::DominatorTree& dominators);

}  // namespace fsim
