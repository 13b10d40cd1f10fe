// Prints what the threads do in one segment.
#pragma once

#include "translate/context.h"

namespace fsim::translation {

// The body for one trip of its thread loop, with the loop over the lanes. Empty if it has no effect.
Code print_segment(Context& context, int index);

// Gives variables new values, all at once.
Code assign_together(Context& context, const std::vector<std::pair<std::string, Expr>>& updates);

// The pragmas at the start of one of the Kernel's loops.
Code loop_directives(const Context& context, int loop);

}  // namespace fsim::translation
