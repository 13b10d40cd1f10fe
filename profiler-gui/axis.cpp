#include "profiler-gui/axis.h"

#include <QLocale>
#include <algorithm>
#include <cmath>

namespace fsim::viewer {

Interval Interval::zoomed(double factor, double fixed) const {
  factor = std::min(factor, length() / kShortestView);
  return {fixed - ((fixed - from) / factor), fixed + ((until - fixed) / factor)};
}

Interval Interval::within(double end) const {
  end = std::max(end, kShortestView);
  if (from >= 0 && until <= end && length() >= kShortestView) return *this;
  const double kept = std::clamp(length(), kShortestView, end);
  const double start = std::clamp(middle() - (kept / 2), 0.0, end - kept);
  return {start, start + kept};
}

int Axis::edge(double cycle) const { return qRound(std::clamp<double>(x(cycle), left, right())); }

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

QString step_label(double value, double step) {
  static const QLocale english(QLocale::English, QLocale::UnitedStates);
  return english.toString(value, 'f', std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9))));
}

std::vector<Tick> ticks_of(const Axis& axis, double cycle_seconds) {
  constexpr double kCharacterPixels = 7;
  constexpr double kGapPixels = 36;
  double per_cycle = 1;
  QString unit;
  if (cycle_seconds > 0) {
    per_cycle = cycle_seconds;
    for (const char* name : {" s", " ms", " µs", " ns"}) {
      if (!unit.isEmpty()) per_cycle *= 1000;
      unit = name;
      if (axis.range.until * per_cycle >= 2) break;
    }
  }
  const auto step_for = [&](double pixels) {
    return round_step(std::max(pixels * axis.cycles_per_pixel(), 1.0) * per_cycle);
  };
  const QString longest = step_label(axis.range.until * per_cycle, step_for(kGapPixels)) + unit;
  const double step = step_for(kGapPixels + (kCharacterPixels * longest.size()));
  std::vector<Tick> ticks;
  const double first = std::ceil(axis.range.from * per_cycle / step);
  for (int i = 0; i < axis.width && (first + i) * step / per_cycle <= axis.range.until; ++i) {
    const double value = std::abs(first + i) * step;
    ticks.push_back({value / per_cycle, step_label(value, step) + unit});
  }
  return ticks;
}

}  // namespace fsim::viewer
