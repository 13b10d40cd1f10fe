#include "profiler-gui/heat_map.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

constexpr int kCellPixels = 3;
constexpr int kTallestRow = 48;
constexpr int kLowestLabel = 14;
constexpr int kSettleMilliseconds = 80;

QColor shade(const Theme& theme, bool conflicts, double share) {
  return mix(theme.stripe, conflicts ? theme.vermilion : theme.blue, 0.2 + (0.8 * share));
}

}  // namespace

HeatMap::HeatMap(const Run& run, const ViewState& state) : run_(run), state_(state) {
  setMinimumSize(240, 90);
  setAttribute(Qt::WA_OpaquePaintEvent);
  settled_.setSingleShot(true);
  settled_.setInterval(kSettleMilliseconds);
  connect(&settled_, &QTimer::timeout, this, &HeatMap::measure);
  connect(&state, &ViewState::view_changed, this, [this] {
    settled_.start();
    update();
  });
}

void HeatMap::show_array(const trace::Array& array) {
  array_ = &array;
  heat_.clear();
  measure();
}

QRect HeatMap::area() const {
  const QRect room = rect().adjusted(58, 26, -62, -22);
  return {room.topLeft(), QSize(room.width(), std::min<int>(room.height(), kTallestRow * heat_.size()))};
}

Axis HeatMap::axis() const { return {run_.own(state_.view()), area().left(), area().width()}; }

void HeatMap::measure() {
  if (array_ == nullptr || !isVisible()) return;
  measured_ = covering(axis().range);
  const int columns = std::clamp<Cycles>(measured_.length(), 1, area().width() / kCellPixels);
  heat_ = run_.ask(&trace::Reader::heat, *array_, measured_, columns);
  update();
}

// A pixel for each cell. Where banks must share a row, it shows the hottest.
QImage HeatMap::cells(const Theme& theme) const {
  trace::Heat most;
  for (const auto& bank : heat_) {
    for (const trace::Heat& cell : bank)
      most = {std::max(most.accesses, cell.accesses), std::max(most.conflicts, cell.conflicts)};
  }
  const int banks = std::ssize(heat_);
  QImage image(std::ssize(heat_.front()), std::min(banks, area().height()), QImage::Format_RGB32);
  image.fill(theme.stripe);
  for (int row = 0; row < image.height(); ++row) {
    for (int column = 0; column < image.width(); ++column) {
      trace::Heat hottest;
      for (int bank = row * banks / image.height(); bank < (row + 1) * banks / image.height(); ++bank) {
        const trace::Heat& cell = heat_[bank][column];
        hottest = {std::max(hottest.accesses, cell.accesses), std::max(hottest.conflicts, cell.conflicts)};
      }
      if (hottest.conflicts > 0) {
        image.setPixel(column, row, shade(theme, true, hottest.conflicts / most.conflicts).rgb());
      } else if (hottest.accesses > 0) {
        image.setPixel(column, row, shade(theme, false, hottest.accesses / most.accesses).rgb());
      }
    }
  }
  return image;
}

void HeatMap::paint_banks(QPainter& painter, const Theme& theme) const {
  const QRect box = area();
  const double pitch = static_cast<double>(box.height()) / std::ssize(heat_);
  const int every = std::max(1, static_cast<int>(round_step(kLowestLabel / pitch)));
  for (int bank = 0; bank < std::ssize(heat_); ++bank) {
    const int top = box.top() + qRound(bank * pitch);
    if (pitch >= 6 && bank > 0) painter.fillRect(box.left(), top, box.width(), 1, theme.paper);
    if (bank % every != 0) continue;
    const int base = top + qRound(pitch / 2) + 4;
    painter.setPen(theme.ink);
    painter.drawText(8, base, "bank " + QString::number(bank));
    trace::Heat all;
    for (const trace::Heat& cell : heat_[bank]) all = {all.accesses + cell.accesses, all.conflicts + cell.conflicts};
    painter.setPen(all.conflicts > 0 ? theme.ink : theme.faint);
    if (every == 1 && all.accesses > 0)
      painter.drawText(box.right() + 8, base, percent_text(all.conflicts / all.accesses));
  }
  painter.setPen(theme.faint);
  if (every == 1) painter.drawText(box.right() + 8, 18, "waited");
  for (const Tick& tick : ticks_of(axis(), state_.shows_time() ? run_.cycle_seconds() : 0)) {
    const int x = axis().edge(tick.value);
    painter.fillRect(x, box.bottom() + 1, 1, 4, theme.faint);
    painter.drawText(QRect(x - 58, box.bottom() + 4, 116, 16), Qt::AlignCenter, tick.label);
  }
}

void HeatMap::paint_key(QPainter& painter, const Theme& theme) const {
  int x = area().left();
  painter.setPen(theme.faint);
  for (const bool conflicts : {false, true}) {
    for (int step = 0; step < 4; ++step, x += 7) painter.fillRect(x, 9, 7, 10, shade(theme, conflicts, step / 3.0));
    const QString text = conflicts ? "conflicts" : "accesses";
    painter.drawText(x + 5, 18, text);
    x += painter.fontMetrics().horizontalAdvance(text) + 18;
  }
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = theme_of(*this);
  QPainter painter(this);
  painter.fillRect(rect(), theme.paper);
  if (heat_.empty()) return;
  painter.setFont(text_font(11));
  const QRect box = area();
  painter.fillRect(box, theme.stripe);
  const QImage image = cells(theme);
  const Axis then{interval_of(measured_), 0, image.width()};
  const Axis now = axis();
  const Interval both{std::max(then.range.from, now.range.from), std::min(then.range.until, now.range.until)};
  if (both.length() > 0) {
    painter.drawImage(QRectF(now.x(both.from), box.top(), both.length() / now.cycles_per_pixel(), box.height()), image,
                      QRectF(then.x(both.from), 0, both.length() / then.cycles_per_pixel(), image.height()));
  }
  paint_banks(painter, theme);
  paint_key(painter, theme);
}

QString HeatMap::tip_at(QPoint place) const {
  if (!area().contains(place)) return {};
  const int bank = (place.y() - area().top()) * std::ssize(heat_) / area().height();
  const Axis then{interval_of(measured_), 0, static_cast<int>(heat_[bank].size())};
  const double column = std::floor(then.x(axis().cycle(place.x())));
  if (column < 0 || column >= then.width) return {};
  const trace::Heat& cell = heat_[bank][static_cast<int>(column)];
  return QString("Bank %1, %2 from cycle %3\n%4, of which %5 waited")
      .arg(QString::number(bank), counted(then.cycles_per_pixel(), "cycle"), count_text(then.cycle(column)),
           counted(cell.accesses, "access"), count_text(cell.conflicts));
}

bool HeatMap::event(QEvent* event) {
  if (event->type() == QEvent::Show) measure();
  if (event->type() == QEvent::Resize) settled_.start();
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), tip_at(help->pos()), this);
  return true;
}

}  // namespace fsim::viewer
