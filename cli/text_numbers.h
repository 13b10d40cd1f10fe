// Numbers in a text file, as people and spreadsheets write them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/entry.h"

namespace fsim {

// What a file's numbers are for, which settles some doubts about its columns.
struct Wanted {
  std::int64_t values = 0;  // 0 if the file is to say
  std::int64_t fields = 1;  // of an element
  bool fractions = true;
};

// Row by row. Throws where the text could be read in two ways; `file` is for messages.
std::vector<Number> parse_text_numbers(const std::string& text, const std::string& file, const Wanted& wanted = {});

}  // namespace fsim
