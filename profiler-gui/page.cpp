#include "profiler-gui/page.h"

#include <QAbstractScrollArea>
#include <QComboBox>
#include <QPushButton>
#include <QScrollBar>
#include <QTabWidget>
#include <algorithm>

namespace fsim::viewer {

void Page::note_widgets() {
  widgets_ = {this};
  for (QWidget* widget : findChildren<QWidget*>()) {
    for (const char* kind : {"QSplitter", "QTabWidget", "QComboBox", "QPushButton", "QAbstractScrollArea"}) {
      if (widget->inherits(kind) && widget->window() == window()) widgets_ << widget;
    }
  }
}

template <typename Widget, typename Copy>
void Page::copy_each(const Page& earlier, Copy copy) {
  for (int i = 0; i < widgets_.size(); ++i) {
    if (auto* widget = qobject_cast<Widget*>(widgets_[i])) copy(*qobject_cast<Widget*>(earlier.widgets_[i]), *widget);
  }
}

void Page::continue_from(const Page& earlier) {
  if (!std::ranges::equal(widgets_, earlier.widgets_, {}, &QObject::metaObject, &QObject::metaObject)) return;
  copy_each<QSplitter>(earlier, [](const QSplitter& from, QSplitter& to) { to.setSizes(from.sizes()); });
  take_state(earlier);
  copy_each<QTabWidget>(earlier,
                        [](const QTabWidget& from, QTabWidget& to) { to.setCurrentIndex(from.currentIndex()); });
  copy_each<QComboBox>(earlier, [](const QComboBox& from, QComboBox& to) { to.setCurrentText(from.currentText()); });
  copy_each<QPushButton>(earlier, [](const QPushButton& from, QPushButton& to) { to.setChecked(from.isChecked()); });
  copy_each<QAbstractScrollArea>(earlier, [](const QAbstractScrollArea& from, QAbstractScrollArea& to) {
    to.verticalScrollBar()->setValue(from.verticalScrollBar()->value());
  });
}

}  // namespace fsim::viewer
