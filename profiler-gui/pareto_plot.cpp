#include "profiler-gui/pareto_plot.h"

#include <QMouseEvent>
#include <QToolTip>
#include <algorithm>
#include <array>
#include <cmath>

#include "profiler-gui/axis.h"
#include "profiler-gui/words.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim::viewer {
namespace {

// In the order of painting.
enum class Standing : std::uint8_t { TooLarge, Fits, Front };
constexpr std::array kStandings{Standing::TooLarge, Standing::Fits, Standing::Front};

Standing standing_of(const StudyPoint& point) {
  return point.pareto ? Standing::Front : point.is_usable() ? Standing::Fits : Standing::TooLarge;
}

QRectF plot_area(QSize whole) { return QRectF({}, whole).adjusted(70, 38, -22, -48); }

void paint_mark(QPainter& painter, QPointF at, Standing standing, const Theme& theme) {
  if (standing == Standing::TooLarge) {
    painter.setPen(QPen(theme.vermilion, 1.2));
    painter.drawLine(at + QPointF(-3, -3), at + QPointF(3, 3));
    painter.drawLine(at + QPointF(-3, 3), at + QPointF(3, -3));
    return;
  }
  const bool is_front = standing == Standing::Front;
  painter.setPen(is_front ? QPen(theme.paper, 1) : QPen(theme.faint, 1));
  painter.setBrush(is_front ? QBrush(theme.accent) : QBrush());
  painter.drawEllipse(at, is_front ? 5.0 : 3.0, is_front ? 5.0 : 3.0);
}

void paint_legend(QPainter& painter, const QRectF& area, const Theme& theme) {
  double right = area.right();
  for (const Standing standing : kStandings) {
    const QString name = std::array{"Does not fit", "Fits", "Pareto front"}.at(static_cast<std::size_t>(standing));
    right -= painter.fontMetrics().horizontalAdvance(name);
    painter.setPen(theme.ink);
    painter.drawText(QPointF(right, 24), name);
    paint_mark(painter, {right - 10, 20}, standing, theme);
    right -= 34;
  }
}

}  // namespace

ParetoPlot::Scale ParetoPlot::Scale::around(const std::vector<double>& values) {
  if (values.empty()) return {};
  const auto [least, most] = std::ranges::minmax(values);
  if (least > 0 && most > 8 * least) return {least / 1.2, most * 1.2, true};
  const double margin = most > least ? (most - least) / 12 : most > 0 ? most / 10 : 1;
  return {std::max(least - margin, 0.0), most + margin, false};
}

double ParetoPlot::Scale::share(double value) const {
  return is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<double> ParetoPlot::Scale::ticks() const {
  constexpr std::size_t kMostTicks = 40;
  const double step = round_step((high - low) / 7);
  const double growth = high > 1000 * low ? 9 : 1.5;
  std::vector<double> all{is_log ? round_step(low) : std::ceil(low / step) * step};
  while (all.back() <= high && all.size() < kMostTicks)
    all.push_back(is_log ? round_step(all.back() * growth) : all.back() + step);
  all.pop_back();
  return all;
}

ParetoPlot::ParetoPlot(const Study& study) : study_(study), per_second_(time_unit(study).per_second) {
  std::vector<double> areas;
  std::vector<double> times;
  for (const StudyPoint* point : built_points(study)) {
    areas.push_back(area_of(*point));
    times.push_back(point->seconds * per_second_);
  }
  area_ = Scale::around(areas);
  time_ = Scale::around(times);
  setMouseTracking(true);
  setMinimumSize(420, 220);
}

void ParetoPlot::mark(int point) {
  marked_ = point;
  update();
}

Picture ParetoPlot::picture() const {
  constexpr QSize kSize(560, 380);
  return {kSize, [=, this](QPainter& painter) { paint(painter, kSize, light_theme()); }};
}

double ParetoPlot::area_of(const StudyPoint& point) const {
  return study_.area(point) * (study_.area_in_luts ? 1 : 100);
}

QPointF ParetoPlot::position(const StudyPoint& point, QSize whole) const {
  const QRectF area = plot_area(whole);
  return {area.left() + (area.width() * area_.share(area_of(point))),
          area.bottom() - (area.height() * time_.share(point.seconds * per_second_))};
}

std::optional<int> ParetoPlot::point_at(QPointF place) const {
  std::optional<int> nearest;
  double least = 10;
  for (int i = 0; i < std::ssize(study_.points); ++i) {
    if (study_.points[i].error) continue;
    // The front lies on top.
    const double distance = QLineF(place, position_of(i)).length() - (study_.points[i].pareto ? 2 : 0);
    if (distance >= least) continue;
    least = distance;
    nearest = i;
  }
  return nearest;
}

void ParetoPlot::paint_axes(QPainter& painter, QSize whole, const Theme& theme) const {
  const QRectF area = plot_area(whole);
  const auto tick = [&](const QLineF& line, const QRectF& box, int alignment, double value) {
    painter.setPen(mix(theme.paper, theme.rule, 0.6));
    painter.drawLine(line);
    painter.setPen(theme.faint);
    painter.drawText(box, alignment, value >= 1e4 ? count_text(value) : QString::number(value));
  };
  for (const double value : area_.ticks()) {
    const double x = std::round(area.left() + (area.width() * area_.share(value)));
    tick({x, area.top(), x, area.bottom()}, {x - 40, area.bottom() + 4, 80, 16}, Qt::AlignCenter, value);
  }
  for (const double value : time_.ticks()) {
    const double y = std::round(area.bottom() - (area.height() * time_.share(value)));
    tick({area.left(), y, area.right(), y}, {0, y - 8, area.left() - 6, 16}, Qt::AlignRight | Qt::AlignVCenter, value);
  }
  painter.drawPolyline(QPolygonF({area.topLeft(), area.bottomLeft(), area.bottomRight()}));
  painter.setPen(theme.ink);
  painter.drawText(QRectF(area.left(), area.bottom() + 24, area.width(), 18), Qt::AlignCenter,
                   study_.area_in_luts ? "LUTs" : "Area (% of the scarcest resource)");
  painter.save();
  painter.translate(8, area.bottom());
  painter.rotate(-90);
  painter.drawText(QRectF(0, 0, area.height(), 18), Qt::AlignCenter, QString("Time (%1)").arg(time_unit(study_).name));
  painter.restore();
}

void ParetoPlot::paint(QPainter& painter, QSize whole, const Theme& theme) const {
  painter.fillRect(QRect({}, whole), theme.paper);
  painter.setFont(text_font());
  paint_axes(painter, whole, theme);
  painter.setRenderHint(QPainter::Antialiasing);
  paint_legend(painter, plot_area(whole), theme);

  QPolygonF stairs;
  for (const StudyPoint* point : pareto_front(study_)) {
    const QPointF at = position(*point, whole);
    if (!stairs.empty()) stairs << QPointF(stairs.back().x(), at.y());
    stairs << at;
  }
  painter.setPen(QPen(theme.accent, 1.5));
  painter.drawPolyline(stairs);
  for (const Standing standing : kStandings) {
    for (const StudyPoint& point : study_.points) {
      if (!point.error && standing_of(point) == standing) paint_mark(painter, position(point, whole), standing, theme);
    }
  }
  if (!marked_ || study_.points[*marked_].error) return;
  const QPointF at = position(study_.points[*marked_], whole);
  painter.setPen(QPen(theme.ink, 1.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(at, 9, 9);
  const QString label = qt(design_label(study_.points[*marked_]));
  const int length = painter.fontMetrics().horizontalAdvance(label);
  painter.drawText(at + QPointF(at.x() - length - 13 > plot_area(whole).left() ? -length - 13 : 13, 4), label);
}

void ParetoPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint(painter, size(), theme_of(*this));
}

void ParetoPlot::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<int> point = point_at(event->position())) Q_EMIT chosen(*point);
}

void ParetoPlot::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<int> found = point_at(event->position());
  setCursor(found ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (!found) return QToolTip::hideText();
  const StudyPoint& point = study_.points[*found];
  QToolTip::showText(event->globalPosition().toPoint(),
                     plain_tip(qt(design_label(point)) + "  " + time_text(point.seconds) + "\n" +
                               qt(settings_label(study_, point, study_.keys))),
                     this);
}

}  // namespace fsim::viewer
