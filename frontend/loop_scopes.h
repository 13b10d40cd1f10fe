// Tracks the loops that are open while a Kernel is written, so that a value used after its loop gets a Result.
#pragma once

#include <map>
#include <vector>

#include "model/kernel_builder.h"

namespace fsim {

class LoopScopes {
 public:
  LoopScopes(Kernel& kernel, KernelBuilder& builder) : kernel_(kernel), builder_(builder) {}

  // Returns the loop's index.
  int open(Loop loop);
  // Returns the exit's number within the innermost open loop.
  int add_exit();
  void close();

  // The value as seen from the code being written now.
  ValueId visible(ValueId value);
  // The number of the exit by which a thread left a closed loop.
  ValueId exit_taken(int loop);

 private:
  struct Scope {
    int parent = kNone;
    bool open = true;
    std::vector<ValueId> exits;  // for each, the first value defined after it
    ValueId end = 0;
    std::map<ValueId, ValueId> results;
  };
  struct Origin {
    int loop = kNone;
    ValueId order = 0;  // its place among the definitions; a Result stands at the end of its loop
  };

  void note_new_values();
  ValueId add_result(int loop, Op op);

  Kernel& kernel_;
  KernelBuilder& builder_;
  std::vector<Scope> scopes_;    // by loop
  std::vector<Origin> origins_;  // by value
  int current_ = kNone;
};

}  // namespace fsim
