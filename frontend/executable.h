// A Kernel as machine code for one block shape, which can be launched many times.
#pragma once

#include <vector>

#include "frontend/device_memory.h"
#include "frontend/execute.h"
#include "frontend/jit.h"
#include "model/linearity.h"

namespace fsim {

// The memory behind an array.
struct Buffer {
  std::uint8_t* start = nullptr;  // null if only its size is needed
  std::int64_t bytes = 0;
  std::int64_t before = 0;      // the bytes from `start` to where the kernel's pointer points
  const char* fault = nullptr;  // if the pointer is no good; completes "'p' ..."
};

struct Binding {
  std::vector<std::int64_t> scalars;  // by parameter, in the form of an Op's literal
  std::vector<Buffer> buffers;        // by array; only those that are `settable` need be given
  DeviceMemory* heap = nullptr;
};

struct Executed {
  Profile profile;
  std::int64_t profile_bytes = 0;
  // Measures of the work: the times that a block reached a site, and the threads that took branches.
  std::int64_t entries = 0;
  std::int64_t branch_takers = 0;
};

// What a run may leave out: the values outside the slice, and the blocks that are proved to be like another.
struct Shortcuts {
  Slice slice;
  Linearity linearity;
};

Shortcuts no_shortcuts(const Kernel& kernel);
Shortcuts timing_shortcuts(const Kernel& kernel, const Dim3& grid);

class Executable {
 public:
  // `kernel` is specialised on the block, and must outlive this.
  Executable(const Kernel& kernel, const Dim3& block, const Execution& execution, Shortcuts shortcuts);
  Executable(const Kernel& kernel, const Dim3& block, const Execution& execution)
      : Executable(kernel, block, execution, no_shortcuts(kernel)) {}

  // Past `profile_bytes`, only a sample of the blocks is recorded.
  Executed run(const Launch& launch, Binding binding, double profile_bytes, Warnings& warnings);

 private:
  void allocate(const Launch& launch, Binding& binding);

  const Kernel& kernel_;
  const Execution& execution_;
  Shortcuts shortcuts_;
  int mask_depths_ = 1;
  CompiledCode code_;
  std::vector<Bytes> own_;  // by array
};

}  // namespace fsim
