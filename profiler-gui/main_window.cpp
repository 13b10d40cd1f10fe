#include "profiler-gui/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

#include "profiler-gui/help.h"
#include "profiler-gui/layouts.h"
#include "profiler-gui/study_page.h"
#include "profiler-gui/trace_page.h"

namespace fsim::viewer {
namespace {

constexpr int kRemarkMilliseconds = 5000;
constexpr const char* kTraceFilter = "Traces (*.fsim);;All files (*)";

bool is_study(const QStringList& paths) { return paths.size() == 1 && QFileInfo(paths[0]).isDir(); }

QStringList local_files(const QMimeData& dropped) {
  QStringList paths;
  for (const QUrl& url : dropped.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow() : notice_(plain_label()) {
  QApplication::setFont(text_font(13));
  setWindowTitle("fsim-view");
  setAcceptDrops(true);
  resize(QSize(1600, 1000).boundedTo(screen()->availableSize()));
  notice_->setObjectName("notice");
  notice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  notice_->setStyleSheet("background: #FBE3D2; color: #4A1F00; border-left: 4px solid #D55E00; padding: 8px");
  auto* dismiss = new QPushButton("Dismiss");
  dismiss->setObjectName("dismiss");
  dismiss->setFocusPolicy(Qt::TabFocus);
  connect(dismiss, &QPushButton::clicked, notice_bar_, &QWidget::hide);
  auto* row = new QHBoxLayout(notice_bar_);
  row->setContentsMargins(0, 0, 6, 0);
  row->addWidget(notice_, 1);
  row->addWidget(dismiss);
  notice_bar_->hide();
  pages_->addWidget(welcome_page());
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(notice_bar_);
  column->addWidget(pages_, 1);
  hint_->setMinimumWidth(1);
  hint_->setIndent(6);
  hint_->setForegroundRole(QPalette::PlaceholderText);
  statusBar()->addWidget(hint_, 1);

  add_file_menu();
  timeline_menu_ = menuBar()->addMenu("&Timeline");
  timeline_menu_->setEnabled(false);
  add_view_menu();
  menuBar()
      ->addMenu("&Help")
      ->addAction("&Keys", this, [this] { show_keys(*this); })
      ->setShortcuts({QKeySequence("?"), Qt::Key_F1});
  connect(&watch_, &FileWatch::changed, this, [this] { load(paths_, true); });
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addAction("&Open one or two traces…", QKeySequence("Ctrl+O"), this, [this] {
    const QStringList paths =
        QFileDialog::getOpenFileNames(this, "Open one or two traces", start_folder(), kTraceFilter);
    if (!paths.empty()) open(paths);
  });
  compare_ = menu->addAction("&Compare with a trace…", QKeySequence("Ctrl+D"), this, [this] {
    const QString path = QFileDialog::getOpenFileName(this, "Compare with a trace", start_folder(), kTraceFilter);
    if (!path.isEmpty()) open({paths_[0], path});
  });
  menu->addAction("Open a &study…", QKeySequence("Ctrl+Shift+O"), this, [this] {
    const QString path = QFileDialog::getExistingDirectory(this, "Open a study", start_folder());
    if (!path.isEmpty()) open({path});
  });
  need_page_ << compare_ << menu->addAction("&Reload", Qt::Key_F5, this, [this] { load(paths_, true); });
  menu->addSeparator();
  need_page_ << menu->addAction("&Export this view…", QKeySequence("Ctrl+E"), this, &MainWindow::export_picture);
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  for (QAction* action : need_page_) action->setEnabled(false);
}

void MainWindow::add_view_menu() {
  QAction* dark = menuBar()->addMenu("&View")->addAction("&Dark theme");
  dark->setShortcut(QKeySequence("Ctrl+T"));
  dark->setCheckable(true);
  dark->setChecked(QSettings("fsim", "fsim-view").value("dark", theme_of(*this).is_dark).toBool());
  apply_theme(dark->isChecked() ? dark_theme() : light_theme());
  connect(dark, &QAction::toggled, this, [](bool is_dark) {
    apply_theme(is_dark ? dark_theme() : light_theme());
    QSettings("fsim", "fsim-view").setValue("dark", is_dark);
  });
}

QString MainWindow::start_folder() const { return paths_.empty() ? QString() : QFileInfo(paths_[0]).path(); }

bool MainWindow::open(const QStringList& paths) { return load(paths, false); }

bool MainWindow::load(const QStringList& paths, bool keeps_view) {
  const QStringList watched =
      is_study(paths) ? QStringList{paths[0] + "/study.json", paths[0] + "/points.jsonl"} : paths;
  const FileWatch::Stamp stamp = FileWatch::stamp_of(watched);
  try {
    if (paths.size() > 2)
      throw Error(ExitCode::BadConfig, "command-line", {}, "the viewer opens one or two traces, or one study folder");
    set_page(is_study(paths) ? static_cast<Page*>(new StudyPage(paths[0])) : new TracePage(paths, height()),
             keeps_view);
  } catch (const Error& error) {
    exit_code_ = error.code();
    report(error.what());
    if (page_ != nullptr) notice_->setText(notice_->text() + "\nThe window still shows what it had before.");
    return false;
  }
  paths_ = paths;
  watch_.watch(watched, stamp);
  exit_code_ = ExitCode::Ok;
  notice_bar_->hide();
  QStringList names;
  for (const QString& path : paths) names << QDir(path).dirName();
  setWindowTitle(names.join(" and ").replace("[*]", "[*][*]") + " – fsim-view");
  for (QAction* action : need_page_) action->setEnabled(true);
  compare_->setEnabled(!is_study(paths));
  hint_->setText(is_study(paths) ? "Click a point or a row for its report  ·  Click a heading to sort" : kTimelineHint);
  if (keeps_view) statusBar()->showMessage("Reloaded.", kRemarkMilliseconds);
  return true;
}

void MainWindow::set_page(Page* page, bool keeps_view) {
  const std::unique_ptr<Page> earlier(std::exchange(page_, page));
  pages_->setCurrentIndex(pages_->addWidget(page));
  if (keeps_view) page->continue_from(*earlier);
  page->setFocus();
  timeline_menu_->clear();
  timeline_menu_->addActions(page->actions());
  timeline_menu_->setEnabled(!page->actions().empty());
  connect(page, &Page::remarked, this,
          [this](const QString& text) { statusBar()->showMessage(text, kRemarkMilliseconds); });
  connect(page, &Page::failed, this, [this](const QString& message) {
    exit_code_ = ExitCode::BadConfig;
    report(message);
    notice_->setText(message + "\nWhat cannot be read is left blank.");
  });
}

void MainWindow::export_picture() {
  QFileDialog dialog(this, "Export this view", start_folder(), "PDF (*.pdf);;SVG (*.svg);;PNG (*.png)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("pdf");
  connect(&dialog, &QFileDialog::filterSelected, &dialog,
          [&](const QString& filter) { dialog.setDefaultSuffix(filter.first(3).toLower()); });
  if (dialog.exec() != QDialog::Accepted) return;
  try {
    write_picture(page_->picture(), dialog.selectedFiles().front(), paths_);
    statusBar()->showMessage("Wrote " + dialog.selectedFiles().front(), kRemarkMilliseconds);
  } catch (const Error& error) {
    report(error.what());
  }
}

void MainWindow::report(const QString& message) {
  notice_->setText(message);
  notice_bar_->show();
  Q_EMIT failed(message);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (local_files(*event->mimeData()).empty()) return;
  // A file manager would delete what it believes to have been moved.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList paths = local_files(*event->mimeData());
  if (paths.empty()) return;
  if (event->modifiers().testFlag(Qt::ShiftModifier) && compare_->isEnabled()) paths.prepend(paths_[0]);
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open(paths);
}

}  // namespace fsim::viewer
