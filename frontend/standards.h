// Which sources a -std= is for.
#pragma once

#include <string>

namespace fsim {

// Whether `standard` is one of the language that `source` has by its name: C, OpenCL C, or C++, which includes CUDA.
// Throws if it is of none of them.
bool is_standard_for(const std::string& standard, const std::string& source);

// `asked` in lower case if it is for this source, or else the default of the source's language.
std::string standard_for(const std::string& asked, const std::string& source);

}  // namespace fsim
