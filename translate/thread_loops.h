// Prints the loop over a block's threads around the code of its segments.
#pragma once

#include "translate/context.h"

namespace fsim::translation {

// `body` is the code of the item's body. Also sets the flags that the segments tally, and those of common values.
// Unless the loop is part of a larger pipeline, it becomes a function.
Code print_thread_loop(Context& context, const Item& item, const Code& body);

// Outside a pipeline the tool would give each lane's `if` states of its own, one lane after another. So this puts such
// code of a segment in a function that is pipelined, where they become guards.
Code print_guarded_lanes(Context& context, int segment, const Code& code);

// Clears the flags that the segment's threads set.
Code clear_tallies(Context& context, int segment);

}  // namespace fsim::translation
