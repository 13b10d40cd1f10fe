// What a finished study leaves beside its points, and what it prints.
#pragma once

#include <string>

#include "cli/point_runner.h"
#include "report/study_folder.h"

namespace fsim {

// Null if no point fits. Of equally fast ones, it is the smallest.
const StudyPoint* fastest_point(const Study& study);
PointSettings settings_of(const Study& study, const StudyPoint& point);

// Writes points.csv, and returns the study. Fails if no point could be built.
Study close_study(const std::filesystem::path& folder);
// The counts, and the Pareto front.
std::string study_summary(const Study& study, const std::filesystem::path& folder);
// Passes on each kind of warning that the points have, with the number that have it.
void relay_warnings(const std::map<std::int64_t, std::string>& lines, Warnings& warnings);

}  // namespace fsim
