// What `fsim run --trace` does before and after the run.
#pragma once

#include <string>

#include "cli/subject.h"
#include "report/trace/trace_writer.h"

namespace fsim {

// Fails at once if the trace could not be written, or would replace something that is not a trace.
void check_trace_file(const RunOptions& options);

std::int64_t read_trace_limit(const Entry& config);

// Adds the report and the texts of the sources, and writes the file.
void save_trace(trace::Trace trace, const RunOptions& options, const Subject& subject, const Reports& reports);

}  // namespace fsim
