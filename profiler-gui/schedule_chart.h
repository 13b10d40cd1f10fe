// One trip of a loop: a row for each operation, against cycles. What sets the II is picked out.
#pragma once

#include <QAbstractScrollArea>

#include "profiler-gui/run.h"
#include "profiler-gui/theme.h"

namespace fsim::viewer {

class ScheduleChart : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit ScheduleChart(const Run& run);

  void show_schedule(trace::Schedule schedule, int ii, bool only_critical);
  // From the top down.
  [[nodiscard]] std::vector<trace::Schedule::Operation> operations() const;
  [[nodiscard]] QRect row_box(int row) const;

 Q_SIGNALS:
  void chosen(fsim::trace::Place place);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] Axis axis() const;
  [[nodiscard]] QRect bar_of(int operation) const;
  void fit_scroll_bar();
  void paint_operation(QPainter& painter, int row, const Theme& theme) const;
  void paint_dependence(QPainter& painter, const trace::Schedule::Dependence& dependence, const Theme& theme) const;
  void paint_ruler(QPainter& painter, const Theme& theme) const;

  const Run& run_;
  trace::Schedule schedule_;
  int ii_ = 0;
  int depth_ = 1;
  std::vector<int> order_;   // the operation of each row
  std::vector<int> row_of_;  // by operation; kNone if it is not shown
  int chosen_ = kNone;
  bool is_fresh_ = false;  // it has not yet scrolled to what is critical
};

}  // namespace fsim::viewer
