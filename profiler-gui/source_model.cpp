#include "profiler-gui/source_model.h"

#include <QPainter>

#include "profiler-gui/syntax.h"
#include "profiler-gui/theme.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

// Generated code can have lines that would take long to lay out.
constexpr int kLongestShown = 1000;

QString as_shown(const QString& line) {
  constexpr int kTabStop = 4;
  QString shown;
  for (const QChar letter : line) {
    if (shown.size() >= kLongestShown) return shown + "…";
    if (letter == '\t') shown += QString(kTabStop - (shown.size() % kTabStop), ' ');
    if (letter != '\t' && letter != '\r') shown += letter;
  }
  return shown;
}

double figure(const trace::Line& line, int column) {
  return column == SourceModel::CyclesColumn     ? line.cycles
         : column == SourceModel::AccessesColumn ? line.accesses
                                                 : line.conflicts;
}

}  // namespace

void SourceModel::open(int source) {
  beginResetModel();
  code_ = qt(run_.contents().sources.at(source).text).split('\n');
  if (code_.back().isEmpty()) code_.pop_back();
  in_comment_ = {false};
  for (QString& line : code_) {
    in_comment_.push_back(ends_in_comment(line, in_comment_.back()));
    line = as_shown(line);
  }
  figures_.clear();
  for (const trace::Line& line : run_.contents().lines) {
    if (line.place.source == source) figures_[line.place.line - 1] = &line;
    for (const auto field : {&trace::Line::cycles, &trace::Line::accesses, &trace::Line::conflicts})
      largest_.*field = std::max(largest_.*field, line.*field);
  }
  endResetModel();
}

int SourceModel::longest_line() const { return code_.empty() ? 0 : std::ranges::max(code_, {}, &QString::size).size(); }

QVariant SourceModel::data(const QModelIndex& index, int role) const {
  const int row = index.row();
  if (role == kInCommentRole) return static_cast<bool>(in_comment_.at(row));
  if (index.column() == LineColumn) return role == Qt::DisplayRole ? QString::number(row + 1) : QVariant();
  if (index.column() == CodeColumn) return role == Qt::DisplayRole ? code_.at(row) : QVariant();
  const double value = figures_.contains(row) ? figure(*figures_.at(row), index.column()) : 0;
  if (value <= 0) return {};
  if (role == Qt::ToolTipRole && index.column() == ConflictsColumn)
    return "They cost " + counted(figures_.at(row)->conflict_cycles, "cycle");
  if (role == kShareRole) return value / figure(largest_, index.column());
  return role == Qt::DisplayRole ? count_text(value) : QVariant();
}

QVariant SourceModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (section == CodeColumn ? Qt::AlignLeft : Qt::AlignRight)).toInt();
  if (role == Qt::ToolTipRole && section != LineColumn && section != CodeColumn) return "Summed over all cores";
  return role == Qt::DisplayRole ? QStringList{"Line", "Cycles", "Accesses", "Conflicts", "Code"}.at(section)
                                 : QVariant();
}

void SourceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const Theme& theme = theme_of(*option.widget);
  const QRect box = option.rect;
  const QString text = index.data().toString();
  if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(box, mix(theme.paper, theme.accent, 0.16));
  painter->setPen(index.column() == SourceModel::LineColumn ? theme.faint : theme.ink);
  if (index.column() == SourceModel::CodeColumn) {
    QTextLayout layout(text, code_font());
    layout.setFormats(highlights(text, index.data(SourceModel::kInCommentRole).toBool(), theme));
    layout.beginLayout();
    layout.createLine();
    layout.endLayout();
    const double height = layout.boundingRect().height();
    layout.draw(painter, QPointF(box.left() + 6, box.top() + std::round((box.height() - height) / 2)));
    return;
  }
  const QColor hue = index.column() == SourceModel::ConflictsColumn ? theme.vermilion : theme.sky;
  const int length = std::ceil(index.data(SourceModel::kShareRole).toDouble() * (box.width() - 3));
  painter->fillRect(box.right() + 1 - length, box.top() + 1, length, box.height() - 2, mix(theme.paper, hue, 0.45));
  painter->setFont(text_font());
  painter->drawText(box.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter, text);
}

}  // namespace fsim::viewer
