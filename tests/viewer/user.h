// Someone at the viewer's window, with a mouse, a keyboard and a folder of files.
#pragma once

#include <catch2/catch.hpp>

#include <QApplication>
#include <QTemporaryDir>

#include "profiler-gui/main_window.h"
#include "profiler-gui/timeline_view.h"

template <>
struct Catch::StringMaker<QString> {
  static std::string convert(const QString& text) { return text.toStdString(); }
};

namespace fsim::viewer::test {

// A trace whose every figure follows from this table. Each of two cores repeats it, and the board port moves data
// for the first 900 cycles of each round:
//
//   cycle of the round   0       300              400       800                 1000
//   fetch                fetch   waits for port   idle
//   compute              idle                     dot       conflict at bank 1
struct Sample {
  static constexpr Cycles kRound = 1000;
  static constexpr int kFetchLine = 3;
  static constexpr int kDotLine = 5;
  static constexpr int kConflictLine = 6;

  int rounds = 100;
  int unroll = 8;
  double clock_ns = 5;
};

struct Outcome {
  int exit_code = 0;
  QString errors;
};

class User {
 public:
  User();

  [[nodiscard]] QString path(const QString& name) const { return folder_.filePath(name); }
  [[nodiscard]] QByteArray read(const QString& name) const;
  void write(const QString& name, const QByteArray& bytes) const;
  QString write(const QString& name, const Sample& sample) const;  // NOLINT(modernize-use-nodiscard)
  // One of the built programs, in the folder and with no display.
  [[nodiscard]] Outcome run(const QString& program, const QStringList& arguments) const;

  void open(const QStringList& paths);
  void open_sample() { open({write("run.fsim", Sample{})}); }

  // As "Ctrl+Z".
  void press(const QString& keys);
  void type(const QString& text);
  void point_at(QPoint place);
  void click(QPoint place);
  void double_click(QPoint place);
  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers held = {});
  void turn_wheel(QPoint place, int notches, Qt::KeyboardModifiers held);
  void drop(const QStringList& paths, Qt::KeyboardModifiers held = {});
  void click_on(const QWidget& widget, std::optional<QPoint> place = {});
  void click_link(const QString& sheet, const QString& text);
  // Presses the keys, and gives the file to the dialog that they open.
  void choose_file(const QString& keys, const QString& path);
  static void wait_until(const std::function<bool()>& holds);

  template <typename Widget>
  [[nodiscard]] Widget& find(const QString& name = {}) const {
    auto* found = window.findChild<Widget*>(name);
    REQUIRE(found != nullptr);
    return *found;
  }
  [[nodiscard]] TimelineView& timeline(int side = 0) const;
  [[nodiscard]] Interval view(int side = 0) const { return timeline(side).scene().axis.range; }
  // The paths of the rows on the screen.
  [[nodiscard]] QStringList rows(int side = 0) const;
  // Places are in the window.
  [[nodiscard]] QPoint at(const QString& track, double cycle, int side = 0) const;
  [[nodiscard]] QPoint at_name(const QString& track, int x = 100, int side = 0) const;
  [[nodiscard]] QColor colour_at(QPoint place);
  // Of a sheet or a label, with single spaces between its words.
  [[nodiscard]] QString text_of(const QString& name) const;
  [[nodiscard]] int source_line() const;

 private:
  QTemporaryDir folder_;
  std::unique_ptr<QApplication> application_;

 public:
  MainWindow window;
};

#define CHECK_SAYS(text, words) CHECK_THAT((text).toStdString(), Catch::Contains(words))

}  // namespace fsim::viewer::test
