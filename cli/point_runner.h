// Evaluates design points on all cores. Points that differ only in their design share one execution.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/subject.h"

namespace fsim {

struct PointSetting {
  std::string key;    // dotted
  std::string value;  // in YAML

  auto operator<=>(const PointSetting&) const = default;
};
using PointSettings = std::vector<PointSetting>;

struct Point {
  std::int64_t index = 0;
  PointSettings settings;
};

// As the options of a shell command.
std::string as_options(const PointSettings& settings);
// As an object of JSON.
std::string as_json(const PointSettings& settings);

class PointRunner {
 public:
  // Loads the config.
  PointRunner(RunOptions options, int workers, Warnings& warnings);

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] const Entry& config() const { return config_; }
  // It has no `sweep`.
  [[nodiscard]] Entry config_with(const PointSettings& settings) const;
  // Stays valid until another is asked for.
  Subject& subject(const PointSettings& settings);

  // `take` gets each point's line of points.jsonl, in the order in which they are finished.
  void run(const std::vector<Point>& points, const std::function<void(const Point&, const std::string&)>& take);

 private:
  std::string evaluate(const Point& point);
  void note_saved_files(const Entry& config);

  RunOptions options_;
  int workers_;
  Warnings& warnings_;
  Entry config_;
  std::string key_;
  std::unique_ptr<Subject> subject_;
  Warnings of_subject_;
  std::map<std::filesystem::path, std::string> saved_;  // by file, the inputs of the first execution that saved it
};

}  // namespace fsim
