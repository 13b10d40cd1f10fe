#include "profiler-gui/layouts.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace fsim::viewer {

void lay_out_pane(QWidget& pane, const std::vector<QWidget*>& controls, int stretching, QWidget* body) {
  auto* strip = new QHBoxLayout;
  strip->setContentsMargins(6, 4, 6, 4);
  strip->setSpacing(8);
  for (QWidget* control : controls) strip->addWidget(control, strip->count() == stretching ? 1 : 0);
  auto* column = new QVBoxLayout(&pane);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(strip);
  column->addWidget(body, 1);
}

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  return label;
}

void arrange(QSplitter& splitter, Qt::Orientation orientation, const std::vector<std::pair<QWidget*, int>>& parts) {
  // Sizes beyond any screen's are scaled down in proportion.
  constexpr int kPixelsPerWeight = 1000;
  splitter.setOrientation(orientation);
  QList<int> sizes;
  for (const auto& [part, weight] : parts) {
    splitter.addWidget(part);
    sizes << weight * kPixelsPerWeight;
  }
  splitter.setSizes(sizes);
}

QTableView* row_table() {
  auto* table = new QTableView;
  table->setFrameShape(QFrame::NoFrame);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table->verticalHeader()->hide();
  table->verticalHeader()->setMinimumSectionSize(1);
  table->horizontalHeader()->setHighlightSections(false);
  table->horizontalHeader()->setStretchLastSection(true);
  return table;
}

QComboBox* chooser(const QString& name) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(18);
  box->setFocusPolicy(Qt::TabFocus);
  return box;
}

}  // namespace fsim::viewer
