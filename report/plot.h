// What the gnuplot scripts share: the page of one column's width, its type and ink, and axes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fsim {

// Lengths are in inches. Margins are stated, since gnuplot guesses them differently for PDF and for SVG.
struct Page {
  static constexpr double kWidth = 3.3;
  static constexpr double kCharacter = 0.062;       // the width of a digit, which few letters pass
  static constexpr double kSmallCharacter = 0.054;  // in the script's font `small`
  // Hatching is drawn as lines, since gnuplot's fill patterns are coarse, and differ between PDF and SVG.
  static constexpr double kHatchPitch = 0.05;

  double height = 2.4;
  double left = 0.5;
  double right = 0.1;
  double bottom = 0.4;
  double top = 0.24;

  [[nodiscard]] double plot_width() const { return kWidth - left - right; }
  [[nodiscard]] double plot_height() const { return height - bottom - top; }
  // A gnuplot position, from the lower left corner.
  [[nodiscard]] std::string at(double x, double y) const;
  // Titles beside the plot's left and lower edges.
  [[nodiscard]] std::string axis_titles(const std::string& x, const std::string& y) const;
  // A box and its name, for a key. `hatch_slope` is 1 or -1, or 0 for no hatching.
  [[nodiscard]] std::string swatch(double x, double y, const std::string& name, const char* colour, int hatch_slope,
                                   double line_width = 0.5) const;
};

// `commands` ends with a plot. It may use `data`, the CSV's name; the font `small`; the point size `dot`; and the
// colours `ink` and `grey`. Columns go by number, and those with text come last, where no quoting can shift the others.
std::string plot_script(const std::string& name, const Page& page, const std::string& commands);

// A range with some room around the values, logarithmic if they span much, and ticks at round numbers.
class Axis {
 public:
  // Room is a share of the values' span. Only positive values may be asked to be `logarithmic`.
  Axis(const std::vector<double>& values, double room_below, double room_above, std::optional<bool> logarithmic = {});

  [[nodiscard]] bool is_logarithmic() const { return logarithmic_; }
  // `name` is x, y or cb.
  [[nodiscard]] std::string range(const char* name) const;
  [[nodiscard]] std::string ticks(const char* name) const;
  // From 0 at the low end to 1 at the high end.
  [[nodiscard]] double place(double value) const;
  [[nodiscard]] double value_at(double place) const;
  [[nodiscard]] double label_width() const;

 private:
  bool logarithmic_ = false;
  double low_ = 0;
  double high_ = 1;
  std::vector<double> ticks_;
};

}  // namespace fsim
