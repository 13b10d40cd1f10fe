#include "profiler-gui/kind_style.h"

namespace fsim::viewer {

using trace::Kind;

QColor colour_of(Kind kind, const Theme& theme) {
  switch (kind) {
    case Kind::Idle: return theme.panel;
    case Kind::Host: return mix(theme.paper, theme.yellow, 0.25);
    case Kind::Fetch: return theme.sky;
    case Kind::Compute: return theme.blue;
    case Kind::Write: return theme.green;
    case Kind::Conflict: return theme.vermilion;
    case Kind::Buffer: return mix(theme.paper, theme.grey, 0.6);
    case Kind::Bank: return theme.orange;
    case Kind::Port: return theme.yellow;
    case Kind::Dram: return theme.purple;
    case Kind::Drain: return mix(theme.grey, theme.blue, 0.35);
  }
  return {};
}

Cycles busy_cycles(const trace::Shares& shares, trace::Track::Type type) {
  // Only tasks wait. A channel that opens a row, or a bank that arbitrates, is at work.
  if (type > trace::Track::Type::Task) return shares.sum() - shares[Kind::Idle];
  return shares[Kind::Fetch] + shares[Kind::Compute] + shares[Kind::Write] + shares[Kind::Conflict];
}

void mark_victim(QPainter& painter, const QRect& box, const QColor& fill, const Theme& theme) {
  constexpr int kPitch = 6;
  const int rise = box.height() - 1;
  QList<QLine> lines;
  for (int foot = box.left() - rise; foot < box.right(); foot += kPitch) {
    const int first = std::max(foot, box.left());
    const int last = std::min(foot + rise, box.right());
    if (first < last) lines.emplace_back(first, box.bottom() - (first - foot), last, box.bottom() - (last - foot));
  }
  painter.setPen(mix(fill, theme.paper, 0.6));
  painter.drawLines(lines);
}

void mark_source(QPainter& painter, const QRect& box, const Theme& theme) {
  painter.fillRect(box.left(), box.top() - 2, box.width(), 2, theme.ink);
}

void mark_merged(QPainter& painter, const QRect& box, const Theme& theme) {
  constexpr int kPitch = 4;
  for (int x = box.left(); x <= box.right(); x += kPitch)
    painter.fillRect(x, box.bottom() + 2, std::min(2, box.right() + 1 - x), 1, theme.faint);
}

void mark_repeat(QPainter& painter, const QRect& box, const Theme& theme) {
  painter.fillRect(box, with_alpha(theme.paper, 135));
  if (box.width() < 3 || box.height() < 10) return;
  painter.setPen(QPen(theme.faint, 1, Qt::DashLine));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(box.adjusted(0, 0, -1, -1));
}

}  // namespace fsim::viewer
