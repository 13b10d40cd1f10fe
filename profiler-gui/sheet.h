// A page of headings, sentences and tables with bars. Nothing that it is given is read as markup.
#pragma once

#include <QTextBrowser>
#include <functional>
#include <vector>

#include "profiler-gui/theme.h"

namespace fsim::viewer {

struct BarPart {
  double share = 0;
  QColor colour;
};

struct Cell {
  QString text;
  bool is_number = false;
  bool is_strong = false;
  bool is_code = false;
  QColor colour;                   // of the text; the theme's if invalid
  QColor swatch;                   // before the text
  std::vector<BarPart> bar;        // in place of the text
  std::function<void()> on_click;  // makes it a link
};
using Cells = std::vector<Cell>;

inline Cell number_cell(const QString& text) { return {.text = text, .is_number = true}; }

class Sheet : public QTextBrowser {
 public:
  using Writer = std::function<void(Sheet&)>;

  explicit Sheet(QWidget* parent = nullptr);

  // The writer is kept, and runs again when the theme changes.
  void write(Writer writer);

  [[nodiscard]] const Theme& theme() const { return theme_of(*this); }
  void add_title(const QString& text, const QColor& colour = {});
  void add_heading(const QString& text);
  void add_text(const QString& text);
  void add_note(const QString& text);
  void add_line(const Cells& cells);
  // `headings` may be empty.
  void add_table(const QStringList& headings, const std::vector<Cells>& rows);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void rewrite();
  void start_block(int space_above);
  void insert(QTextCursor& cursor, const Cell& cell, QFont font);
  void insert_bar(QTextCursor& cursor, const std::vector<BarPart>& parts, int width);

  Writer writer_;
  QTextCursor end_;
  bool has_empty_block_ = true;
  std::vector<std::function<void()>> links_;
};

}  // namespace fsim::viewer
