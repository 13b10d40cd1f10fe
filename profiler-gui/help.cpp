#include "profiler-gui/help.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QMenuBar>

#include "profiler-gui/sheet.h"

namespace fsim::viewer {
namespace {

Cells entry(const QString& keys, const QString& effect) {
  return {{.text = keys, .is_strong = true}, {.text = effect}};
}

std::vector<Cells> keys_of(const QMenuBar& bar) {
  std::vector<Cells> rows;
  for (const QAction* title : bar.actions()) {
    for (const QAction* action : title->menu()->actions()) {
      QStringList keys;
      for (const QKeySequence& key : action->shortcuts()) keys << key.toString(QKeySequence::NativeText);
      if (!keys.empty()) rows.push_back(entry(keys.join("  or  "), action->text().remove('&').remove("…")));
    }
  }
  return rows;
}

void write_gestures(Sheet& sheet) {
  sheet.add_title("Mouse");
  sheet.add_table({}, {entry("Ctrl+wheel", "Zoom at the pointer"), entry("Drag, or Shift+wheel", "Pan"),
                       entry("Wheel", "Scroll the tracks"), entry("Click an event", "Show its details and source line"),
                       entry("Double-click an event", "Fit it to the view"),
                       entry("Shift+drag, or drag the ruler", "Select a range, for its totals"),
                       entry("Click a group", "Fold or unfold it"), entry("Click a track's pin", "Keep it at the top"),
                       entry("Drop files or a folder", "Open them"), entry("Shift+drop a trace", "Compare with it")});
}

}  // namespace

QWidget* welcome_page() {
  auto* label = new QLabel(
      "<h2>Drop a trace or a study folder here</h2><p>or choose one in the File menu. Two traces open side by side.</p>"
      "<p><tt>fsim run kernel.cu --config config.yaml --trace run.fsim</tt></p>");
  label->setAlignment(Qt::AlignCenter);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

void show_keys(QMainWindow& window) {
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Keys");
  auto* keys = new Sheet;
  keys->setObjectName("keys");
  keys->write([rows = keys_of(*window.menuBar())](Sheet& sheet) {
    sheet.add_title("Keys");
    sheet.add_table({}, rows);
  });
  auto* gestures = new Sheet;
  gestures->write(write_gestures);
  auto* row = new QHBoxLayout(dialog);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(keys);
  row->addWidget(gestures);
  dialog->resize(860, 580);
  dialog->open();
}

}  // namespace fsim::viewer
