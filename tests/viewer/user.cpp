#include "tests/viewer/user.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QProcess>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>
#include <iostream>

#include "report/trace/trace_writer.h"

namespace fsim::viewer::test {
namespace {

using trace::Kind;
using Type = trace::Track::Type;

constexpr int kPatienceMilliseconds = 120'000;

std::unique_ptr<QApplication> start_qt(const QString& folder) {
  static int count = 1;
  static std::string name = "fsim-view-tests";
  static char* arguments = name.data();
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("XDG_RUNTIME_DIR", QFile::encodeName(folder));
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qInstallMessageHandler([](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text) {
    if (!text.startsWith("This plugin does not support")) std::cerr << text.toStdString() << '\n';
  });
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder);
  return std::make_unique<QApplication>(count, &arguments);
}

trace::Contents describe(const Sample& sample) {
  const Cycles cycles = sample.rounds * Sample::kRound;
  const QString report = R"({"cycles": %1, "seconds": %2, "target": {"clock_ns": %3, "board": "zcu102"},
      "bottleneck": {"kind": "banks", "text": "accesses to Bs wait"}, "provenance": {"config": {"design": {"unroll": %4}}},
      "kernels": [{"name": "k", "loops": [{"label": "dot", "file": "k.cu", "line": 5}]}]})";
  const trace::Place dot{0, Sample::kDotLine};
  const trace::Place conflict{0, Sample::kConflictLine};
  trace::Contents contents{
      .title = "k",
      .cycles = cycles,
      .clock_ns = sample.clock_ns,
      .report =
          report.arg(cycles).arg(cycles * sample.clock_ns * 1e-9).arg(sample.clock_ns).arg(sample.unroll).toStdString(),
      .sources = {{"k.cu", "void k() {\n  float sum = 0;\n  Bs[x] = B[x];\n\n  for (;;)\n    sum += Bs[2 * x];\n}\n"}},
      .lines = {{{0, Sample::kFetchLine}, 600, 10}, {dot, 800}, {conflict, 400, 20, 10, 400}},
      .labels = {{"idle"},
                 {"fetch B", {0, Sample::kFetchLine}},
                 {"waits to read B"},
                 {"dot", dot},
                 {"conflict at Bs", conflict}},
      .loops = {{"k", "compute", "dot", dot, 2, 6, 800, "ports", "Bs has too few ports"}}};
  contents.arrays = {{.kernel = "k", .name = "Bs", .layout = "cyclic 2", .conflicts = 10, .banks = {{}, {}}}};
  contents.arrays[0].collision = {1, "Two lanes meet.", {{0, "[1]", false, conflict}, {3, "[7]", false, conflict}}};
  return contents;
}

trace::Trace trace_of(const Sample& sample) {
  trace::Trace made{.contents = describe(sample)};
  made.schedules = {{{{"load Bs", 0, 0, 2, {0, Sample::kConflictLine}, true}, {"fadd", 0, 2, 4, {0, 2}}}, {{0, 1}}}};
  const auto add = [&](trace::TrackId parent, const std::string& name, Type type = Type::Group,
                       const std::vector<trace::Event>& round = {}) {
    made.contents.tracks.push_back({name, type, parent});
    trace::Events& events = made.events.emplace_back();
    for (Cycles start = 0; start < made.contents.cycles; start += Sample::kRound) {
      for (trace::Event event : round) {
        event.time = {start + event.time.start, start + event.time.end};
        events.push_back(event);
      }
    }
    return count_of(made.events) - 1;
  };
  constexpr int kTracksOfCore = 6;
  constexpr trace::TrackId kPort = (2 * kTracksOfCore) + 1;
  for (const char* name : {"core 0", "core 1"}) {
    const trace::TrackId core = add(kNone, name);
    add(core, "fetch", Type::Task,
        {{.time = {0, 300}, .label = 1, .kind = Kind::Fetch},
         {.time = {300, 400}, .label = 2, .blame = kPort, .kind = Kind::Port},
         {.time = {400, 1000}}});
    add(core, "compute", Type::Task,
        {{.time = {0, 400}},
         {.time = {400, 800}, .label = 3, .kind = Kind::Compute},
         {.time = {800, 1000}, .label = 4, .blame = core + kTracksOfCore - 1, .kind = Kind::Conflict}});
    const trace::TrackId array = add(core, "Bs");
    made.contents.arrays[0].banks[0].push_back(
        add(array, "bank 0", Type::Bank, {{.time = {400, 800}, .amount = 40, .label = 3, .kind = Kind::Compute}}));
    made.contents.arrays[0].banks[1].push_back(add(array, "bank 1", Type::Bank,
                                                   {{.time = {800, 1000},
                                                     .amount = 20,
                                                     .conflicts = 10,
                                                     .label = 4,
                                                     .kind = Kind::Conflict,
                                                     .causes_stall = true}}));
  }
  add(add(kNone, "memory"), "board port", Type::BoardPort,
      {{.time = {0, 900}, .amount = 4096, .label = 1, .kind = Kind::Fetch, .causes_stall = true}});
  return made;
}

}  // namespace

User::User() : application_(start_qt(folder_.path())) {
  window.resize(1600, 1000);
  window.show();
  REQUIRE(QTest::qWaitForWindowActive(&window, kPatienceMilliseconds));
}

QByteArray User::read(const QString& name) const {
  QFile file(path(name));
  REQUIRE(file.open(QIODevice::ReadOnly));
  return file.readAll();
}

void User::write(const QString& name, const QByteArray& bytes) const {
  QFile file(path(name));
  REQUIRE(file.open(QIODevice::WriteOnly));
  REQUIRE(file.write(bytes) == bytes.size());
}

QString User::write(const QString& name, const Sample& sample) const {
  write_trace(path(name).toStdString(), trace_of(sample));
  return path(name);
}

Outcome User::run(const QString& program, const QStringList& arguments) const {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_RUNTIME_DIR"})
    environment.remove(name);
  QProcess process;
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(folder_.path());
  process.start(QApplication::applicationDirPath() + "/" + program, arguments);
  REQUIRE(process.waitForFinished(-1));
  REQUIRE(process.exitStatus() == QProcess::NormalExit);
  return {process.exitCode(), process.readAllStandardError()};
}

void User::open(const QStringList& paths) {
  REQUIRE(window.open(paths));
  QApplication::processEvents();
}

void User::press(const QString& keys) { QTest::keySequence(window.windowHandle(), QKeySequence(keys)); }

void User::type(const QString& text) {
  for (const char letter : text.toLatin1()) QTest::keyClick(window.windowHandle(), letter);
}

void User::point_at(QPoint place) { QTest::mouseMove(window.windowHandle(), place); }

void User::click(QPoint place) { QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, place); }

void User::double_click(QPoint place) { QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, place); }

void User::drag(QPoint from, QPoint to, Qt::KeyboardModifiers held) {
  QTest::mousePress(window.windowHandle(), Qt::LeftButton, held, from);
  point_at((from + to) / 2);
  point_at(to);
  QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, held, to);
}

void User::turn_wheel(QPoint place, int notches, Qt::KeyboardModifiers held) {
  constexpr int kNotch = 120;
  QWidget* under = window.childAt(place);
  QWheelEvent event(under->mapFrom(&window, place), window.mapToGlobal(place), {}, {0, notches * kNotch}, {}, held,
                    Qt::NoScrollPhase, false);
  QApplication::sendEvent(under, &event);
}

void User::drop(const QStringList& paths, Qt::KeyboardModifiers held) {
  QList<QUrl> urls;
  for (const QString& dropped : paths) urls << QUrl::fromLocalFile(dropped);
  QMimeData data;
  data.setUrls(urls);
  const QPoint place = window.rect().center();
  QDragEnterEvent enter(place, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, held);
  QApplication::sendEvent(window.windowHandle(), &enter);
  QDropEvent event(place, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, held);
  QApplication::sendEvent(window.windowHandle(), &event);
  CHECK(event.dropAction() == Qt::CopyAction);
  QApplication::processEvents();
}

void User::click_on(const QWidget& widget, std::optional<QPoint> place) {
  REQUIRE(widget.isVisible());
  click(widget.mapTo(&window, place.value_or(widget.rect().center())));
}

void User::click_link(const QString& sheet, const QString& text) {
  const auto& browser = find<QTextBrowser>(sheet);
  QTextCursor cursor = browser.document()->find(text);
  REQUIRE(!cursor.isNull());
  cursor.setPosition(cursor.selectionStart() + 2);
  click_on(*browser.viewport(), browser.cursorRect(cursor).center());
}

void User::choose_file(const QString& keys, const QString& path) {
  bool was_asked = false;
  QTimer typist;
  QObject::connect(&typist, &QTimer::timeout, [&] {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr || std::exchange(was_asked, true)) return;
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
  });
  typist.start();
  press(keys);
  REQUIRE(was_asked);
  window.activateWindow();
  REQUIRE(QTest::qWaitForWindowActive(&window, kPatienceMilliseconds));
}

void User::wait_until(const std::function<bool()>& holds) { REQUIRE(QTest::qWaitFor(holds, kPatienceMilliseconds)); }

TimelineView& User::timeline(int side) const {
  QList<TimelineView*> all = window.findChildren<TimelineView*>();
  std::ranges::sort(all, {}, [](const TimelineView* view) { return view->run().tag(); });
  REQUIRE(side < all.size());
  return *all[side];
}

QStringList User::rows(int side) const {
  QStringList paths;
  for (const Row& row : timeline(side).scene().rows)
    paths << QString::fromStdString(timeline(side).run().contents().path_of(row.track));
  return paths;
}

QPoint User::at(const QString& track, double cycle, int side) const {
  return at_name(track, timeline(side).scene().axis.edge(cycle), side);
}

QPoint User::at_name(const QString& track, int x, int side) const {
  const int row = rows(side).indexOf(track);
  INFO(track.toStdString() << " among " << rows(side).join(", ").toStdString());
  REQUIRE(row >= 0);
  return timeline(side).viewport()->mapTo(&window, QPoint(x, Scene::top_of(row) + (kRowHeight / 2)));
}

QColor User::colour_at(QPoint place) { return window.grab({place, QSize(1, 1)}).toImage().pixelColor(0, 0); }

QString User::text_of(const QString& name) const {
  const auto* label = window.findChild<QLabel*>(name);
  QString text = label == nullptr ? find<QTextBrowser>(name).toPlainText() : label->isVisible() ? label->text() : "";
  return text.remove(QChar::ObjectReplacementCharacter).simplified();
}

int User::source_line() const { return find<QTableView>("source").currentIndex().row() + 1; }

}  // namespace fsim::viewer::test
