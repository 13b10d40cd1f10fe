// fsim-view: a window, or with --to a picture.
#include <QApplication>
#include <QFileInfo>
#include <csignal>
#include <iostream>

#include "profiler-gui/main_window.h"
#include "profiler-gui/options.h"
#include "profiler-gui/timeline_picture.h"
#include "report/study_folder.h"

namespace fsim::viewer {
namespace {

Error no_display() {
  const QString display = qEnvironmentVariable("DISPLAY", qEnvironmentVariable("WAYLAND_DISPLAY"));
  return {ExitCode::BadConfig,
          "no-display",
          {},
          (display.isEmpty() ? "there is no display for a window"
                             : "cannot open a window on display '" + display.toStdString() + "'") +
              std::string("; log in with ssh -X, or write a picture with fsim export")};
}

// Qt aborts if it finds no display, after advice to reinstall. Only this handler is told.
void end_if_fatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*text*/) {
  if (type != QtFatalMsg) return;
  std::cerr << no_display().what() << '\n';
  std::_Exit(static_cast<int>(ExitCode::BadConfig));
}

std::unique_ptr<QApplication> start_qt(char** argv) {
  // Qt keeps a reference to it, and is to take none of the arguments for its own.
  static int count = 1;
  const QtMessageHandler usual = qInstallMessageHandler(end_if_fatal);
  auto application = std::make_unique<QApplication>(count, argv);
  qInstallMessageHandler(usual);
  return application;
}

void export_picture(const Options& options, char** argv) {
  const Run run(options.paths[0]);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  const auto application = start_qt(argv);
  write_picture(timeline_picture(run, options.from, options.until, options.tracks), *options.to, options.paths);
}

// With no window to show it in, what is wrong with a file matters more than the lack of one.
void check_readable(const QStringList& paths) {
  for (const QString& path : paths) {
    if (QFileInfo(path).isDir()) {
      read_study(path.toStdString());
    } else {
      const trace::Reader reader(path.toStdString());
    }
  }
}

ExitCode show_window(const QStringList& paths, char** argv) {
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
    check_readable(paths);
    throw no_display();
  }
  const auto application = start_qt(argv);
  MainWindow window;
  QObject::connect(&window, &MainWindow::failed,
                   [](const QString& message) { std::cerr << message.toStdString() << '\n'; });
  if (!paths.empty()) window.open(paths);
  window.show();
  QApplication::exec();
  return window.exit_code();
}

ExitCode execute(int argc, char** argv) {
  // A file that reaches its limit is then an error that can be reported.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Options options = parse_options(QStringList(argv, argv + argc));
    std::cout << options.answer.toStdString();
    if (options.to) export_picture(options, argv);
    return options.to || !options.answer.isEmpty() ? ExitCode::Ok : show_window(options.paths, argv);
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return error.code();
  } catch (const std::exception& error) {
    std::cerr << Error(ExitCode::Internal, "internal", {}, error.what()).what() << '\n';
    return ExitCode::Internal;
  }
}

}  // namespace
}  // namespace fsim::viewer

int main(int argc, char** argv) { return static_cast<int>(fsim::viewer::execute(argc, argv)); }
