#include "report/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/escape.h"
#include "report/table.h"

namespace fsim {
namespace {

constexpr double kLogarithmicSpan = 5;
constexpr std::size_t kMostTicks = 7;

std::string tick_label(double value) {
  const bool is_whole = value >= 1000 && value < 1e15 && value == std::round(value);
  return is_whole ? with_commas(std::llround(value)) : fmt::format("{:.6g}", value);
}

std::vector<double> linear_ticks(double low, double high) {
  const double least_step = (high - low) / (kMostTicks - 1);
  const double power = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) {
    if (factor * power >= least_step) step = factor * power;
  }
  std::vector<double> ticks;
  const double first = std::abs(std::ceil(low / step));
  for (int count = 0; ticks.size() < kMostTicks && (first + count) * step <= high; ++count)
    ticks.push_back((first + count) * step);
  return ticks;
}

// The finest series that is not crowded.
std::vector<double> logarithmic_ticks(double low, double high) {
  const auto first = static_cast<int>(std::floor(std::log10(low)));
  const auto last = static_cast<int>(std::ceil(std::log10(high)));
  std::vector<double> ticks;
  for (const std::vector<double>& factors : {std::vector{1.0, 2.0, 3.0, 5.0}, {1, 2, 5}, {1, 3}, {1}}) {
    ticks.clear();
    for (int power = first; power <= last; power += 1 + ((last - first) / 9)) {
      for (const double factor : factors) ticks.push_back(factor * std::pow(10, power));
    }
    std::erase_if(ticks, [&](double tick) { return tick < low || tick > high; });
    if (ticks.size() <= kMostTicks) break;
  }
  return ticks;
}

}  // namespace

std::string Page::at(double x, double y) const { return fmt::format("screen {:.4f}, {:.4f}", x / kWidth, y / height); }

std::string Page::axis_titles(const std::string& x, const std::string& y) const {
  std::string commands =
      fmt::format("set label {} at {} center\n", gnuplot_string(x), at(left + (plot_width() / 2), 0.09));
  if (y.empty()) return commands;
  return commands + fmt::format("set label {} at {} center rotate by 90\n", gnuplot_string(y),
                                at(0.08, bottom + (plot_height() / 2)));
}

std::string Page::swatch(double x, double y, const std::string& name, const char* colour, int hatch_slope,
                         double line_width) const {
  constexpr double kWide = 0.2;
  constexpr double kHigh = 0.1;
  std::string commands = fmt::format(
      "set object rectangle from {} to {} fill solid border lc rgb \"black\" fc rgb \"{}\" lw {} noclip\n"
      "set label {} at {} font small\n",
      at(x, y), at(x + kWide, y + kHigh), colour, line_width, gnuplot_string(name),
      at(x + kWide + 0.05, y + (kHigh / 2)));
  for (int line = 1; hatch_slope != 0 && line < std::lround((kWide + kHigh) / kHatchPitch); ++line) {
    const double foot = (line * kHatchPitch) - kHigh;
    const auto end = [&](double along) {
      return at(x + along, y + (hatch_slope > 0 ? along - foot : kHigh - along + foot));
    };
    commands += fmt::format("set arrow from {} to {} nohead lw 0.45 front\n", end(std::max(foot, 0.0)),
                            end(std::min(foot + kHigh, kWide)));
  }
  return commands;
}

// The terminals' scales make type of 8 points, and lines of 0.65, in both. SVG counts in pixels, 96 to the inch.
std::string plot_script(const std::string& name, const Page& page, const std::string& commands) {
  constexpr double kPixels = 96;
  return fmt::format(R"(# Draws {name}.pdf and {name}.svg from {name}.csv. Run it in this folder: gnuplot {name}.gp
set encoding utf8
set terminal pdfcairo noenhanced size {width}in, {height:.2f}in font "Helvetica,8" fontscale 0.75 linewidth 1.3
set output "{name}.pdf"

data = "{name}.csv"
set datafile separator comma
set datafile commentschars ""
small = ",7"
dot = 0.5
ink = "#12355b"
grey = "#707070"
set lmargin at screen {left:.4f}
set rmargin at screen {right:.4f}
set bmargin at screen {bottom:.4f}
set tmargin at screen {top:.4f}
set border 3 linewidth 0.6
set tics out nomirror scale 0.5, 0 textcolor rgb "black"
set xtics offset 0, 0.25
set ytics offset 0.4, 0
set key at {key} center top vertical maxrows 1 Left reverse samplen 1.5 font small

{commands}
set terminal svg noenhanced size {svg_width:.0f}, {svg_height:.0f} font "Helvetica,8" fontscale 1.333 \
  linewidth 0.87 background "white"
set output "{name}.svg"
dot = 0.68
replot
unset output
)",
                     fmt::arg("name", name), fmt::arg("width", Page::kWidth), fmt::arg("height", page.height),
                     fmt::arg("left", page.left / Page::kWidth), fmt::arg("right", 1 - (page.right / Page::kWidth)),
                     fmt::arg("bottom", page.bottom / page.height), fmt::arg("top", 1 - (page.top / page.height)),
                     fmt::arg("key", page.at(Page::kWidth / 2, page.height - 0.035)), fmt::arg("commands", commands),
                     fmt::arg("svg_width", Page::kWidth * kPixels), fmt::arg("svg_height", page.height * kPixels));
}

Axis::Axis(const std::vector<double>& values, double room_below, double room_above, std::optional<bool> logarithmic) {
  const auto [least, most] = std::ranges::minmax(values);
  logarithmic_ = logarithmic.value_or(least > 0 && most >= kLogarithmicSpan * least);
  if (logarithmic_) {
    low_ = least / std::pow(most / least, room_below);
    high_ = most * std::pow(most / least, room_above);
    ticks_ = logarithmic_ticks(low_, high_);
    return;
  }
  // Values that hardly differ should look alike.
  const double span = most > 0 ? std::max(most - least, most / 5) : 1;
  const double slack = (span - (most - least)) / 2;
  low_ = std::max(least - slack - (span * room_below), 0.0);
  high_ = most + slack + (span * room_above);
  ticks_ = linear_ticks(low_, high_);
}

std::string Axis::range(const char* name) const {
  return fmt::format("{}set {}range [{:.6g}:{:.6g}]\n", logarithmic_ ? fmt::format("set logscale {}\n", name) : "",
                     name, low_, high_);
}

std::string Axis::ticks(const char* name) const {
  std::vector<std::string> entries;
  entries.reserve(ticks_.size());
  for (const double tick : ticks_) entries.push_back(fmt::format("{} {:.6g}", gnuplot_tick(tick_label(tick)), tick));
  return fmt::format("set {}tics ({})\n", name, fmt::join(entries, ", "));
}

double Axis::place(double value) const {
  return logarithmic_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
}

double Axis::value_at(double place) const {
  return logarithmic_ ? low_ * std::pow(high_ / low_, place) : low_ + (place * (high_ - low_));
}

double Axis::label_width() const {
  std::size_t longest = 1;
  for (const double tick : ticks_) longest = std::max(longest, tick_label(tick).size());
  return static_cast<double>(longest) * Page::kCharacter;
}

}  // namespace fsim
