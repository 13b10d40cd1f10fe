// Prints the fetch and write functions.
#pragma once

#include "translate/context.h"

namespace fsim::translation {

// Each defines a function and returns its call.
Code print_transfer(Context& context, int index);
// Of chunk number `round` of an FCUDA stream.
Code print_stream(Context& context, const std::string& round);

}  // namespace fsim::translation
