#include "frontend/fcuda_pragma.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "model/text.h"

namespace fsim {
namespace {

using Words = std::vector<std::string>;

bool among(const std::string& word, const Words& words) { return std::ranges::find(words, word) != words.end(); }

const std::map<std::string, Words>& directives() {
  static const std::map<std::string, Words> known = {
      {"grid", split("x_dim y_dim z_dim concur name", ' ')},
      {"coreinfo", split("num_cores pipeline", ' ')},
      {"portmerge", split("remove_port_name port_id offset port_core data_pack", ' ')},
      {"compute",
       split("begin end name cores unroll mpart array_split shape inline disable shared non_shared bram_core", ' ')},
      {"transfer",
       split("begin end name type cores dir pointer size unroll mpart array_split shape local rsize inline disable",
             ' ')},
      {"sync", split("type comp trans", ' ')},
      {"blocks", split("start_x end_x start_y end_y", ' ')},
  };
  return known;
}

std::optional<int> to_number(const std::string& text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

class ClauseParser {
 public:
  ClauseParser(const Words& tokens, const Location& where, const MacroLookup& macro, Warnings& warnings)
      : tokens_(tokens), macro_(macro), warnings_(warnings), pragma_{.where = where} {}

  FcudaPragma run() {
    const std::string directive = take();
    pragma_.directive = lower_case(directive);
    if (!directives().contains(pragma_.directive)) {
      throw pragma_.error(
          fmt::format("unknown FCUDA directive '{}'{}", directive,
                      suggest(directive, split("GRID COREINFO PORTMERGE COMPUTE TRANSFER SYNC BLOCKS", ' '))));
    }
    if (std::ranges::any_of(directive, [](unsigned char letter) { return std::islower(letter) != 0; })) {
      tolerate("a directive in lower case");
    }
    while (next_ < tokens_.size()) read_clause();
    check();
    return pragma_;
  }

 private:
  std::string take() { return next_ < tokens_.size() ? tokens_[next_++] : ""; }

  bool skip(const char* token) {
    const bool there = next_ < tokens_.size() && tokens_[next_] == token;
    if (there) ++next_;
    return there;
  }

  void tolerate(const std::string& what) {
    warnings_.add("fcuda-spelling", pragma_.where, fmt::format("fsim accepts {}, but FCUDA itself does not", what));
  }

  void read_clause() {
    static const Words lists = split("cores dir pointer size rsize local array_split shape", ' ');
    const std::string written = take();
    const std::string key = lower_case(written);
    const Words& valid = directives().at(pragma_.directive);
    if (!among(key, valid)) throw pragma_.error(fmt::format("unknown clause '{}'{}", written, suggest(key, valid)));
    if (pragma_.has(key)) throw pragma_.error(fmt::format("clause '{}' is repeated", key));
    if (key != written) tolerate("a clause in upper case");
    Words& values = pragma_.clauses[key];
    if (key == "begin" || key == "end") return;
    if (!skip("=")) throw pragma_.error(fmt::format("clause '{}' needs a value", key));
    if (skip("[")) {
      read_list(key, "|", "]");
    } else if (skip("(")) {
      read_list(key, ",", ")");
    } else {
      if (among(key, lists)) tolerate(fmt::format("'{}' without brackets", key));
      values.push_back(read_value(key));
    }
  }

  void read_list(const std::string& key, const char* separator, const char* close) {
    if (skip(close)) return;
    pragma_.clauses[key].push_back(read_value(key));
    while (skip(separator)) pragma_.clauses[key].push_back(read_value(key));
    if (!skip(close)) {
      throw pragma_.error(
          fmt::format("'{}' takes numbers or names, not expressions: expected '{}' or '{}'", key, separator, close));
    }
  }

  std::string read_value(const std::string& key) {
    static const Words counts = split("x_dim y_dim z_dim num_cores cores unroll mpart", ' ');
    static const Words numbers = split("port_id dir shape", ' ');
    std::string value = take();
    if (value.empty() || (std::isalnum(static_cast<unsigned char>(value[0])) == 0 && value[0] != '_')) {
      throw pragma_.error(fmt::format("clause '{}' needs a name or a number that is not negative", key));
    }
    const bool numeric = among(key, counts) || among(key, numbers);
    if (const auto expansion = numeric || key == "size" || key == "rsize" ? macro_(value) : std::nullopt) {
      tolerate("a macro in a pragma");
      value = *expansion;
    }
    if (numeric && to_number(value).value_or(-1) < (among(key, counts) ? 1 : 0)) {
      throw pragma_.error(
          fmt::format("'{}' needs a {}whole number, not '{}'", key, among(key, counts) ? "positive " : "", value));
    }
    return value;
  }

  void require(const char* key) const {
    if (pragma_.list(key).empty()) throw pragma_.error(fmt::format("this pragma needs a '{}' clause", key));
  }

  void check_choice(const char* key, const Words& choices) const {
    for (const std::string& value : pragma_.list(key)) {
      if (among(value, choices)) continue;
      throw pragma_.error(fmt::format("'{}' is {}, not '{}'", key, fmt::join(choices, " or "), value));
    }
  }

  void check() const {
    for (const char* key : {"pipeline", "disable", "inline", "data_pack"}) check_choice(key, {"yes", "no"});
    if (pragma_.directive == "grid") require("x_dim");
    if (pragma_.directive == "portmerge") require("remove_port_name");
    if (!pragma_.is_region()) return;
    require("name");
    if (pragma_.has("begin") == pragma_.has("end")) throw pragma_.error("this pragma needs either 'begin' or 'end'");
    if (pragma_.directive != "transfer" || pragma_.has("end")) return;
    for (const char* key : {"type", "dir", "pointer", "size"}) require(key);
    check_choice("type", {"burst", "stream"});
    check_choice("dir", pragma_.is_stream() ? Words{"0"} : Words{"0", "1"});
    const std::size_t entries = pragma_.list("pointer").size();
    if (pragma_.list("dir").size() != entries || pragma_.list("size").size() != entries) {
      throw pragma_.error("'pointer', 'dir' and 'size' must have the same number of entries");
    }
    if (!pragma_.is_stream()) return;
    for (const char* key : {"local", "rsize"}) require(key);
    if (entries != 1) throw pragma_.error("a stream has one pointer");
  }

  const Words& tokens_;
  const MacroLookup& macro_;
  Warnings& warnings_;
  FcudaPragma pragma_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<std::string> FcudaPragma::list(const std::string& key) const {
  return has(key) ? clauses.at(key) : Words{};
}

std::string FcudaPragma::word(const std::string& key) const { return list(key).empty() ? "" : list(key).front(); }

int FcudaPragma::number(const std::string& key, int absent) const { return to_number(word(key)).value_or(absent); }

Error FcudaPragma::error(const std::string& text) const { return {ExitCode::BadSource, "fcuda-pragma", where, text}; }

FcudaPragma parse_fcuda_pragma(const std::vector<std::string>& tokens, const Location& where, const MacroLookup& macro,
                               Warnings& warnings) {
  return ClauseParser(tokens, where, macro, warnings).run();
}

}  // namespace fsim
