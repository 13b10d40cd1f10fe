// Small helpers for names and messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fsim {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);

// "1 bank", "4 banks"
std::string counted(std::int64_t count, const char* noun);

// The tail of a message about an unknown name: "; did you mean 'x'?", or else the nearest valid names.
std::string suggest(std::string_view name, std::vector<std::string> valid);

}  // namespace fsim
