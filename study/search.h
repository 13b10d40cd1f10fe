// Searches a grid of designs for the fastest that fits, and for the Pareto front below it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "study/surrogate.h"

namespace fsim {

struct Outcome {
  double seconds = 0;
  double area = 0;  // over the most that fits
};

// None for a design that cannot be built.
using EvaluateChoices = std::function<std::vector<std::optional<Outcome>>(const std::vector<Choice>&)>;

// `levels` has the number of levels of each dimension, which go from the smallest design to the largest. Evaluates
// exactly `evaluations` designs, which the grid must have, in batches that depend only on the outcomes so far.
void search(const std::vector<int>& levels, std::int64_t evaluations, const EvaluateChoices& evaluate);

}  // namespace fsim
