#include "report/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

namespace fsim {
namespace {

// `spell` is given each character's code and its bytes.
template <typename Spell>
std::string respell(std::string_view text, const Spell& spell) {
  std::string result;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const int ones = std::countl_one(first);
    const std::string bytes(text.substr(0, std::max(ones, 1)));
    text.remove_prefix(bytes.size());
    char32_t code = first & (0xFFU >> ones);
    for (const unsigned char next : bytes.substr(1)) code = (code << 6U) | (next & 0x3FU);
    // XML forbids the last two.
    const bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0xFFFE || code == 0xFFFF;
    result += is_control ? spell(U' ', " ") : spell(code, bytes);
  }
  return result;
}

bool is_among(char32_t code, std::u32string_view codes) { return codes.find(code) != std::u32string_view::npos; }

}  // namespace

std::string html_text(std::string_view text) {
  return respell(text, [](char32_t code, const std::string& bytes) {
    return is_among(code, U"&<>\"'") ? fmt::format("&#{};", static_cast<int>(code)) : bytes;
  });
}

std::string markdown_text(std::string_view text) {
  return respell(text, [](char32_t code, const std::string& bytes) {
    return is_among(code, U"\\`*_[]<>|&~$") ? "\\" + bytes : bytes;
  });
}

std::string latex_text(std::string_view text) {
  // A row that began with a bare [ or * would lend it to the command before.
  static const std::map<char32_t, std::string> commands{{'\\', "\\textbackslash{}"},
                                                        {'^', "\\textasciicircum{}"},
                                                        {'~', "\\textasciitilde{}"},
                                                        {'<', "\\textless{}"},
                                                        {'>', "\\textgreater{}"},
                                                        {'|', "\\textbar{}"},
                                                        {'"', "\\texttt{\\char34}"},
                                                        {'`', "\\textasciigrave{}"},
                                                        {'[', "{[}"},
                                                        {']', "{]}"},
                                                        {'*', "{*}"},
                                                        {U'µ', "$\\mu$"},
                                                        {U'×', "$\\times$"},
                                                        {U'…', "\\dots{}"}};
  char32_t last = 0;
  return respell(text, [&](char32_t code, const std::string& bytes) {
    const bool is_ligature = code == last && is_among(code, U"-',");
    last = code;
    if (is_ligature) return "{}" + bytes;
    if (commands.contains(code)) return commands.at(code);
    if (is_among(code, U"#$%&_{}")) return "\\" + bytes;
    const bool has_glyph = code < 0x80 || (code >= U'À' && code <= U'ÿ' && !is_among(code, U"ÐÞðþ"));
    return has_glyph ? bytes : fmt::format("{{[}}U+{:04X}{{]}}", static_cast<unsigned>(code));
  });
}

// Backquotes and macros are expanded before a line is parsed, and octal escapes after. Single quotes would not do:
// gnuplot misreads some runs of them.
std::string gnuplot_string(std::string_view text) {
  char32_t last = 0;
  const std::string inside = respell(text, [&](char32_t code, const std::string& bytes) {
    // The SVG terminal lets &# through as markup, so a word joiner goes between them.
    const bool is_entity = last == '&' && code == '#';
    last = code;
    if (is_entity) return "\u2060" + bytes;
    // An escape that starts with 0 has four digits.
    return is_among(code, U"\"'\\`@") ? fmt::format("\\{:0{}o}", static_cast<int>(code), code < 0100 ? 4 : 3) : bytes;
  });
  return '"' + inside + '"';
}

std::string gnuplot_tick(std::string_view text) {
  return gnuplot_string(
      respell(text, [](char32_t code, const std::string& bytes) { return code == '%' ? "%%" : bytes; }));
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-.=/:,+").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace fsim
