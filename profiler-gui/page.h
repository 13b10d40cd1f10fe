// What fills the window: one or two traces, or a study.
#pragma once

#include <QSplitter>

#include "profiler-gui/picture.h"

namespace fsim::viewer {

// The constructor of a page throws an Error if it cannot read its files.
class Page : public QSplitter {
  Q_OBJECT

 public:
  // The current view, for a paper.
  [[nodiscard]] virtual Picture picture() const = 0;

  // Takes over the view of a page that showed the same files before they changed. Both must be on the screen.
  void continue_from(const Page& earlier);

 Q_SIGNALS:
  // For the status bar.
  void remarked(const QString& message);
  // Damage showed after the files were opened.
  void failed(const QString& message);

 protected:
  // Call it once the page is built. Its widgets then have an order by which they are matched with another page's.
  void note_widgets();
  // What is not just the size, tab, choice or scroll position of a widget. `earlier` is of the same class and shape.
  virtual void take_state(const Page& earlier) = 0;

 private:
  template <typename Widget, typename Copy>
  void copy_each(const Page& earlier, Copy copy);

  QList<QWidget*> widgets_;
};

}  // namespace fsim::viewer
