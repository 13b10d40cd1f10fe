// The loop over the lanes of one trip, and the off-chip loads that are made once for them all.
#pragma once

#include "translate/scope.h"

namespace fsim::translation {

// With the names that over_lanes() declares.
Thread lane_thread(const ThreadLoop& loop);
// The test for a lane that is left over at the end of the block, if there is one.
std::optional<Expr> lane_exists(const Plan& plan, const ThreadLoop& loop);
// Runs the code for each of the first `lanes`, after declaring the indices that it uses.
Code over_lanes(const Plan& plan, const ThreadLoop& loop, const Code& code, int lanes);
Code unrolled_lanes(std::int64_t count, const Code& body);

// Lanes that read one word share the read, if any of them wants it. Binds those loads in `scope`.
Code print_shared_loads(Context& context, int segment, Scope& scope);
// Along one dimension, of the thread with this number in the block.
Expr index_of_thread(const Plan& plan, const std::string& number, int dim);

}  // namespace fsim::translation
