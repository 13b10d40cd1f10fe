#include "profiler-gui/schedule_chart.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>

#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using Operation = trace::Schedule::Operation;

constexpr int kRuler = 20;
constexpr int kRow = 17;
constexpr int kNames = 230;

}  // namespace

ScheduleChart::ScheduleChart(const Run& run) : run_(run) {
  setFrameShape(NoFrame);
  setMinimumWidth(kNames + 120);
}

void ScheduleChart::show_schedule(trace::Schedule schedule, int ii, bool only_critical) {
  schedule_ = std::move(schedule);
  ii_ = ii;
  depth_ = std::max(ii, 1);
  order_.clear();
  for (int i = 0; i < std::ssize(schedule_.operations); ++i) {
    const Operation& operation = schedule_.operations[i];
    depth_ = std::max(depth_, operation.start + std::max(operation.latency, 1));
    if (operation.critical || !only_critical) order_.push_back(i);
  }
  std::ranges::stable_sort(order_, {}, [&](int i) { return schedule_.operations[i].start; });
  row_of_.assign(schedule_.operations.size(), kNone);
  for (int row = 0; row < std::ssize(order_); ++row) row_of_[order_[row]] = row;
  chosen_ = kNone;
  is_fresh_ = true;
  if (isVisible()) fit_scroll_bar();
  viewport()->update();
}

std::vector<Operation> ScheduleChart::operations() const {
  std::vector<Operation> shown;
  shown.reserve(order_.size());
  for (const int operation : order_) shown.push_back(schedule_.operations[operation]);
  return shown;
}

void ScheduleChart::fit_scroll_bar() {
  const int room = std::max((viewport()->height() - kRuler) / kRow, 1);
  verticalScrollBar()->setRange(0, std::max<int>(std::ssize(order_) - room, 0));
  verticalScrollBar()->setPageStep(room);
  if (!std::exchange(is_fresh_, false)) return;
  const auto critical = std::ranges::find_if(order_, [&](int i) { return schedule_.operations[i].critical; });
  verticalScrollBar()->setValue(critical == order_.end() ? 0 : critical - order_.begin() - 1);
}

void ScheduleChart::resizeEvent(QResizeEvent* /*event*/) { fit_scroll_bar(); }

Axis ScheduleChart::axis() const {
  constexpr std::int64_t kWidestCycle = 56;
  return {{0, static_cast<double>(depth_)},
          kNames,
          static_cast<int>(std::clamp<std::int64_t>(viewport()->width() - kNames - 24, 1, kWidestCycle * depth_))};
}

QRect ScheduleChart::row_box(int row) const {
  return {0, kRuler + ((row - verticalScrollBar()->value()) * kRow), viewport()->width(), kRow};
}

// An operation that is done within its cycle takes half of it.
QRect ScheduleChart::bar_of(int operation) const {
  const Operation& shown = schedule_.operations[operation];
  const int left = axis().edge(shown.start);
  const int right = axis().edge(shown.start + std::max<double>(shown.latency, 0.5));
  return {left + 1, row_box(row_of_[operation]).top() + 3, std::max(right - left - 1, 2), kRow - 6};
}

void ScheduleChart::paint_operation(QPainter& painter, int row, const Theme& theme) const {
  const Operation& operation = schedule_.operations[order_[row]];
  const QRect box = row_box(row);
  if (order_[row] == chosen_) painter.fillRect(box, with_alpha(theme.accent, 40));
  const auto write = [&](int left, int width, const QString& text, const QColor& colour, Qt::TextElideMode elide) {
    painter.setPen(colour);
    painter.drawText(left, box.top() + 13, painter.fontMetrics().elidedText(text, elide, width));
  };
  painter.setFont(text_font(12, operation.critical));
  write(8, 92, qt(operation.name), theme.ink, Qt::ElideRight);
  painter.setFont(text_font(11));
  if (operation.lane != kNone) write(102, 46, "lane " + QString::number(operation.lane), theme.faint, Qt::ElideLeft);
  write(150, kNames - 154, place_text(run_.file_of(operation.place), operation.place.line), theme.faint, Qt::ElideLeft);
  painter.fillRect(bar_of(order_[row]), operation.critical ? theme.vermilion : theme.blue);
}

void ScheduleChart::paint_dependence(QPainter& painter, const trace::Schedule::Dependence& dependence,
                                     const Theme& theme) const {
  const QRectF from = bar_of(dependence.from);
  const QRectF to = bar_of(dependence.to);
  if (std::max(from.top(), to.top()) < kRuler || std::min(from.top(), to.top()) > viewport()->height()) return;
  const QPointF start(from.right(), from.center().y());
  const QPointF end(to.left(), to.center().y());
  const bool is_carried = dependence.distance > 0;
  // One that leads to a later trip swings under the bars, back to where that trip begins.
  const QPointF swing(is_carried ? 28 : 12, is_carried ? 14 : 0);
  QPainterPath path(start);
  path.cubicTo(start + swing, end + QPointF(-swing.x(), swing.y()), end);
  const QColor colour = dependence.critical ? theme.vermilion : theme.faint;
  painter.strokePath(path, QPen(colour, dependence.critical ? 1.5 : 1, is_carried ? Qt::DashLine : Qt::SolidLine));
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF({end + QPointF(1, 0), end + QPointF(-5, -3), end + QPointF(-5, 3)}));
  painter.setPen(colour);
  if (is_carried && dependence.critical)
    painter.drawText(path.pointAtPercent(0.5) + QPointF(4, 12), counted(dependence.distance, "trip") + " later");
}

void ScheduleChart::paint_ruler(QPainter& painter, const Theme& theme) const {
  painter.fillRect(0, 0, viewport()->width(), kRuler, theme.panel);
  painter.fillRect(0, kRuler - 1, viewport()->width(), 1, theme.rule);
  painter.setPen(theme.faint);
  painter.drawText(8, 14, ii_ > 0 ? "Cycle; a trip starts at each stripe" : "Cycle");
  painter.setPen(theme.ink);
  for (const Tick& tick : ticks_of(axis(), 0)) {
    painter.fillRect(axis().edge(tick.value), 5, 1, kRuler - 5, theme.rule);
    painter.drawText(axis().edge(tick.value) + 4, 14, tick.label);
  }
}

void ScheduleChart::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = theme_of(*this);
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme.paper);
  if (order_.empty()) return;
  const Axis cycles = axis();
  for (double start = 0; ii_ / cycles.cycles_per_pixel() >= 3 && start < depth_; start += 2.0 * ii_) {
    const int left = cycles.edge(start);
    painter.fillRect(left, 0, cycles.edge(start + ii_) - left, viewport()->height(), theme.panel);
  }
  for (int row = verticalScrollBar()->value(); row < std::ssize(order_) && row_box(row).top() < height(); ++row)
    paint_operation(painter, row, theme);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const trace::Schedule::Dependence& dependence : schedule_.dependences) {
    if (row_of_[dependence.from] == kNone || row_of_[dependence.to] == kNone) continue;
    if (dependence.critical || dependence.from == chosen_ || dependence.to == chosen_)
      paint_dependence(painter, dependence, theme);
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  paint_ruler(painter, theme);
}

void ScheduleChart::mousePressEvent(QMouseEvent* event) {
  const int row = verticalScrollBar()->value() + ((event->pos().y() - kRuler) / kRow);
  chosen_ = event->pos().y() >= kRuler && row < std::ssize(order_) ? order_[row] : kNone;
  viewport()->update();
  if (chosen_ != kNone) Q_EMIT chosen(schedule_.operations[chosen_].place);
}

}  // namespace fsim::viewer
