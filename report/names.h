// The words that a run's reports and a comparison share.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "model/hardware.h"
#include "model/target.h"
#include "report/table.h"

namespace fsim {

inline const char* name_of(TaskKind kind) {
  return std::array{"fetch", "compute", "write"}.at(static_cast<std::size_t>(kind));
}

inline const char* name_of(Limit::Kind kind) {
  return std::array{"none", "recurrence", "ports", "bus", "requested"}.at(static_cast<std::size_t>(kind));
}

inline const char* name_of(MemoryMode mode) {
  return std::array{"board", "cosim", "ideal"}.at(static_cast<std::size_t>(mode));
}

// As the key tool.name takes it.
inline std::string name_of(const Tool& tool) { return fmt::format("{}-{:.1f}", tool.name, tool.version); }

// Without the folder.
inline std::string file_and_line(const Location& where) {
  return fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line);
}

// A small mean keeps a decimal.
inline std::string mean_text(double value) {
  return value < 100 && value != std::floor(value) ? fmt::format("{:.1f}", value) : with_commas(std::llround(value));
}

}  // namespace fsim
