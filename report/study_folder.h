// A study folder read back: its points, and which of them are on the Pareto front of time against area.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/causes.h"
#include "model/target.h"

namespace fsim {

struct SettingValue {
  std::string text;  // a string as it is; anything else as JSON, which `--set` takes too
  std::optional<double> number;

  bool operator==(const SettingValue&) const = default;
};

struct StudyPoint {
  struct Failure {
    std::string id;
    std::string text;
  };

  std::int64_t index = 0;
  std::map<std::string, SettingValue> settings;  // it need not have every key of the study
  std::optional<Failure> error;                  // such a point has none of the figures below

  Cycles cycles = 0;
  double seconds = 0;
  bool exact = true;
  Resources resources;
  std::optional<double> utilization;  // the largest share of any resource; unknown for a chip with no entry
  std::string scarcest;               // the title of that resource
  std::optional<bool> fits;
  bool pareto = false;
  Cycles conflict_cycles = 0;
  std::string bottleneck;
  std::string bottleneck_text;
  std::optional<CyclesByCause> causes;
  std::optional<double> memory_seconds;   // that its off-chip traffic takes at the memory's peak rate
  std::optional<double> program_seconds;  // of a whole program, with copies and launches
  std::string target;                     // the device, clock, tool and memory, in words

  [[nodiscard]] bool is_usable() const { return !error && fits.value_or(true); }
};

struct Study {
  std::string command;  // sweep, explore or codesign
  std::vector<std::string> keys;
  std::int64_t planned = 0;
  std::vector<StudyPoint> points;  // by index
  bool area_in_luts = false;       // some chip is unknown, so shares cannot be compared

  // Of the built point with the lowest index.
  std::vector<std::string> kernels;
  std::map<std::string, std::string> sources;  // name → SHA-256
  std::string version;
  // Each with the number of points that make it.
  std::map<std::string, std::int64_t> assumptions;

  [[nodiscard]] bool is_finished() const { return std::ssize(points) >= planned; }
  [[nodiscard]] double area(const StudyPoint& point) const {
    return area_in_luts ? static_cast<double>(point.resources.lut) : point.utilization.value_or(0);
  }
};

// Throws a located Error for a folder that is damaged, foreign or of a newer format. A last line that was cut short is
// left out, and so is a line that repeats an earlier point.
Study read_study(const std::filesystem::path& folder);

std::string points_csv(const Study& study);

}  // namespace fsim
