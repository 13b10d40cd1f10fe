// Lines of C++, and the source file that collects them into functions.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim::translation {

using Renaming = std::map<std::string, std::string>;

struct Code {
  std::vector<std::string> lines;
  std::set<std::string> writes;    // the Symbols that it changes
  std::set<std::string> declares;  // the Symbols that are its own

  [[nodiscard]] bool empty() const { return lines.empty(); }
  template <typename... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    lines.push_back(fmt::vformat(format, fmt::make_format_args(values...)));
  }
  // `place` is the symbol, or an element of it.
  void assign(const std::string& place, const std::string& value);
  void append(const Code& more);
  // `head { body }`
  void block(const std::string& head, const Code& body);
  // Adds nothing for an empty body, and no test for an empty condition.
  void when(const std::string& condition, const Code& body);

  [[nodiscard]] std::set<std::string> identifiers() const;
  [[nodiscard]] Code renamed(const Renaming& names) const;
  [[nodiscard]] std::string text() const;
};

// `head(items...)tail`, on as many lines as it needs.
Code call_text(const std::string& head, const std::vector<std::string>& items, const std::string& tail);

// A name that passes between functions.
struct Symbol {
  enum class Kind : std::uint8_t { Scalar, Array, Pointer, Port };
  enum class Owner : std::uint8_t {
    Caller,  // an argument of the top function
    Core,
    Loop,  // declared where it is used
    File,  // a table of constants
  };
  Kind kind = Kind::Scalar;
  Owner owner = Owner::Core;
  std::string type;
  std::string dims;                     // as in `[16][16]`
  std::vector<std::string> directives;  // with {} for the name
  int source = kNone;                   // the Kernel's array, or its parameter
  bool is_scratch = false;              // an array whose content never outlasts a trip of the loop that writes it
};

class SourceFile {
 public:
  SourceFile();

  // An identifier that looks like `stem`, and is new.
  std::string unique(const std::string& stem);
  // Returns the name, which must come from unique().
  const std::string& declare(const std::string& name, const Symbol& symbol);
  [[nodiscard]] const Symbol& operator[](const std::string& name) const { return symbols_.at(name); }
  // Those that the code takes from outside, in the order of their declarations.
  [[nodiscard]] std::vector<std::string> symbols_in(const Code& code) const;

  // Makes the code a module of its own, and returns its call.
  Code function(const std::string& stem, const std::string& comment, const Code& body);
  // Makes a function that is inlined, of one `int` and of the code's symbols. Returns its call, with {} for the `int`.
  std::string formula(const std::string& type, const std::string& stem, const std::string& argument, const Code& body);

  // Adds `head(parameters) { body }`.
  void define(const std::string& head, const std::vector<std::string>& parameters, const Code& body);

  Code definitions;

 private:
  [[nodiscard]] std::string parameter(const std::string& name, bool written) const;

  std::set<std::string> taken_;
  std::map<std::string, int> numbers_;  // by stem: the last that was given
  std::map<std::string, Symbol> symbols_;
  std::vector<std::string> order_;
};

}  // namespace fsim::translation
