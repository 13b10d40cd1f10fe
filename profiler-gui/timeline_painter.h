// Draws a run's ruler and rows, for the window and for pictures alike.
#pragma once

#include <QPainter>

#include "profiler-gui/theme.h"
#include "profiler-gui/track_rows.h"
#include "profiler-gui/view_state.h"

namespace fsim::viewer {

constexpr int kRulerHeight = 24;
constexpr int kRowHeight = 21;
constexpr int kNamesWidth = 250;
// At the end of a row's name, from this pixel on.
constexpr int kPinLeft = kNamesWidth - 62;

struct Scene {
  const Run* run = nullptr;
  Axis axis;  // in the run's own cycles
  std::vector<Row> rows;
  bool shows_time = false;

  // Only in the window.
  int fixed_rows = 0;
  std::optional<int> hovered_row;
  std::optional<Pick> pick;
  std::optional<Interval> range;

  [[nodiscard]] int height() const { return top_of(static_cast<int>(rows.size())); }
  [[nodiscard]] static int top_of(int row) { return kRulerHeight + (row * kRowHeight); }
};

// A time or a length as the axis counts it.
QString length_text(const Run& run, double cycles, bool as_time);

// Paints `height` pixels from the origin down.
void paint_timeline(QPainter& painter, const Scene& scene, int height, const Theme& theme);

}  // namespace fsim::viewer
