// The window: its menus, and opening, reloading and exporting what it shows.
#pragma once

#include <QLabel>
#include <QMainWindow>
#include <QStackedWidget>

#include "model/diagnostic.h"
#include "profiler-gui/file_watch.h"
#include "profiler-gui/page.h"

namespace fsim::viewer {

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  // One or two traces, or a study folder. After a failure, which it reports, the window shows what it did before.
  bool open(const QStringList& paths);
  // That of the last failure.
  [[nodiscard]] ExitCode exit_code() const { return exit_code_; }

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_file_menu();
  void add_view_menu();
  bool load(const QStringList& paths, bool keeps_view);
  void set_page(Page* page, bool keeps_view);
  void export_picture();
  void report(const QString& message);
  [[nodiscard]] QString start_folder() const;

  QStringList paths_;
  Page* page_ = nullptr;
  QStackedWidget* pages_ = new QStackedWidget;
  QWidget* notice_bar_ = new QWidget;
  QLabel* notice_;
  QLabel* hint_ = new QLabel;
  QMenu* timeline_menu_ = nullptr;
  QAction* compare_ = nullptr;
  QList<QAction*> need_page_;
  FileWatch watch_;
  ExitCode exit_code_ = ExitCode::Ok;
};

}  // namespace fsim::viewer
