// Runs fsim as a user would, on files in a folder of the test's own.
#pragma once

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace fsim::test {

using Json = nlohmann::json;
using Overrides = std::vector<std::string>;

struct Report {
  Json json;
  std::string text;
  std::string bytes;     // of the JSON
  std::string output;    // what the user's code printed
  std::string warnings;  // as they are printed

  [[nodiscard]] double cycles() const { return json["cycles"]; }
  [[nodiscard]] double resource(const char* name) const { return json["resources"][name]; }
  [[nodiscard]] double conflict_cycles() const { return json["bank_conflicts"]["stall_cycles"]; }
  [[nodiscard]] std::string bottleneck() const { return json["bottleneck"]["kind"]; }
  [[nodiscard]] const Json& rows(const char* table) const { return json["kernels"][0][table]; }
  [[nodiscard]] const Json& kernel(const std::string& name) const;
  // These fail the test if there is no such row.
  [[nodiscard]] const Json& task(const std::string& name) const { return row("tasks", "name", name); }
  [[nodiscard]] const Json& loop(const std::string& label) const { return row("loops", "label", label); }
  [[nodiscard]] const Json& array(const std::string& name) const { return row("arrays", "name", name); }
  [[nodiscard]] const Json& port(const std::string& buffer) const {
    return row("ports", "buffers", Json::array({buffer}));
  }
  [[nodiscard]] const Json& row(const char* table, const char* key, const Json& value) const;
  [[nodiscard]] double task_time(const std::string& name) const;
};

struct Failure {
  int exit_code = 0;
  std::string message;
  std::string output;
};

class Scenario {
 public:
  // The texts of the kernel, in the file `name`, and of config.yaml.
  Scenario(const std::string& source, const std::string& config, const std::string& name = "kernel.cu");
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;
  ~Scenario();

  static Scenario benchmark(const std::string& name, bool fcuda = false);
  // kernel.cpp on a bare part at 10 ns, counted as a synthesis report counts.
  static Scenario hls(const std::string& source, const std::string& config = "");

  // A whole program in main.cu, with no config.
  static Scenario program(const std::string& source) { return {source, "", "main.cu"}; }

  void add_source(const std::string& name, const std::string& content);

  // Settings for every later run.
  void set(const Overrides& more) { overrides_.insert(overrides_.end(), more.begin(), more.end()); }
  // Later runs leave the buffer's last content for saved().
  void keep(const std::string& buffer) { set({"args." + buffer + ".save=" + path(buffer + ".out.bin")}); }
  template <typename T>
  void give(const std::string& buffer, const std::vector<T>& values) {
    write(buffer + ".in.bin", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    set({"args." + buffer + "={file: " + path(buffer + ".in.bin") + "}"});
  }
  template <typename T>
  [[nodiscard]] std::vector<T> saved(const std::string& buffer) const {
    const std::string bytes = read(buffer + ".out.bin");
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  std::vector<std::string> arguments;  // of a whole program
  bool check_races = false;
  bool timing_only = false;

  Report run(const Overrides& overrides = {}, bool exact = false);
  // Fails the test if the run gives a prediction.
  Failure fail(const Overrides& overrides = {});

  [[nodiscard]] std::string path(const std::string& name) const { return (folder_ / name).string(); }
  void write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> sources_;
  Overrides overrides_;
};

// A file of the project.
std::string project_file(const std::string& path);
// Repeatable, and from `low` up to `high`.
std::vector<float> random_floats(std::size_t count, float low = 0, float high = 1);
// Each within a few float roundings of its reference.
void check_close(const std::vector<float>& got, const std::vector<double>& expected);

// Matches a text that holds all these words.
class Mentions : public Catch::MatcherBase<std::string> {
 public:
  Mentions(std::initializer_list<std::string> words) : words_(words) {}
  bool match(const std::string& text) const override;
  std::string describe() const override;

 private:
  std::vector<std::string> words_;
};

}  // namespace fsim::test
