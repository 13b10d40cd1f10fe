// A study's points, time against area, with the Pareto front as a staircase.
#pragma once

#include <QWidget>
#include <optional>

#include "profiler-gui/picture.h"
#include "profiler-gui/theme.h"
#include "report/study_folder.h"

namespace fsim::viewer {

// A point is named by its place in `Study::points`.
class ParetoPlot : public QWidget {
  Q_OBJECT

 public:
  // The study must outlive the plot.
  explicit ParetoPlot(const Study& study);

  void mark(int point);
  [[nodiscard]] QPointF position_of(int point) const { return position(study_.points.at(point), size()); }
  [[nodiscard]] Picture picture() const;

 Q_SIGNALS:
  void chosen(int point);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  // Logarithmic where the values lie far apart.
  struct Scale {
    double low = 0;
    double high = 1;
    bool is_log = false;

    static Scale around(const std::vector<double>& values);
    [[nodiscard]] double share(double value) const;
    [[nodiscard]] std::vector<double> ticks() const;
  };

  [[nodiscard]] double area_of(const StudyPoint& point) const;
  [[nodiscard]] QPointF position(const StudyPoint& point, QSize whole) const;
  [[nodiscard]] std::optional<int> point_at(QPointF place) const;
  void paint(QPainter& painter, QSize whole, const Theme& theme) const;
  void paint_axes(QPainter& painter, QSize whole, const Theme& theme) const;

  const Study& study_;
  double per_second_;
  Scale area_;
  Scale time_;
  std::optional<int> marked_;
};

}  // namespace fsim::viewer
