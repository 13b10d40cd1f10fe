// Times the viewer's real window on one trace, for frames.py. Each line is JSON, with milliseconds of wall time and of
// this thread's CPU time.
#include <QApplication>
#include <QJsonDocument>
#include <QTest>
#include <QThread>
#include <ctime>
#include <iostream>

#include "profiler-gui/main_window.h"
#include "profiler-gui/timeline_view.h"

namespace fsim::viewer {
namespace {

constexpr int kPansAtEachZoom = 10;
// Longer than the heat map waits for the view to rest.
constexpr int kRestMilliseconds = 100;

double milliseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return (now.tv_sec * 1e3) + (now.tv_nsec * 1e-6);
}

class Stopwatch {
 public:
  // Once all that has changed is painted.
  void report(const char* what, const MainWindow& window) const {
    QApplication::processEvents();
    const double wall = milliseconds(CLOCK_MONOTONIC) - wall_;
    const double cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID) - cpu_;
    const Scene scene = window.findChild<TimelineView*>()->scene();
    const QJsonObject line{{"what", what}, {"wall", wall}, {"cpu", cpu}, {"cycles", scene.axis.range.length()}};
    std::cout << QJsonDocument(line).toJson(QJsonDocument::Compact).toStdString()
              << std::endl;  // NOLINT(performance-avoid-endl)
  }

 private:
  double wall_ = milliseconds(CLOCK_MONOTONIC);
  double cpu_ = milliseconds(CLOCK_THREAD_CPUTIME_ID);
};

void press(MainWindow& window, Qt::Key key) {
  const Stopwatch watch;
  QTest::keyClick(window.windowHandle(), key);
  watch.report("frame", window);
}

// From the whole run down to a few cycles.
void tour(MainWindow& window) {
  const auto length = [&] { return window.findChild<TimelineView*>()->scene().axis.range.length(); };
  press(window, Qt::Key_0);
  while (length() > 1.01 * kShortestView) {
    press(window, Qt::Key_W);
    for (int pan = 0; pan < kPansAtEachZoom; ++pan) press(window, pan % 2 == 0 ? Qt::Key_D : Qt::Key_A);
    QThread::msleep(kRestMilliseconds);
    const Stopwatch watch;
    QApplication::processEvents();
    watch.report("heat map", window);
  }
}

}  // namespace
}  // namespace fsim::viewer

int main(int argc, char** argv) {
  using namespace fsim::viewer;
  const Stopwatch start;
  const QApplication application(argc, argv);
  MainWindow window;
  window.resize(1600, 1000);
  QObject::connect(&window, &MainWindow::failed, [](const QString& text) { std::cerr << text.toStdString() << '\n'; });
  if (argc != 2 || !window.open({argv[1]})) return 2;
  window.show();
  if (!QTest::qWaitForWindowExposed(&window)) return 1;
  start.report("first picture", window);
  window.activateWindow();
  if (!QTest::qWaitForWindowActive(&window)) return 1;
  tour(window);
  press(window, Qt::Key_E);
  tour(window);
  return 0;
}
