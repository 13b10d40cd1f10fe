#include "profiler-gui/track_painter.h"

#include <QRegularExpression>
#include <algorithm>

#include "profiler-gui/kind_style.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using trace::Kind;
using trace::Span;

// An event this wide keeps a pixel when a narrower neighbour takes one of them.
constexpr double kAlonePixels = 2;
constexpr double kBlockPixels = 4;
constexpr int kTextHeight = 13;
constexpr int kTextWidth = 34;

class TrackPainter {
 public:
  TrackPainter(QPainter& painter, const Run& run, const Axis& axis, const QRect& lane, bool is_task, const Theme& theme)
      : painter_(painter), run_(run), axis_(axis), lane_(lane), is_task_(is_task), theme_(theme), free_(axis.left) {}

  void add(const Span& span) {
    const bool is_alone = span.events == 1 && pixels(span.time) >= kAlonePixels;
    if (block_ && (is_alone || pixels({block_->time.end, span.time.start}) >= kAlonePixels)) end_block();
    if (is_alone) return paint_event(span);
    if (block_) {
      block_->totals.shares[Kind::Idle] += span.time.start - block_->time.end;
      block_->totals.shares += span.totals.shares;
      block_->time.end = span.time.end;
      block_->events += span.events;
      block_->causes_stall |= span.causes_stall;
      block_->repeats |= span.repeats;
    } else {
      block_ = span;
    }
    if (pixels(block_->time) >= kBlockPixels) end_block();
  }

  void finish() {
    if (block_) end_block();
    end_merged();
  }

 private:
  [[nodiscard]] double pixels(trace::Range time) const { return time.length() / axis_.cycles_per_pixel(); }
  [[nodiscard]] bool has_room() const { return lane_.height() >= kTextHeight; }

  // At least a pixel wide, and never over what was drawn before.
  QRect take_box(trace::Range time) {
    const int left = std::min(std::max(axis_.edge(time.start), free_), axis_.right() - 1);
    free_ = std::max(axis_.edge(time.end), left + 1);
    return {left, lane_.top(), free_ - left, lane_.height()};
  }

  void end_block() {
    const Span block = *std::exchange(block_, std::nullopt);
    if (block.events == 1) return paint_event(block);
    const QRect box = take_box(block.time);
    paint_shares(painter_, box, block.totals.shares, theme_);
    if (!has_room()) return;
    if (block.causes_stall) mark_source(painter_, box, theme_);
    if (merged_.isValid() && merged_.right() + 1 < box.left()) end_merged();
    merged_ |= box;
  }

  void end_merged() {
    if (merged_.isValid()) mark_merged(painter_, std::exchange(merged_, {}), theme_);
  }

  void paint_event(const Span& span) {
    if (span.kind == Kind::Idle && !span.repeats) return;
    QRect box = take_box(span.time);
    // A gap parts it from the next.
    if (box.width() > 5 && span.time.end < axis_.range.until) box.adjust(0, 0, -1, 0);
    if (span.repeats) {
      paint_shares(painter_, box, span.totals.shares, theme_);
      mark_repeat(painter_, box, theme_);
      return;
    }
    const QColor fill = colour_of(span.kind, theme_);
    painter_.fillRect(box, fill);
    if (!has_room()) return;
    const bool is_victim = is_task_ && is_stall(span.kind);
    if (is_victim && box.width() > 3) mark_victim(painter_, box, fill, theme_);
    if (span.causes_stall) mark_source(painter_, box, theme_);
    if (span.label != kNone && box.width() >= kTextWidth) paint_label(span.label, box, fill, is_victim);
  }

  void paint_label(int label, const QRect& box, const QColor& fill, bool is_hatched) {
    constexpr int kFewestLetters = 4;
    const QFontMetrics metrics = painter_.fontMetrics();
    QString whole = qt(run_.contents().labels.at(label).text);
    // Where room is short, the colour says what the first words would.
    static const QRegularExpression verb("^(conflict at|waits for|waits to|fetch|compute|read|write) ");
    if (metrics.horizontalAdvance(whole) > box.width() - 6) whole.remove(verb);
    const QString text = metrics.elidedText(whole, Qt::ElideRight, box.width() - 6);
    if (text.isEmpty() || (text != whole && text.size() <= kFewestLetters)) return;
    const int length = metrics.horizontalAdvance(text);
    const int left = box.left() + ((box.width() - length) / 2);
    if (is_hatched) painter_.fillRect(left - 2, box.top() + 2, length + 4, box.height() - 4, fill);
    painter_.setPen(ink_on(fill));
    painter_.drawText(left, box.center().y() + 5, text);
  }

  QPainter& painter_;
  const Run& run_;
  const Axis& axis_;
  QRect lane_;
  bool is_task_;
  const Theme& theme_;
  int free_;                   // the first pixel that nothing has taken
  std::optional<Span> block_;  // narrow events that are not drawn yet
  QRect merged_;               // adjacent blocks that are not marked yet
};

}  // namespace

void paint_shares(QPainter& painter, const QRect& box, const trace::Shares& shares, const Theme& theme) {
  const double all = std::max<double>(shares.sum(), 1);
  int kinds_left = std::ranges::count_if(kDrawnKinds, [&](Kind kind) { return shares[kind] > 0; });
  double sum = 0;
  int level = 0;
  for (const Kind kind : kDrawnKinds) {
    if (shares[kind] <= 0) continue;
    sum += shares[kind];
    const int next = std::min(std::max(qRound(sum / all * box.height()), level + 1),
                              std::max(box.height() - --kinds_left, std::min(level + 1, box.height())));
    if (next > level)
      painter.fillRect(box.left(), box.bottom() + 1 - next, box.width(), next - level, colour_of(kind, theme));
    level = next;
  }
}

double paint_track(QPainter& painter, const Run& run, trace::TrackId track, const Axis& axis, int top, int height,
                   const Theme& theme) {
  const Interval seen{axis.range.from, std::min<double>(axis.range.until, run.contents().cycles)};
  if (seen.length() <= 0) return 0;
  const trace::Track::Type type = run.track(track).type;
  TrackPainter lane(painter, run, axis, {axis.left, top, axis.width, height}, type == trace::Track::Type::Task, theme);
  double busy = 0;
  for (const Span& span :
       run.ask(&trace::Reader::spans, track, covering(seen), kAlonePixels * axis.cycles_per_pixel())) {
    const double inside = std::min<double>(span.time.end, seen.until) - std::max<double>(span.time.start, seen.from);
    if (inside <= 0) continue;
    lane.add(span);
    busy += inside * busy_cycles(span.totals.shares, type) / span.time.length();
  }
  lane.finish();
  return busy / seen.length();
}

}  // namespace fsim::viewer
