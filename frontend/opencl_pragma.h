// The grammar of Intel's loop pragmas, and the form in which they and Intel's attributes leave the parser.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

struct OpenClControl {
  enum class Subject : std::uint8_t { Function, Variable, Loop };
  Subject subject = Subject::Loop;
  std::string name;
  std::vector<std::int64_t> numbers;  // for ivdep, its safelen
  std::string variable;               // that has the attribute, or that ivdep names
  std::string function;               // that it belongs to or stands in; empty at file scope
  Location where;
  Location subject_at;
};

// `tokens` follow the word `pragma`, with their macros expanded. Warns of all that is not modelled, and gives nothing
// if that is the whole pragma.
std::optional<OpenClControl> parse_opencl_pragma(const std::vector<std::string>& tokens, const Location& where,
                                                 Warnings& warnings);

}  // namespace fsim
