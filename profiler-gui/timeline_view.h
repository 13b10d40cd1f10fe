// One run's tracks in the window, and what the mouse does to them.
#pragma once

#include <QAbstractScrollArea>

#include "profiler-gui/timeline_painter.h"

namespace fsim::viewer {

class TimelineView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  // It opens with about `room` rows.
  TimelineView(const Run& run, ViewState& state, int room);

  [[nodiscard]] const Run& run() const { return run_; }
  // What is on the screen.
  [[nodiscard]] Scene scene() const;
  // On the shared axis, if the pointer is over the tracks.
  [[nodiscard]] std::optional<double> pointer_time() const;

  void search(const QString& words);
  void fold_all(bool folded);
  // The track under the pointer, or else that of the picked event. False if there is neither.
  bool toggle_pin();
  // Picks the next or the previous event of the picked track; with none picked, the first in view.
  void step_along(int way);
  // Picks what the track above or below does at the same time.
  void step_across(int way);
  // Picks what the track does in that time, and brings it into view. False if it does nothing then.
  bool go_to(trace::TrackId track, trace::Range time);
  void continue_from(const TimelineView& earlier);

 Q_SIGNALS:
  void entered();

 protected:
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Drag {
    QPoint start;
    Interval view;
    int scrolled = 0;
    bool measures = false;
    bool has_moved = false;
  };

  [[nodiscard]] Axis axis() const;
  [[nodiscard]] int room() const;
  [[nodiscard]] int fixed_rows() const;
  [[nodiscard]] const Row* row_at(QPoint place) const;
  [[nodiscard]] std::optional<Pick> pick_at(QPoint place) const;
  [[nodiscard]] std::optional<Pick> own_pick() const;
  [[nodiscard]] QString tip_at(QPoint place) const;
  void drag_to(QPoint place);
  void click(QPoint place);
  void show_pick(trace::TrackId track, const trace::Event& event);
  void rows_changed();

  const Run& run_;
  ViewState& state_;
  TrackRows rows_;
  std::optional<QPoint> pointer_;
  std::optional<Drag> drag_;
};

}  // namespace fsim::viewer
