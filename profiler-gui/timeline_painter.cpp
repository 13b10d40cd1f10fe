#include "profiler-gui/timeline_painter.h"

#include <algorithm>

#include "profiler-gui/track_painter.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using Type = trace::Track::Type;

constexpr int kIndent = 12;
constexpr int kLaneTop = 2;
constexpr int kLaneHeight = kRowHeight - 5;

class TimelinePainter {
 public:
  TimelinePainter(QPainter& painter, const Scene& scene, int height, const Theme& theme)
      : painter_(painter), scene_(scene), run_(*scene.run), axis_(scene.axis), height_(height), theme_(theme) {}

  void paint() {
    painter_.fillRect(0, 0, axis_.right(), height_, theme_.paper);
    for (int row = 0; row < std::ssize(scene_.rows); ++row) paint_ground(row);
    paint_ruler();
    for (int row = 0; row < std::ssize(scene_.rows); ++row) paint_row(row);
    if (scene_.fixed_rows > 0)
      painter_.fillRect(0, Scene::top_of(scene_.fixed_rows) - 1, axis_.right(), 2, theme_.faint);
    painter_.fillRect(axis_.left - 1, 0, 1, height_, theme_.rule);
    if (scene_.range) paint_range(*scene_.range);
    if (scene_.pick) paint_pick(*scene_.pick);
  }

 private:
  [[nodiscard]] bool is_group(const Row& row) const { return run_.track(row.track).type == Type::Group; }

  [[nodiscard]] bool is_port(trace::TrackId track) const { return run_.track(track).type >= Type::Port; }

  // Returns where it ends.
  int write(int left, int right, int top, const QString& text, const QColor& colour,
            Qt::TextElideMode elide = Qt::ElideRight) {
    const QString fitted = painter_.fontMetrics().elidedText(text, elide, right - left);
    painter_.setPen(colour);
    if (fitted.size() > 1 || fitted == text) painter_.drawText(left, top + 15, fitted);
    return left + painter_.fontMetrics().horizontalAdvance(fitted);
  }

  void paint_ground(int index) {
    const Row& row = scene_.rows[index];
    const int top = Scene::top_of(index);
    if (is_group(row) && row.depth == 0) {
      painter_.fillRect(0, top, axis_.right(), kRowHeight, theme_.panel);
      painter_.fillRect(0, top - 1, axis_.right(), 1, theme_.rule);
    }
    const bool is_picked = scene_.pick && scene_.pick->track == row.track;
    if (is_picked || index == scene_.hovered_row)
      painter_.fillRect(0, top, axis_.right(), kRowHeight, mix(theme_.paper, theme_.accent, is_picked ? 0.16 : 0.08));
  }

  void paint_ruler() {
    painter_.fillRect(0, 0, axis_.right(), kRulerHeight, theme_.panel);
    painter_.fillRect(0, kRulerHeight - 1, axis_.right(), 1, theme_.rule);
    painter_.setFont(small_);
    for (const Tick& tick : ticks_of(axis_, scene_.shows_time ? run_.cycle_seconds() : 0)) {
      const int x = axis_.edge(tick.value);
      painter_.fillRect(x, kRulerHeight, 1, height_ - kRulerHeight, mix(theme_.paper, theme_.rule, 0.55));
      painter_.fillRect(x, 6, 1, kRulerHeight - 6, mix(theme_.rule, theme_.faint, 0.5));
      if (x + 4 + painter_.fontMetrics().horizontalAdvance(tick.label) < axis_.right())
        write(x + 4, axis_.right(), 1, tick.label, theme_.ink);
    }
    write(axis_.left - 32, axis_.left, 1, "busy", theme_.faint);
    painter_.setFont(bold_);
    const QString name = run_.tag().isEmpty() ? qt(run_.contents().title) : run_.tag() + ": " + run_.file_name();
    const int end = write(8, axis_.left - 90, 1, name, theme_.ink, Qt::ElideMiddle);
    painter_.setFont(small_);
    write(end + 6, axis_.left - 36, 1, scene_.shows_time ? "by time" : "by cycle", theme_.faint);
    const int finish = axis_.edge(run_.contents().cycles);
    painter_.fillRect(finish, kRulerHeight, axis_.right() - finish, height_ - kRulerHeight, theme_.panel);
  }

  void paint_row(int index) {
    const Row& row = scene_.rows[index];
    const int top = Scene::top_of(index);
    const int left = 18 + (row.depth * kIndent);
    const bool shows_pin = !is_group(row) && (scene_.hovered_row == index || row.is_pinned);
    const int right = axis_.left - (is_group(row) ? 4 : shows_pin ? kNamesWidth - kPinLeft : 38);
    painter_.setFont(is_group(row) && row.depth == 0 ? bold_ : plain_);
    const int end = write(left, right, top, row.name, theme_.ink, Qt::ElideMiddle);
    painter_.setFont(small_);
    write(end + 6, right, top, qt(run_.track(row.track).note), theme_.faint);
    if (shows_pin) paint_pin(top, row.is_pinned);
    if (!is_group(row)) {
      paint_busy(row.track, top, paint_track(painter_, run_, row.track, axis_, top + kLaneTop, kLaneHeight, theme_));
      return;
    }
    paint_arrow({left - 8.0, top + 10.5}, row.is_folded);
    const int pitch = std::min<int>(8, (kLaneHeight + 2) / std::max<int>(row.preview.size(), 1));
    int lane = top + 1 + ((kRowHeight - 1 - (pitch * static_cast<int>(row.preview.size()))) / 2);
    double busiest = 0;
    for (const trace::TrackId track : row.preview) {
      busiest = std::max(busiest, paint_track(painter_, run_, track, axis_, lane, pitch - 1, theme_));
      lane += pitch;
    }
    // Folding must not hide a saturated port.
    if (!row.preview.empty() && is_port(row.preview.front())) paint_busy(row.preview.front(), top, busiest);
  }

  void paint_busy(trace::TrackId track, int top, double busy) {
    const bool is_saturated = is_port(track) && busy >= kSaturated;
    const QRect box(axis_.left - 37, top + kLaneTop, 34, kLaneHeight);
    if (is_saturated) painter_.fillRect(box, theme_.vermilion);
    const QString text = percent_text(busy);
    write(box.right() - 1 - painter_.fontMetrics().horizontalAdvance(text), axis_.right(), top, text,
          is_saturated ? Qt::white : theme_.faint);
  }

  void paint_arrow(QPointF at, bool is_folded) {
    const QPolygonF shape = is_folded ? QPolygonF({{-2, -4}, {3, 0}, {-2, 4}}) : QPolygonF({{-4, -2}, {4, -2}, {0, 3}});
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(theme_.faint);
    painter_.drawPolygon(shape.translated(at));
    painter_.setRenderHint(QPainter::Antialiasing, false);
  }

  void paint_pin(int top, bool is_pinned) {
    const QPointF head(kPinLeft + 13, top + 8);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(is_pinned ? theme_.accent : theme_.faint, 1.3));
    painter_.setBrush(is_pinned ? QBrush(theme_.accent) : QBrush());
    painter_.drawEllipse(head, 3.2, 3.2);
    painter_.drawLine(head + QPointF(-2.4, 2.4), head + QPointF(-7, 7));
    painter_.setRenderHint(QPainter::Antialiasing, false);
  }

  void paint_range(Interval range) {
    if (range.until < axis_.range.from || range.from > axis_.range.until) return;
    const int left = axis_.edge(range.from);
    const int right = axis_.edge(range.until);
    painter_.fillRect(left, 0, right - left, height_, with_alpha(theme_.accent, 45));
    for (const int x : {left, right}) painter_.fillRect(x, 0, 1, height_, theme_.accent);
    const QString text = length_text(run_, range.length(), scene_.shows_time);
    painter_.setFont(bold_);
    const int length = painter_.fontMetrics().horizontalAdvance(text) + 12;
    const int start = std::max(std::min((left + right - length) / 2, axis_.right() - length), axis_.left);
    painter_.fillRect(start, 2, length, kRulerHeight - 5, theme_.accent);
    write(start + 6, start + length, 1, text, ink_on(theme_.accent));
  }

  // The event is framed, and an arrow leads from a stall to the track that it waits for.
  void paint_pick(const Pick& pick) {
    const trace::Range time = pick.event.time;
    if (time.end < axis_.range.from || time.start > axis_.range.until) return;
    const int left = axis_.edge(time.start);
    const int width = std::max(axis_.edge(time.end) - left, 2);
    const auto frame = [&](trace::TrackId track, Qt::PenStyle style) {
      std::optional<int> middle;
      painter_.setPen(QPen(theme_.ink, 2, style, Qt::FlatCap, Qt::MiterJoin));
      painter_.setBrush(Qt::NoBrush);
      for (int row = 0; row < std::ssize(scene_.rows); ++row) {
        const Row& shown = scene_.rows[row];
        if (shown.track != track && std::ranges::count(shown.preview, track) == 0) continue;
        painter_.drawRect(left, Scene::top_of(row) + 1, width, kRowHeight - 3);
        middle = Scene::top_of(row) + (kRowHeight / 2);
      }
      return middle;
    };
    const std::optional<int> victim = frame(pick.track, Qt::SolidLine);
    const std::optional<int> source = frame(pick.event.blame, Qt::DotLine);
    if (!victim || !source || victim == source) return;
    const int way = *source > *victim ? 1 : -1;
    const QPoint tip(left + (width / 2), *source - (way * 3));
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(theme_.ink, 2));
    painter_.drawLine(tip, QPoint(tip.x(), *victim + (way * kLaneHeight / 2)));
    painter_.drawPolyline(QPolygon({tip + QPoint(-4, -5 * way), tip, tip + QPoint(4, -5 * way)}));
    painter_.setRenderHint(QPainter::Antialiasing, false);
  }

  QPainter& painter_;
  const Scene& scene_;
  const Run& run_;
  const Axis& axis_;
  int height_;
  const Theme& theme_;
  QFont plain_ = text_font();
  QFont bold_ = text_font(12, true);
  QFont small_ = text_font(11);
};

}  // namespace

QString length_text(const Run& run, double cycles, bool as_time) {
  return as_time ? time_text(cycles * run.cycle_seconds()) : counted(cycles, "cycle");
}

void paint_timeline(QPainter& painter, const Scene& scene, int height, const Theme& theme) {
  TimelinePainter(painter, scene, height, theme).paint();
}

}  // namespace fsim::viewer
