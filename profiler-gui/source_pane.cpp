#include "profiler-gui/source_pane.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QPushButton>

#include "profiler-gui/theme.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {

SourcePane::SourcePane(const Run& run) : run_(run), model_(run) {
  const trace::Contents& contents = run.contents();
  for (const trace::Source& source : contents.sources) {
    files_->addItem(QFileInfo(qt(source.path)).fileName());
    files_->setItemData(files_->count() - 1, plain_tip(qt(source.path)), Qt::ToolTipRole);
  }
  table_->setObjectName("source");
  table_->setModel(&model_);
  table_->setItemDelegate(new SourceDelegate(table_));
  table_->verticalHeader()->setDefaultSectionSize(17);
  table_->setAutoScroll(false);
  table_->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);

  const auto button = [&](const QString& text, Cycles trace::Line::* figure) {
    auto* made = new QPushButton(text);
    made->setObjectName(text);
    made->setFocusPolicy(Qt::TabFocus);
    made->setEnabled(std::ranges::any_of(contents.lines, figure));
    connect(made, &QPushButton::clicked, this, [this, figure] { show_worst(figure); });
    return made;
  };
  lay_out_pane(*this,
               {files_, new QWidget, button("Slowest line", &trace::Line::cycles),
                button("Worst conflict", &trace::Line::conflict_cycles)},
               1, table_);
  connect(files_, &QComboBox::currentIndexChanged, this, &SourcePane::open);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& row) { table_->scrollTo(row.siblingAtColumn(0)); });
  if (!contents.sources.empty()) open(0);
  show_slowest_line();
}

void SourcePane::open(int source) {
  model_.open(source);
  const QFontMetrics metrics(text_font());
  for (int column = 0; column < SourceModel::CodeColumn; ++column) {
    int widest = table_->horizontalHeader()->sectionSizeHint(column);
    for (int row = 0; row < model_.rowCount({}); ++row)
      widest = std::max(widest, metrics.horizontalAdvance(model_.index(row, column).data().toString()) + 16);
    table_->setColumnWidth(column, widest);
  }
  table_->setColumnWidth(SourceModel::CodeColumn,
                         (model_.longest_line() + 2) * QFontMetricsF(code_font()).horizontalAdvance('0'));
}

bool SourcePane::show_line(const QString& file, int line) {
  const std::vector<trace::Source>& sources = run_.contents().sources;
  const auto source = std::ranges::find(sources, file.toStdString(), &trace::Source::path);
  if (source != sources.end()) show_place({static_cast<int>(source - sources.begin()), line});
  return source != sources.end();
}

void SourcePane::show_place(trace::Place place) {
  if (place.source == kNone) return;
  files_->setCurrentIndex(place.source);
  const QModelIndex row = model_.index(place.line - 1, 0);
  table_->selectionModel()->setCurrentIndex(row, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  table_->scrollTo(row, QAbstractItemView::PositionAtCenter);
}

void SourcePane::show_worst(Cycles trace::Line::* figure) {
  if (!run_.contents().lines.empty()) show_place(std::ranges::max(run_.contents().lines, {}, figure).place);
}

void SourcePane::resizeEvent(QResizeEvent* /*event*/) {
  table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtCenter);
}

}  // namespace fsim::viewer
