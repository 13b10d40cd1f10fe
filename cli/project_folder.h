// The folder of `fsim translate`. It lists what fsim wrote there, so that nothing else is ever replaced.
#pragma once

#include <filesystem>
#include <vector>

#include "translate/project.h"

namespace fsim {

// Fails, before it writes anything, if one of the files exists and is not as an earlier translation left it. Removes
// the files of an earlier translation that are unchanged and no longer wanted.
void write_project(const std::filesystem::path& folder, const std::vector<ProjectFile>& files);

}  // namespace fsim
