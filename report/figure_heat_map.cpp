// Time for each unroll and partition, with the designs that do not fit hatched.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "report/csv.h"
#include "report/escape.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

constexpr int kLongestLabel = 16;
constexpr double kLine = 0.13;
// The place in the palette past which white is easier to read than black.
constexpr double kDark = 0.65;

double width_of(const std::string& label) {
  const auto narrow = std::ranges::count_if(
      label, [](char letter) { return std::string_view(" ,.fijlrt").find(letter) != std::string_view::npos; });
  return (length_of(label) - (0.45 * static_cast<double>(narrow))) * Page::kCharacter;
}

// One side of the map.
struct Side {
  Side(const Study& study, const std::string& of) : key(of), title(key_label(study, of)), values(values_of(study, of)) {
    for (const SettingValue& value : values) {
      labels.push_back(shortened(value_label(value), kLongestLabel));
      label_width = std::max(label_width, width_of(labels.back()));
    }
  }

  // A label that would touch the one before it is dropped.
  [[nodiscard]] std::string commands(const char* axis, double length, bool side_by_side) const {
    std::vector<std::string> ticks;
    double free_from = -Page::kWidth;
    for (std::size_t place = 0; place < labels.size(); ++place) {
      const double middle = length * static_cast<double>(place) / static_cast<double>(labels.size());
      const double half = (side_by_side ? width_of(labels[place]) + 0.03 : kLine) / 2;
      if (middle - half < free_from) continue;
      ticks.push_back(fmt::format("{} {}", gnuplot_tick(labels[place]), place));
      free_from = middle + half;
    }
    return fmt::format("set {0}range [-0.5:{1}.5]\nset {0}tics scale 0 ({2})\n", axis, values.size() - 1,
                       fmt::join(ticks, ", "));
  }

  std::string key;
  std::string title;
  std::vector<SettingValue> values;
  std::vector<std::string> labels;
  double label_width = Page::kCharacter;
};

struct Cell {
  int column = 0;
  int row = 0;
  const StudyPoint* point = nullptr;
  double time = 0;
};

std::vector<Cell> cells_of(const Slice& slice, const Side& unroll, const Side& partition, const TimeUnit& unit) {
  std::vector<Cell> cells;
  for (int row = 0; row < std::ssize(partition.values); ++row) {
    for (int column = 0; column < std::ssize(unroll.values); ++column) {
      const auto found = slice.points.find({unroll.values[column].text, partition.values[row].text});
      if (found != slice.points.end())
        cells.push_back({column, row, found->second, found->second->seconds * unit.per_second});
    }
  }
  return cells;
}

std::string cells_csv(const std::vector<Cell>& cells, const Side& unroll, const Side& partition, const TimeUnit& unit) {
  std::string csv =
      csv_row({"column", "row", fmt::format("time ({})", unit.name), "fits", "design", unroll.key, partition.key});
  for (const auto& [column, row, point, time] : cells) {
    csv += csv_row({std::to_string(column), std::to_string(row), point->error ? "NaN" : fmt::format("{:.9g}", time),
                    point->is_usable() ? "1" : "0", std::to_string(point->index), unroll.values[column].text,
                    partition.values[row].text});
  }
  return csv;
}

// A patch of the cell's colour keeps the hatching off its number.
std::string plot_command(const std::vector<Cell>& cells, const Axis& shade, double cell_width, double cell_height) {
  int longest = 1;
  for (const Cell& cell : cells) longest = std::max(longest, length_of(three_digits(cell.time)));
  const double text_width = (longest * Page::kSmallCharacter) + 0.01;
  const bool has_numbers = text_width <= cell_width && kLine <= cell_height;
  const auto any = [&](const auto& holds) { return std::ranges::any_of(cells, holds); };
  std::string commands = fmt::format(
      "# A hatch line is where x * {0} - y * {1} is whole, from a cell's corner.\n"
      "across = {0}.0\nup = {1}.0\n"
      "clip(v) = v < 0 ? 0 : v > 1 ? 1 : v\n"
      "x0(k) = clip(k / across)\ny0(k) = clip(-k / up)\nx1(k) = clip((k + up) / across)\ny1(k) = clip((across - k) / "
      "up)\n"
      "pen(time) = time > {2:.6g} ? 0xffffff : 0x000000\n",
      std::max(std::lround(cell_width / Page::kHatchPitch), 1L),
      std::max(std::lround(cell_height / Page::kHatchPitch), 1L), shade.value_at(kDark));
  std::vector<std::string> layers{
      "data skip 1 using 1:2:(0.5):(0.5):3 with boxxyerror fill solid border lc rgb \"white\" lw 0.8 lc palette "
      "notitle"};
  if (any([](const Cell& cell) { return cell.point->fits == false; })) {
    layers.emplace_back(
        "for [k = 1 - int(up):int(across) - 1] data skip 1 using ($4 > 0 || $3 != $3 ? NaN : $1 - 0.5 + x0(k)):($2 - "
        "0.5 + "
        "y0(k)) \\\n"
        "       :(x1(k) - x0(k)):(y1(k) - y0(k)):(pen($3)) with vectors nohead lw 0.45 lc rgb variable notitle");
    if (has_numbers) {
      layers.push_back(fmt::format(
          "data skip 1 using ($4 > 0 ? NaN : $1):2:({:.3f}):({:.3f}):3 with boxxyerror fill solid noborder lc "
          "palette notitle",
          text_width / cell_width / 2, 0.11 / cell_height / 2));
    }
  }
  for (const Cell& cell : cells) {
    if (has_numbers || cell.point->error) {
      const bool is_light = cell.point->error || shade.place(cell.time) <= kDark;
      commands += fmt::format("set label \"{}\" at {}, {} center font small textcolor rgb \"{}\" front\n",
                              cell.point->error ? "n/a" : three_digits(cell.time), cell.column, cell.row,
                              is_light ? "black" : "white");
    }
  }
  return commands + fmt::format("plot {}\n", fmt::join(layers, ", \\\n     "));
}

// The frame around the fastest cell that fits, and a line above the map that explains it and the hatching.
std::string marks(const Study& study, const std::vector<Cell>& cells, const Page& page) {
  std::string commands;
  double x = page.left;
  const double y = page.height - 0.15;
  const Cell& best = *std::ranges::min_element(cells, {}, [&](const Cell& cell) {
    return std::tuple{!cell.point->is_usable(), cell.time, study.area(*cell.point), cell.point->index};
  });
  if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.point->fits == false; })) {
    commands += page.swatch(x, y, "Does not fit", "white", 1);
    x += 0.95;
  }
  if (!best.point->is_usable()) return commands;
  commands += page.swatch(x, y, best.point->fits ? "Fastest that fits" : "Fastest", "white", 0, 1.4);
  return commands +
         fmt::format(
             "set object rectangle center {}, {} size 1, 1 front fill empty border lc rgb \"black\" lw 1.4 noclip\n",
             best.column, best.row);
}

std::string caption(const std::vector<Cell>& cells, const Side& unroll, const Side& partition, const Slice& slice,
                    const TimeUnit& unit) {
  std::string text = fmt::format("Predicted time in {}, by {} and {}.", unit.name, unroll.title, partition.title);
  if (!slice.note.empty()) text += " " + slice.note;
  if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.point->fits == false; }))
    text += " Hatched designs do not fit.";
  if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.point->error.has_value(); }))
    text += " Designs marked n/a cannot be built.";
  if (cells.size() < unroll.values.size() * partition.values.size()) text += " Empty cells were not evaluated.";
  return text;
}

}  // namespace

Figure heat_map_figure(const Study& study) {
  Figure figure{.name = "heat-map", .title = "Unroll by partition"};
  const std::string unroll_key = find_key(study, "unroll");
  const std::string partition_key = find_key(study, "partition");
  if (unroll_key.empty() || partition_key.empty()) {
    const char* missing = unroll_key.empty() ? "design.unroll" : "design.partition";
    figure.left_out = unroll_key == partition_key ? "the points vary neither design.unroll nor design.partition"
                                                  : fmt::format("the points do not vary {}", missing);
    return figure;
  }
  const Side unroll(study, unroll_key);
  const Side partition(study, partition_key);
  const Slice slice = slice_by(study, {unroll_key, partition_key});
  const TimeUnit unit = time_unit(study);
  const std::vector<Cell> cells = cells_of(slice, unroll, partition, unit);
  std::vector<double> times;
  for (const Cell& cell : cells) {
    if (!cell.point->error) times.push_back(cell.time);
  }
  if (times.empty()) {
    figure.left_out = "no point has been built";
    return figure;
  }

  const Axis shade(times, 0.02, 0.02);
  const auto rows = static_cast<double>(partition.values.size());
  Page page{.left = 0.27 + partition.label_width, .right = 0.42 + shade.label_width(), .bottom = 0.37, .top = 0.22};
  page.height = page.bottom + page.top + std::clamp(0.3 * rows, 1.1, 2.6);
  const std::string commands =
      unroll.commands("x", page.plot_width(), true) + partition.commands("y", page.plot_height(), false) +
      page.axis_titles(shortened(unroll.title, 36),
                       shortened(partition.title, static_cast<int>(page.height / Page::kCharacter) - 4)) +
      shade.range("cb") + shade.ticks("cb") +
      fmt::format(
          "set palette defined (0 \"#e6eff8\", 0.5 \"#8fb4d6\", 1 ink)\nset border 15 front lc rgb \"#b0b0b0\"\n"
          "set colorbox user origin {} size {} noborder\nset cbtics offset -0.4, 0 textcolor rgb \"black\"\n"
          "set label \"Time ({})\" at {} center rotate by 90\n",
          page.at(Page::kWidth - page.right + 0.08, page.bottom), page.at(0.09, page.plot_height()), unit.name,
          page.at(Page::kWidth - 0.09, page.bottom + (page.plot_height() / 2))) +
      marks(study, cells, page) +
      plot_command(cells, shade, page.plot_width() / static_cast<double>(unroll.values.size()),
                   page.plot_height() / rows);
  figure.caption = caption(cells, unroll, partition, slice, unit);
  figure.csv = cells_csv(cells, unroll, partition, unit);
  figure.script = plot_script(figure.name, page, commands);
  return figure;
}

}  // namespace fsim
