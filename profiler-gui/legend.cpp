#include "profiler-gui/legend.h"

#include "profiler-gui/kind_style.h"

namespace fsim::viewer {
namespace {

constexpr int kMargin = 8;
constexpr int kTextPixels = 11;
constexpr int kLineHeight = 19;
constexpr QSize kSwatch(18, 11);

}  // namespace

void Legend::add_tracks(const Run& run, const std::vector<trace::TrackId>& tracks, trace::Range range) {
  for (const trace::TrackId track : tracks) {
    if (run.track(track).type == trace::Track::Type::Group) continue;
    for (const trace::Span& span : run.ask(&trace::Reader::spans, track, range, static_cast<double>(range.length()))) {
      seen_ += span.totals.shares;
      has_sources_ |= span.causes_stall;
      has_repeats_ |= span.repeats;
    }
  }
}

std::vector<Legend::Entry> Legend::entries(int width) const {
  std::vector<Entry> all;
  for (const trace::Kind kind : kDrawnKinds) {
    if (seen_[kind] > 0) all.push_back({name_of(kind).title, kind, is_stall(kind) ? Mark::Victim : Mark::None});
  }
  if (has_sources_) all.push_back({"Makes others wait", trace::Kind::Buffer, Mark::Source});
  all.push_back({"Merged events", trace::Kind::Buffer, Mark::Merged});
  if (has_repeats_) all.push_back({"Fast-forwarded", trace::Kind::Compute, Mark::Repeat});

  const QFontMetrics metrics(text_font(kTextPixels));
  QPoint at(kMargin, kMargin);
  for (Entry& entry : all) {
    const int length = kSwatch.width() + 5 + metrics.horizontalAdvance(entry.text);
    if (at.x() > kMargin && at.x() + length > width - kMargin) at = {kMargin, at.y() + kLineHeight};
    entry.at = at;
    at.rx() += length + 12;
  }
  return all;
}

int Legend::height_for(int width) const { return entries(width).back().at.y() + kSwatch.height() + kMargin; }

void Legend::paint(QPainter& painter, const QRect& area, const Theme& theme) const {
  painter.fillRect(area, theme.paper);
  painter.fillRect(area.left(), area.top(), area.width(), 1, theme.rule);
  painter.setFont(text_font(kTextPixels));
  for (const Entry& entry : entries(area.width())) {
    const QRect box(area.topLeft() + entry.at, kSwatch);
    const QColor fill = colour_of(entry.kind, theme);
    painter.fillRect(box, fill);
    if (entry.mark == Mark::Victim) mark_victim(painter, box, fill, theme);
    if (entry.mark == Mark::Source) mark_source(painter, box, theme);
    if (entry.mark == Mark::Merged) mark_merged(painter, box, theme);
    if (entry.mark == Mark::Repeat) mark_repeat(painter, box, theme);
    painter.setPen(theme.ink);
    painter.drawText(box.right() + 6, box.bottom(), entry.text);
  }
}

LegendBar::LegendBar(const Legend& legend) : legend_(legend) {
  QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
}

void LegendBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  legend_.paint(painter, rect(), theme_of(*this));
}

}  // namespace fsim::viewer
