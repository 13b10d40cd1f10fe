// Aligned columns of text, and numbers written for people.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fsim {

using TableRow = std::vector<std::string>;

// `alignment` has an `l` or an `r` for each column.
std::string format_table(const std::vector<TableRow>& rows, std::string_view alignment);

// 1,234,567
std::string with_commas(std::int64_t number);
// 1.234 ms
std::string duration(double seconds);

}  // namespace fsim
