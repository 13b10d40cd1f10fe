// The whole of each run in a strip, with the part that is in view framed. A click or a drag moves the view.
#pragma once

#include <QPixmap>
#include <QWidget>

#include "profiler-gui/view_state.h"

namespace fsim::viewer {

class Overview : public QWidget {
 public:
  Overview(std::vector<const Run*> runs, ViewState& state);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] Axis axis() const { return {state_.whole(), 0, width()}; }
  void paint_runs();

  std::vector<const Run*> runs_;
  ViewState& state_;
  QPixmap strip_;
  bool strip_is_dark_ = false;
  double grip_ = 0;  // from the middle of the view to where it is held
};

}  // namespace fsim::viewer
