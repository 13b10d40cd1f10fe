// The grammar of `#pragma HLS`: which directives and options fsim reads, and what it says about the others.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/kernel.h"

namespace fsim {

struct HlsPragma {
  Directive directive;                   // its name and its words
  std::vector<std::string> number_keys;  // in the order of its marker's arguments
  Location where;
  std::vector<Location> loops;  // around it in its function's source, the innermost last
};

// A pragma, with the tokens that only the compiler can make sense of.
struct ParsedHlsPragma {
  struct Tokens {
    int begin = 0;
    int end = 0;
  };
  HlsPragma pragma;
  std::vector<Tokens> numbers;
  std::vector<Tokens> variables;  // it applies to each
};

// `tokens` follow the word HLS. Warns of all that is not modelled, and gives nothing if that is the whole directive.
std::optional<ParsedHlsPragma> parse_hls_pragma(const std::vector<std::string>& tokens, const Location& where,
                                                Warnings& warnings);

}  // namespace fsim
