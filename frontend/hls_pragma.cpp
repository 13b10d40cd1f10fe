#include "frontend/hls_pragma.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "model/text.h"

namespace fsim {
namespace {

struct Grammar {
  const char* numbers;  // options whose value is a constant expression
  const char* words;    // the others, and bare words
  bool names_memory;    // `variable` is an array or a stream, not just a name
};

// It includes options that change nothing that fsim predicts, such as `depth`, which sizes a test bench.
const std::map<std::string, Grammar>& grammars() {
  static const std::map<std::string, Grammar> all = {
      {"pipeline", {"ii", "off style rewind", false}},
      {"unroll", {"factor", "off skip_exit_check complete partial", false}},
      {"loop_flatten", {"", "off", false}},
      {"loop_tripcount", {"min max avg", "", false}},
      {"dataflow", {"", "disable_start_propagation", false}},
      {"inline", {"", "off on recursive self", false}},
      {"expression_balance", {"", "off", false}},
      {"top", {"", "name", false}},
      {"array_partition", {"factor dim", "variable type complete block cyclic off", true}},
      {"array_reshape", {"factor dim", "variable type complete block cyclic off", true}},
      {"bind_storage", {"latency", "variable type impl", true}},
      {"resource", {"latency", "variable core", true}},
      {"stream", {"depth", "variable type off dim", true}},
      {"bind_op", {"latency", "variable op impl", false}},
      {"allocation", {"limit", "instances type function operation core", false}},
      {"dependence",
       {"distance", "variable type class direction dependent inter intra array pointer raw war waw true false", true}},
      {"interface",
       {"latency max_read_burst_length max_write_burst_length num_read_outstanding num_write_outstanding "
        "max_widen_bitwidth",
        "port mode bundle depth offset name register register_mode both forward reverse off storage_type storage_impl "
        "m_axi s_axilite axis ap_memory bram ap_fifo ap_none ap_hs ap_ack ap_vld ap_ovld ap_stable ap_ctrl_hs "
        "ap_ctrl_chain ap_ctrl_none",
        false}}};
  return all;
}

bool is_among(const std::string& word, const char* words) {
  const std::vector<std::string> all = split(words, ' ');
  return std::ranges::find(all, word) != all.end();
}

bool is_operand(const std::string& token) {
  return std::isalnum(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_' || token[0] == '"';
}

// A value ends at a comma, or where one operand follows another.
int end_of_value(const std::vector<std::string>& tokens, int begin) {
  int depth = 0;
  int end = begin;
  for (bool complete = false; end < count_of(tokens); ++end) {
    const std::string& token = tokens[end];
    if (depth == 0 && ((complete && is_operand(token)) || token == "," || token == ";")) break;
    depth += (token == "(" || token == "[" ? 1 : 0) - (token == ")" || token == "]" ? 1 : 0);
    complete = is_operand(token) || token == ")" || token == "]";
  }
  return end;
}

std::string spelling(const std::vector<std::string>& tokens, int begin, int end) {
  std::string text;
  for (int at = begin; at < end; ++at) text += tokens[at];
  std::erase(text, '"');
  return text;
}

}  // namespace

std::optional<ParsedHlsPragma> parse_hls_pragma(const std::vector<std::string>& tokens, const Location& where,
                                                Warnings& warnings) {
  const std::string name = tokens.empty() ? "" : lower_case(tokens[0]);
  if (!grammars().contains(name)) {
    warnings.add("directive-ignored", where, fmt::format("the directive '{}' is not modelled", name));
    return std::nullopt;
  }
  const Grammar& grammar = grammars().at(name);
  ParsedHlsPragma parsed{{.directive = {name}, .where = where}};
  for (int at = 1; at < count_of(tokens);) {
    const std::string key = lower_case(tokens[at++]);
    if (key == "," || key == ";") continue;
    const bool has_value = at < count_of(tokens) && tokens[at] == "=";
    const int begin = has_value ? at + 1 : at;
    if (has_value) at = end_of_value(tokens, begin);
    if (is_among(key, grammar.numbers) || (has_value && at == begin)) {
      if (at == begin)
        throw Error(ExitCode::BadSource, "bad-directive", where, fmt::format("'{}' of {} needs a value", key, name));
      parsed.pragma.number_keys.push_back(key);
      parsed.numbers.push_back({begin, at});
    } else if (is_among(key, grammar.words)) {
      parsed.pragma.directive.words[key] = has_value ? spelling(tokens, begin, at) : "true";
    } else {
      warnings.add("directive-ignored", where, fmt::format("the option '{}' of {} is not modelled", key, name));
    }
    if (key != "variable" || !grammar.names_memory || !has_value) continue;
    parsed.variables.push_back({begin, at});
    // `variable=a,b`, but not `variable=a, dim=1`.
    while (at + 1 < count_of(tokens) && tokens[at] == "," && !is_among(lower_case(tokens[at + 1]), grammar.words) &&
           !is_among(lower_case(tokens[at + 1]), grammar.numbers)) {
      parsed.variables.push_back({at + 1, end_of_value(tokens, at + 1)});
      at = parsed.variables.back().end;
      if (at == parsed.variables.back().begin) parsed.variables.pop_back();
    }
  }
  return parsed;
}

}  // namespace fsim
