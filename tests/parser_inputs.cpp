#include "tests/parser_inputs.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "cli/config.h"
#include "cli/data_file.h"
#include "cli/files.h"
#include "cli/text_numbers.h"
#include "cli/tool_config.h"
#include "frontend/fcuda_pragma.h"
#include "frontend/hls_pragma.h"
#include "report/synthesis_report.h"

namespace fsim::test {
namespace {

std::filesystem::path in_project(const std::string& path) { return std::filesystem::path(FSIM_SOURCE_DIR) / path; }

// Words and single marks, much as the preprocessor gives them.
std::vector<std::string> tokens_of(const std::string& text) {
  std::vector<std::string> tokens;
  bool in_word = false;
  for (const unsigned char letter : text) {
    const bool of_word = std::isalnum(letter) != 0 || letter == '_';
    if (std::isspace(letter) == 0 && !(of_word && in_word)) tokens.emplace_back();
    if (std::isspace(letter) == 0) tokens.back() += static_cast<char>(letter);
    in_word = of_word;
  }
  return tokens;
}

void parse_hls(const std::string& text) {
  Warnings warnings;
  const std::vector<std::string> tokens = tokens_of(text);
  const auto parsed = parse_hls_pragma(tokens, {"kernel.cpp", 1}, warnings);
  if (!parsed) return;
  const auto is_empty = [&](const auto& run) { return run.begin >= run.end || run.end > std::ssize(tokens); };
  if (std::ranges::any_of(parsed->numbers, is_empty) || std::ranges::any_of(parsed->variables, is_empty))
    throw std::logic_error("a value has no tokens");
}

void parse_fcuda(const std::string& text) {
  Warnings warnings;
  const auto macro = [](const std::string& name) {
    return name == "N" ? std::optional<std::string>("4") : std::nullopt;
  };
  parse_fcuda_pragma(tokens_of(text), {"kernel.cu", 1}, macro, warnings);
}

void parse_tcl(const std::string& text) {
  static const Entry tools = load_yaml(in_project("configs/tools.yaml"), {});
  const Entry command{.kind = Entry::Kind::Scalar, .key = "commands", .text = text, .where = {"config.yaml", 1}};
  Warnings warnings;
  read_tool({.kind = Entry::Kind::Map, .items = {command}}, tools, Dialect::Hls, "vitis", warnings);
}

void parse_setting(const std::string& text) {
  Entry config;
  set_key(config, text);
  to_yaml_line(config);
  to_json_text(config);
  check_design(config);
  read_limits(config);
}

std::vector<std::string> reports() {
  std::vector<std::string> all;
  for (const char* name : {"vitis/csynth.rpt", "vitis/csynth.xml", "vitis/smooth_csynth.rpt", "vivado/scale_csynth.rpt",
                           "vivado/scale_csynth.xml"})
    all.push_back(read_file(in_project("tests/reports") / name, {}));
  return all;
}

std::string npy_sample() {
  return encode_buffer("a.npy", Bytes(16, 1), {8, {{Scalar::Kind::Float, 4}, {Scalar::Kind::Float, 4, 4}}}, {});
}

}  // namespace

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all{
      {"hls-pragma",
       parse_hls,
       {"ARRAY_PARTITION variable=a,b[1] cyclic factor=(N * 2), dim=1", "pipeline II=2 rewind",
        "interface m_axi port=in bundle=\"gmem\" max_read_burst_length=64"}},
      {"fcuda-pragma",
       parse_fcuda,
       {"GRID x_dim=N y_dim=16", "COMPUTE begin name=dot cores=[1] unroll=2 array_split=(a,b)",
        "TRANSFER begin name=in type=stream dir=[0] pointer=[a] size=[N] local=[b] rsize=[8]"}},
      {"text-data",
       [](const std::string& text) { parse_text_numbers(text, "a.csv"); },
       {"left,right\r\n1.5,\"1,200.5\"\r\n", "# note\n1,5;2\n3;-4", "1\t2e3  nan\n"}},
      {"npy", [](const std::string& bytes) { parse_npy(bytes, "a.npy"); }, {npy_sample()}},
      {"synthesis-report", [](const std::string& text) { parse_synthesis_report(text, "csynth.rpt"); }, reports()},
      {"tcl",
       parse_tcl,
       {"config_compile -unsafe_math_optimizations -pipeline_loops 4", "config_interface -m_axi_latency=64",
        "config_dataflow -default_channel fifo -fifo_depth 2"}},
      {"setting",
       parse_setting,
       {"design.loops.k.cu:42.unroll=full", "limits={seconds: 1e3, memory_mb: 1_024}",
        "design={cores: 2, port: {bits: 64}, arrays: {a: {partition: [{type: cyclic, factor: 2}]}}}"}}};
  return all;
}

bool accepts(const Parser& parser, const std::string& bytes) {
  try {
    parser.parse(bytes);
    return true;
  } catch (const Error& error) {
    if (error.code() == ExitCode::Internal || error.first().where.file.empty()) throw;
    return false;
  }
}

}  // namespace fsim::test
