#include "profiler-gui/options.h"

#include <QCommandLineParser>

#include "model/diagnostic.h"
#include "profiler-gui/picture.h"

namespace fsim::viewer {
namespace {

constexpr const char* kUsage = R"(Shows the traces of fsim run, and the folders of fsim sweep, explore and codesign.

Usage: fsim-view [FILE.fsim [FILE2.fsim] | DIR]
       fsim-view FILE.fsim --to OUT.(svg|pdf|png) [--from CYCLE] [--until CYCLE] [--track PATTERN]...

  --to OUT         Writes a picture of the timeline, with no window or display
  --from CYCLE     Where the picture begins
  --until CYCLE    Where it ends
  --track PATTERN  Draws only the tracks with this in their path; * stands for any text
  -h, --help
  --version

Example: fsim-view run.fsim --to timeline.pdf --until 20000 --track 'core 0/tasks'
)";

[[noreturn]] void refuse(const QString& text) {
  throw Error(ExitCode::BadConfig, "command-line", {}, text.toStdString() + "; see fsim-view --help");
}

std::optional<Cycles> cycle_of(const QCommandLineParser& parser, const QString& name) {
  if (!parser.isSet(name)) return std::nullopt;
  bool is_number = false;
  const Cycles cycle = parser.value(name).toLongLong(&is_number);
  if (!is_number || cycle < 0) refuse("--" + name + " takes a cycle, from 0, and not '" + parser.value(name) + "'");
  return cycle;
}

}  // namespace

Options parse_options(const QStringList& arguments) {
  QCommandLineParser parser;
  for (const char* name : {"to", "from", "until", "track"}) parser.addOption({name, "", "VALUE"});
  parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version")});
  if (!parser.parse(arguments)) refuse(parser.errorText().chopped(1));
  if (parser.isSet("help")) return {.answer = kUsage};
  if (parser.isSet("version")) return {.answer = "fsim-view " FSIM_VERSION "\n"};

  Options options{
      .paths = parser.positionalArguments(), .from = cycle_of(parser, "from"), .until = cycle_of(parser, "until")};
  for (const QString& pattern : parser.values("track")) options.tracks.push_back(pattern.toStdString());
  if (options.paths.size() > 2) refuse("name one or two traces, or one study folder");
  if (!parser.isSet("to")) {
    if (options.from || options.until || !options.tracks.empty()) refuse("--from, --until and --track need --to");
    return options;
  }
  if (options.paths.size() != 1 || parser.values("to").size() != 1) refuse("--to makes one picture of one trace");
  options.to = parser.value("to");
  require_picture_name(*options.to);
  return options;
}

}  // namespace fsim::viewer
