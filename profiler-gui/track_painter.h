// Draws the events of one track along an axis.
#pragma once

#include <QPainter>

#include "profiler-gui/run.h"
#include "profiler-gui/theme.h"

namespace fsim::viewer {

// Fills the box from its foot with each kind's share of the time. A share that is not 0 gets a pixel at least.
void paint_shares(QPainter& painter, const QRect& box, const trace::Shares& shares, const Theme& theme);

// The axis is in the run's own cycles. A track too low for text gets no marks either. Returns the share of the axis
// in which the track is busy.
double paint_track(QPainter& painter, const Run& run, trace::TrackId track, const Axis& axis, int top, int height,
                   const Theme& theme);

}  // namespace fsim::viewer
