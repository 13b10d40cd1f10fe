// What the JSON of a run and that of a comparison write alike.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "model/diagnostic.h"

namespace fsim {

// To six decimals. A whole number is written as one.
inline nlohmann::ordered_json rounded(double value) {
  const double near = std::round(value * 1e6) / 1e6;
  return near == std::floor(near) ? nlohmann::ordered_json(std::llround(near)) : nlohmann::ordered_json(near);
}

inline nlohmann::ordered_json to_json(const Diagnostic& diagnostic) {
  return {{"id", diagnostic.id},
          {"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
          {"file", diagnostic.where.file},
          {"line", diagnostic.where.line},
          {"text", diagnostic.text}};
}

}  // namespace fsim
