// Pieces of control code, and how they are put one after another.
#pragma once

#include <span>

#include "translate/context.h"

namespace fsim::translation {

struct Work {
  enum class Kind : std::uint8_t { Values, Fetch, Compute, Write };
  Kind kind = Kind::Compute;
  Code code;
  std::vector<std::string> conditions;  // of the ifs around it, which `code` lacks
  std::set<int> transfers;
  TaskId task = kControl;
  bool is_call = false;  // of one function, perhaps with some assignments around it
  bool is_loop = false;
  int team = kNone;  // neighbours that have the same one may run side by side
};

// With each condition around the work that has it.
Code in_sequence(std::span<const Work> work);

// Likewise, and one task at a time. The tool would overlap calls that share nothing, though their pointers may lie in
// one buffer, so such calls get a volatile variable to share.
Code in_turn(Context& context, std::span<const Work> work);

}  // namespace fsim::translation
