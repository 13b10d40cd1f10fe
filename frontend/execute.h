// Runs a Kernel on real data, with every access checked, and records its Profile.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <vector>

#include "model/kernel.h"
#include "model/limits.h"
#include "model/profile.h"

namespace fsim {

using Bytes = std::vector<std::uint8_t>;

struct Arguments {
  std::vector<std::int64_t> scalars;  // by parameter, in the form of an Op's literal
  std::vector<Bytes> buffers;         // by array; only those that are `settable` need be given
  // By array: the size of a buffer that is not given whole, because a timing-only run does not need its content.
  std::map<ArrayId, std::int64_t> unfilled_bytes;

  [[nodiscard]] std::int64_t bytes(ArrayId array) const {
    return unfilled_bytes.contains(array) ? unfilled_bytes.at(array) : std::ssize(buffers[array]);
  }
};

struct ExecutionOptions {
  bool exact = false;  // every block is recorded, however large the Profile gets
  bool check_races = false;
  int output = 1;  // the file descriptor that the user's code prints to
  // Executes only what the Profile depends on. The buffers are then left with no results, and nothing is printed.
  bool timing_only = false;
};

// What all the launches of a run share.
struct Execution {
  ExecutionOptions options;
  const Limits& limits;
  mutable std::atomic<std::uint8_t> stop{0};  // compiled code reads it at the end of every trip of a loop
};

// `kernel` is specialised on the launch's block.
Profile execute(const Kernel& kernel, const Launch& launch, Arguments& arguments, const Limits& limits,
                const ExecutionOptions& options, Warnings& warnings);

// What to record of HLS code, besides the trips of the loops whose count is not a constant.
struct Recording {
  bool paths = false;           // the outcome of every branch, and the streams that are chosen at run time
  std::vector<bool> addresses;  // by array
  std::vector<bool> order;      // by array: whether to look for an access that is out of order
  bool timing_only = false;     // as in ExecutionOptions
};

// Runs the processes of a dataflow region one after another, as C simulation does, through streams of any length.
// The buffer of a stream argument is left with the words that were written to it.
Profile execute_hls(const Kernel& kernel, Arguments& arguments, const Recording& recording, const Limits& limits,
                    Warnings& warnings);

}  // namespace fsim
