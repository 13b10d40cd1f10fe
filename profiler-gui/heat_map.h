// An array's banks against the time that is in view.
#pragma once

#include <QImage>
#include <QTimer>
#include <QWidget>

#include "profiler-gui/theme.h"
#include "profiler-gui/view_state.h"

namespace fsim::viewer {

class HeatMap : public QWidget {
  Q_OBJECT

 public:
  HeatMap(const Run& run, const ViewState& state);

  // One of the run's own.
  void show_array(const trace::Array& array);
  // What the tool tip says there; empty outside the cells.
  [[nodiscard]] QString tip_at(QPoint place) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] QRect area() const;
  [[nodiscard]] Axis axis() const;
  void measure();
  [[nodiscard]] QImage cells(const Theme& theme) const;
  void paint_banks(QPainter& painter, const Theme& theme) const;
  void paint_key(QPainter& painter, const Theme& theme) const;

  const Run& run_;
  const ViewState& state_;
  const trace::Array* array_ = nullptr;
  // An array can have thousands of tracks, so while the view moves, the last cells are stretched to follow it.
  QTimer settled_;
  trace::Range measured_;
  std::vector<std::vector<trace::Heat>> heat_;
};

}  // namespace fsim::viewer
