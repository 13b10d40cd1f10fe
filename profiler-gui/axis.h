// The arithmetic between cycles and pixels, and where an axis has its ticks.
#pragma once

#include <QString>
#include <vector>

namespace fsim::viewer {

// In cycles. A view may begin within one.
struct Interval {
  double from = 0;
  double until = 0;

  [[nodiscard]] double length() const { return until - from; }
  [[nodiscard]] double middle() const { return (from + until) / 2; }
  [[nodiscard]] Interval moved(double cycles) const { return {from + cycles, until + cycles}; }
  // `fixed` stays where it is on the screen. A factor above 1 zooms in.
  [[nodiscard]] Interval zoomed(double factor, double fixed) const;
  // With `share` of its length added at each end.
  [[nodiscard]] Interval padded(double share) const { return {from - (length() * share), until + (length() * share)}; }
  // Moved, and shortened only if it must be, to lie between 0 and `end`.
  [[nodiscard]] Interval within(double end) const;

  bool operator==(const Interval&) const = default;
};

// The closest zoom.
constexpr double kShortestView = 4;
// The room at each end of something that is fitted to the view, as a share of its length.
constexpr double kFitMargin = 0.05;

struct Axis {
  Interval range;
  int left = 0;
  int width = 1;

  [[nodiscard]] int right() const { return left + width; }
  [[nodiscard]] double cycles_per_pixel() const { return range.length() / width; }
  [[nodiscard]] double x(double cycle) const { return left + ((cycle - range.from) / cycles_per_pixel()); }
  [[nodiscard]] double cycle(double x) const { return range.from + ((x - left) * cycles_per_pixel()); }
  // The nearest pixel's edge, held to the axis.
  [[nodiscard]] int edge(double cycle) const;
};

struct Tick {
  double value = 0;
  QString label;
};

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least);
// With as many decimals as the step has.
QString step_label(double value, double step);

// At round numbers of cycles, or of time if `cycle_seconds` is not 0, and far enough apart for their labels.
std::vector<Tick> ticks_of(const Axis& axis, double cycle_seconds);

}  // namespace fsim::viewer
