#include "profiler-gui/sheet.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextTable>

namespace fsim::viewer {
namespace {

constexpr int kTextPixels = 13;
constexpr int kTablePixels = 12;
constexpr int kBarWidth = 96;
constexpr int kBarHeight = 10;

QTextTableFormat table_format(const Cells& row) {
  QTextTableFormat format;
  format.setBorder(0);
  format.setCellSpacing(0);
  format.setTopMargin(3);
  format.setBottomMargin(12);
  // At 100, rounding brings a scroll bar.
  format.setWidth(QTextLength(QTextLength::PercentageLength, 99));
  // So that the bars of one table lie under those of the next.
  if (row.size() == 4 && !row[1].bar.empty())
    format.setColumnWidthConstraints({QTextLength(QTextLength::PercentageLength, 33), {}, {}, {}});
  return format;
}

QTextTableCellFormat cell_format(bool is_last, const QColor& rule) {
  QTextTableCellFormat format;
  format.setTopPadding(2);
  format.setBottomPadding(2);
  format.setRightPadding(is_last ? 0 : 8);
  if (!rule.isValid()) return format;
  format.setBottomBorder(1);
  format.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
  format.setBottomBorderBrush(rule);
  return format;
}

}  // namespace

Sheet::Sheet(QWidget* parent) : QTextBrowser(parent) {
  setFrameShape(NoFrame);
  setOpenLinks(false);
  setFocusPolicy(Qt::ClickFocus);
  document()->setDocumentMargin(12);
  document()->setUndoRedoEnabled(false);
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
    // A copy, since following a link may rewrite the sheet.
    const std::function<void()> follow = links_.at(url.path().toInt());
    follow();
  });
}

void Sheet::write(Writer writer) {
  writer_ = std::move(writer);
  verticalScrollBar()->setValue(0);
  rewrite();
}

void Sheet::rewrite() {
  const int scrolled = verticalScrollBar()->value();
  document()->clear();
  links_.clear();
  end_ = QTextCursor(document());
  has_empty_block_ = true;
  end_.beginEditBlock();
  if (writer_) writer_(*this);
  end_.endEditBlock();
  moveCursor(QTextCursor::Start);
  verticalScrollBar()->setValue(scrolled);
}

void Sheet::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) rewrite();
}

void Sheet::start_block(int space_above) {
  QTextBlockFormat format;
  format.setTopMargin(space_above);
  if (!has_empty_block_) end_.insertBlock();
  end_.setBlockFormat(format);
  has_empty_block_ = false;
}

void Sheet::add_title(const QString& text, const QColor& colour) {
  start_block(4);
  insert(end_, {.text = text, .colour = colour}, text_font(17, true));
}

void Sheet::add_heading(const QString& text) {
  start_block(14);
  insert(end_, {.text = text}, text_font(kTextPixels, true));
}

void Sheet::add_text(const QString& text) { add_line({{.text = text}}); }

void Sheet::add_note(const QString& text) {
  start_block(5);
  insert(end_, {.text = text, .colour = theme().faint}, text_font(kTablePixels));
}

void Sheet::add_line(const Cells& cells) {
  start_block(5);
  for (const Cell& cell : cells) insert(end_, cell, text_font(kTextPixels));
}

void Sheet::add_table(const QStringList& headings, const std::vector<Cells>& rows) {
  if (rows.empty()) return;
  const int columns = static_cast<int>(rows.front().size());
  const int first = headings.empty() ? 0 : 1;
  QTextTable* table = end_.insertTable(first + static_cast<int>(rows.size()), columns, table_format(rows.front()));
  const auto fill = [&](int row, int column, const Cell& cell) {
    QTextTableCell place = table->cellAt(row, column);
    place.setFormat(cell_format(column == columns - 1, row < first ? theme().rule : QColor()));
    QTextCursor cursor = place.firstCursorPosition();
    QTextBlockFormat format;
    format.setAlignment(cell.is_number ? Qt::AlignRight : Qt::AlignLeft);
    format.setNonBreakableLines(cell.is_number);
    cursor.setBlockFormat(format);
    insert(cursor, cell, text_font(kTablePixels));
  };
  for (int column = 0; column < columns; ++column) {
    if (first > 0)
      fill(0, column, {.text = headings[column], .is_number = rows[0][column].is_number, .colour = theme().faint});
    for (int row = 0; row < std::ssize(rows); ++row) fill(first + row, column, rows[row][column]);
  }
  end_.movePosition(QTextCursor::End);
  has_empty_block_ = true;
}

void Sheet::insert(QTextCursor& cursor, const Cell& cell, QFont font) {
  if (!cell.bar.empty()) insert_bar(cursor, cell.bar, kBarWidth);
  if (cell.swatch.isValid()) insert_bar(cursor, {{1, cell.swatch}}, kBarHeight);
  if (cell.is_code) font = code_font();
  if (cell.is_strong) font.setBold(true);
  QTextCharFormat format;
  format.setFont(font);
  format.setForeground(cell.colour.isValid() ? cell.colour : theme().ink);
  if (cell.on_click) {
    format.setAnchor(true);
    format.setAnchorHref("link:" + QString::number(links_.size()));
    format.setForeground(theme().accent);
    links_.push_back(cell.on_click);
  }
  cursor.insertText(cell.swatch.isValid() ? QString(2, QChar::Nbsp) + cell.text : cell.text, format);
}

void Sheet::insert_bar(QTextCursor& cursor, const std::vector<BarPart>& parts, int width) {
  const double scale = devicePixelRatioF();
  QImage image(QSize(width, kBarHeight) * scale, QImage::Format_RGB32);
  image.fill(mix(theme().panel, theme().rule, 0.4));
  QPainter painter(&image);
  double left = 0;
  for (const BarPart& part : parts) {
    const double length = std::min(part.share, 1.0) * image.width();
    if (length > 0) painter.fillRect(QRectF(left, 0, std::max(length, scale), image.height()), part.colour);
    left += length;
  }
  painter.end();
  QTextImageFormat format;
  format.setName("bar:" + QString::number(image.cacheKey()));
  format.setWidth(width);
  format.setHeight(kBarHeight);
  format.setFont(text_font(kTablePixels));
  format.setVerticalAlignment(QTextCharFormat::AlignMiddle);
  document()->addResource(QTextDocument::ImageResource, QUrl(format.name()), image);
  cursor.insertImage(format);
}

}  // namespace fsim::viewer
