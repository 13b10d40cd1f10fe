// The settings that a study varies: those that the config's `sweep` lists, or those that suit the code.
#pragma once

#include <string>
#include <vector>

#include "cli/point_runner.h"
#include "study/search.h"

namespace fsim {

struct Axis {
  std::string key;
  std::vector<std::string> values;  // in YAML; an empty one leaves the key as it is
};
using Grid = std::vector<Axis>;

// Fails if a study of this many points would pass limits.points.
void check_points(double points, const Entry& config);

// Fails on a key that no config has, and on a value that the key can never take.
std::vector<Grid> read_sweep(const PointRunner& runner);
// Of each --set that no point keeps.
void warn_of_replaced_options(const RunOptions& options, const std::vector<Grid>& grids, Warnings& warnings);
// Each axis goes from the smallest design to the largest.
Grid derive_space(const Subject& subject, const Entry& config, const Tool& tool);
// The start of the dotted keys that reach this kernel alone, and win over those of the config.
std::string design_prefix(const Subject& subject, const std::string& kernel, const Entry& config);
// A loop has a label and a place, but a config may use only one of them.
std::string loop_key(const Kernel& kernel, const Loop& loop, const Entry& config);

double size_of(const Grid& grid);
// The last axis changes fastest.
Choice choice_at(const Grid& grid, std::int64_t index);
PointSettings settings_of(const Grid& grid, const Choice& choice);

// Evaluates the whole grid in order if that many evaluations cover it, and searches it otherwise.
void search_grid(const Grid& grid, std::int64_t evaluations, const EvaluateChoices& evaluate);

}  // namespace fsim
