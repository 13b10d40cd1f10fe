// `fsim report`: the figures and tables of a study, written into its folder.
#pragma once

#include <filesystem>
#include <string>

#include "model/diagnostic.h"

namespace fsim {

// Writes `folder`/report/, and returns what goes to standard output. If gnuplot is missing or fails, all that does not
// need it is written before the error is thrown.
std::string report_study(const std::filesystem::path& folder, Warnings& warnings);

}  // namespace fsim
