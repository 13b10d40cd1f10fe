// How each kind of event looks, in the tracks and in the legend.
#pragma once

#include <QPainter>

#include "profiler-gui/theme.h"
#include "report/trace/trace.h"

namespace fsim::viewer {

// In the order in which their shares are stacked: work, then stalls. Idle is not drawn.
constexpr std::array<trace::Kind, trace::kKinds.size() - 1> kDrawnKinds{
    trace::Kind::Compute, trace::Kind::Fetch, trace::Kind::Write, trace::Kind::Drain,  trace::Kind::Conflict,
    trace::Kind::Bank,    trace::Kind::Port,  trace::Kind::Dram,  trace::Kind::Buffer, trace::Kind::Host};

QColor colour_of(trace::Kind kind, const Theme& theme);
// The cycles in which a track is at work: neither idle nor waiting for something else.
Cycles busy_cycles(const trace::Shares& shares, trace::Track::Type type);

// The marks of a box that is already filled. A source is marked above it, and merged events below.
void mark_victim(QPainter& painter, const QRect& box, const QColor& fill, const Theme& theme);
void mark_source(QPainter& painter, const QRect& box, const Theme& theme);
void mark_merged(QPainter& painter, const QRect& box, const Theme& theme);
void mark_repeat(QPainter& painter, const QRect& box, const Theme& theme);

}  // namespace fsim::viewer
