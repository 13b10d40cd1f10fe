// The syntax of one `#pragma FCUDA` line.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace fsim {

struct FcudaPragma {
  std::string directive;                                    // in lower case, as are the keys
  std::map<std::string, std::vector<std::string>> clauses;  // a bare clause has no values
  Location where;
  Location kernel;  // of the name of the kernel that holds or follows it

  [[nodiscard]] bool has(const std::string& key) const { return clauses.contains(key); }
  [[nodiscard]] bool is_region() const { return directive == "compute" || directive == "transfer"; }
  [[nodiscard]] bool is_stream() const { return word("type") == "stream"; }
  [[nodiscard]] std::vector<std::string> list(const std::string& key) const;
  // Empty if the clause is absent.
  [[nodiscard]] std::string word(const std::string& key) const;
  [[nodiscard]] int number(const std::string& key, int absent) const;
  [[nodiscard]] Error error(const std::string& text) const;
};

// Gives the integer that a macro stands for.
using MacroLookup = std::function<std::optional<std::string>(const std::string&)>;

// `tokens` are those after `FCUDA`. Accepts, with a warning, spellings that FCUDA itself would not.
FcudaPragma parse_fcuda_pragma(const std::vector<std::string>& tokens, const Location& where, const MacroLookup& macro,
                               Warnings& warnings);

}  // namespace fsim
