#include "cli/trace_commands.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/files.h"
#include "model/text.h"
#include "report/trace/draft.h"
#include "report/trace/export.h"

namespace fsim {
namespace {

namespace fs = std::filesystem;

// `instead` is what can be done without it.
[[noreturn]] void become_viewer(std::vector<std::string> arguments, const char* instead) {
  const fs::path viewer = executable_folder() / "fsim-view";
  arguments.insert(arguments.begin(), viewer);
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(viewer.c_str(), pointers.data());
  const std::string reason =
      errno == ENOENT ? "it was not built; install Qt 6 and run scripts/build" : std::strerror(errno);
  throw Error(ExitCode::BadConfig, "no-viewer", {},
              fmt::format("cannot start '{}': {}. {}", viewer.string(), reason, instead));
}

[[noreturn]] void export_picture(const ExportOptions& options) {
  std::vector<std::string> arguments{options.trace, "--to=" + options.to};
  if (options.from) arguments.push_back(fmt::format("--from={}", *options.from));
  if (options.until) arguments.push_back(fmt::format("--until={}", *options.until));
  for (const std::string& pattern : options.tracks) arguments.push_back("--track=" + pattern);
  become_viewer(std::move(arguments), "Pictures need it, but .json and .vcd do not");
}

}  // namespace

void view(const std::vector<std::string>& paths) {
  become_viewer(paths, "Without it, fsim export writes a trace for Perfetto or GTKWave");
}

void export_trace(const ExportOptions& options) {
  const std::string format = lower_case(fs::path(options.to).extension().string());
  const bool is_picture = format == ".svg" || format == ".pdf" || format == ".png";
  if (!is_picture && format != ".json" && format != ".vcd") {
    throw Error(ExitCode::BadConfig, "command-line", {},
                fmt::format("--to takes a .json (Perfetto), .vcd (GTKWave), .svg, .pdf or .png file, and not '{}'",
                            options.to));
  }
  const trace::Reader reader(options.trace);
  const trace::Selection selection{trace::select_tracks(reader.contents(), options.tracks),
                                   trace::select_range(reader.contents(), options.from, options.until)};
  if (is_picture) export_picture(options);

  trace::Draft draft(options.to);
  if (same_file(options.to, options.trace)) throw draft.cannot_write("it is also the input");
  std::ofstream file(draft.path(), std::ios::binary);
  (format == ".json" ? trace::write_perfetto : trace::write_vcd)(reader, selection, file);
  file.close();
  if (!file) throw draft.cannot_write(std::strerror(errno));
  draft.finish();
}

}  // namespace fsim
