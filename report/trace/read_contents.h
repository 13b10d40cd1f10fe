// Opens a trace's file and reads its small tables, trusting nothing in it.
#pragma once

#include <filesystem>

#include "report/trace/database.h"
#include "report/trace/trace.h"

namespace fsim::trace {

// No figure in a trace is larger, so sums of many cannot overflow.
constexpr std::int64_t kLargestFigure = (std::int64_t{1} << 56) - 1;
constexpr int kLargestCount = (1 << 30) - 1;

// Fails unless the file is a whole trace of this format.
Database open_trace(const std::filesystem::path& path);

Contents read_contents(const Database& database);
Schedule read_schedule(const Database& database, const Contents& contents, int loop);

}  // namespace fsim::trace
