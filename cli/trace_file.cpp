#include "cli/trace_file.h"

#include <algorithm>

#include "cli/files.h"
#include "report/trace/draft.h"
#include "report/trace/trace_reader.h"
#include "sim/trace/logbook.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

bool may_replace(const fs::path& path) {
  std::error_code ignored;
  if (path.extension() == ".fsim" || !fs::exists(path, ignored) || fs::is_empty(path, ignored)) return true;
  try {
    const trace::Reader reader(path);
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace

void check_trace_file(const RunOptions& options) {
  const trace::Draft draft(options.trace);
  if (options.trace == "-") throw draft.cannot_write("a trace cannot go to standard output");
  if (!options.json.empty() && same_file(options.trace, options.json))
    throw draft.cannot_write("--json and --trace name the same file");
  if (!may_replace(options.trace)) throw draft.cannot_write("the trace would overwrite a file that is not one");
}

std::int64_t read_trace_limit(const Entry& config) {
  constexpr std::int64_t kMost = 1'000'000'000;
  const Entry* limit = config["limits"].find("trace_events");
  return limit == nullptr ? Logbook::kUsualEvents : limit->integer(1, kMost);
}

void save_trace(trace::Trace trace, const RunOptions& options, const Subject& subject, const Reports& reports) {
  trace::Contents& contents = trace.contents;
  contents.title =
      subject.is_program ? fs::path(options.sources.front()).filename().string() : reports.prediction.kernel;
  contents.report = reports.json;
  // Only what was compiled is read, whatever names a #line has given.
  for (const auto& [file, hash] : subject.source_hashes) {
    auto source = std::ranges::find(contents.sources, file, &trace::Source::path);
    if (source == contents.sources.end()) source = contents.sources.insert(source, {file});
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) source->text = read_text(file, {});
  }
  trace::write_trace(options.trace, trace);
}

}  // namespace fsim
