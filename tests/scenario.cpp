#include "tests/scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "cli/files.h"
#include "cli/run.h"

namespace fsim::test {

const Json& Report::row(const char* table, const char* key, const Json& value) const {
  const Json& all = rows(table);
  const auto found = std::ranges::find_if(all, [&](const Json& one) { return one[key] == value; });
  INFO("no " << value << " in " << all);
  REQUIRE(found != all.end());
  return *found;
}

const Json& Report::kernel(const std::string& name) const {
  const auto found = std::ranges::find_if(json["kernels"], [&](const Json& one) { return one["name"] == name; });
  REQUIRE(found != json["kernels"].end());
  return *found;
}

double Report::task_time(const std::string& name) const {
  return task(name)["busy_cycles"].get<double>() + task(name)["stall_cycles"].get<double>();
}

Scenario::Scenario(const std::string& source, const std::string& config, const std::string& name) {
  std::string pattern = (std::filesystem::temp_directory_path() / "fsim-test-XXXXXX").string();
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
  add_source(name, source);
  write("config.yaml", config);
}

Scenario::~Scenario() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Scenario Scenario::benchmark(const std::string& name, bool fcuda) {
  const std::string folder = "benchmarks/" + name;
  return {project_file(folder + (fcuda ? "/fcuda.cu" : "/kernel.cu")),
          project_file(folder + (fcuda ? "/fcuda.yaml" : "/config.yaml"))};
}

Scenario Scenario::hls(const std::string& source, const std::string& config) {
  return {source, "device: xczu9eg-ffvb1156-2-e\nmemory: ideal\n" + config, "kernel.cpp"};
}

void Scenario::add_source(const std::string& name, const std::string& content) {
  write(name, content);
  sources_.push_back(path(name));
}

Report Scenario::run(const Overrides& overrides, bool exact) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(std::fopen(path("output.txt").c_str(), "w"),
                                                               std::fclose);
  RunOptions options{.sources = sources_,
                     .config = path("config.yaml"),
                     .overrides = overrides_,
                     .execution = {exact, check_races, fileno(output.get()), timing_only},
                     .program_arguments = arguments};
  options.overrides.insert(options.overrides.end(), overrides.begin(), overrides.end());
  Warnings warnings;
  const Reports reports = fsim::run(options, warnings);
  Report report{Json::parse(reports.json), reports.text, reports.json, read("output.txt")};
  for (const Diagnostic& warning : warnings.all()) report.warnings += to_string(warning) + "\n";
  return report;
}

Failure Scenario::fail(const Overrides& overrides) {
  try {
    run(overrides);
  } catch (const Error& error) {
    return {static_cast<int>(error.code()), error.what(), read("output.txt")};
  }
  FAIL("the run gave a prediction");
  return {};
}

void Scenario::write(const std::string& name, const std::string& content) const { write_file(path(name), content, {}); }

std::string Scenario::read(const std::string& name) const { return read_file(path(name), {}); }

std::string project_file(const std::string& path) {
  return read_file(std::filesystem::path(FSIM_SOURCE_DIR) / path, {});
}

std::vector<float> random_floats(std::size_t count, float low, float high) {
  static std::mt19937 random(7);
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution<float>(low, high)(random);
  return values;
}

void check_close(const std::vector<float>& got, const std::vector<double>& expected) {
  REQUIRE(got.size() == expected.size());
  const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::max(1.0, std::abs(b)); };
  const std::size_t agreeing = std::ranges::mismatch(got, expected, close).in1 - got.begin();
  INFO((agreeing < got.size() ? fmt::format("got {}, expected {}", got[agreeing], expected[agreeing]) : ""));
  CHECK(agreeing == got.size());
}

bool Mentions::match(const std::string& text) const {
  return std::ranges::all_of(words_, [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

std::string Mentions::describe() const { return fmt::format("mentions \"{}\"", fmt::join(words_, "\", \"")); }

}  // namespace fsim::test
