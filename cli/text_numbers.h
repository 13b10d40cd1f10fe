// Numbers in a text file, as people and spreadsheets write them.
#pragma once

#include <string>
#include <vector>

#include "cli/entry.h"

namespace fsim {

// Row by row. Throws where the text could be read in two ways; `file` is for messages.
std::vector<Number> parse_text_numbers(const std::string& text, const std::string& file);

}  // namespace fsim
