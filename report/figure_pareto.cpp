// Time against area for every design, with the Pareto front as a staircase.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/csv.h"
#include "report/escape.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

struct Layout {
  Page page;
  Axis area;
  Axis time;
};

double area_shown(const Study& study, const StudyPoint& point) {
  return study.area(point) * (study.area_in_luts ? 1e-3 : 100);
}

std::string area_title(const Study& study, const Points& points) {
  if (study.area_in_luts) return "Area (thousand LUTs)";
  std::set<std::string> scarcest;
  for (const StudyPoint* point : points) scarcest.insert(point->scarcest);
  return scarcest.size() == 1 ? fmt::format("Area (% of the chip's {}s)", *scarcest.begin())
                              : "Area (% of the scarcest resource)";
}

// Nothing that fits lies below and left of the front, so labels go there. The fastest and the smallest choose first,
// and a label that would touch another, or a mark, is dropped.
std::string front_labels(const Study& study, const Points& points, const Layout& layout) {
  constexpr double kLine = 0.105;
  constexpr double kGap = 0.025;
  struct Box {
    double left, right, bottom, top;
  };
  const double per_second = time_unit(study).per_second;
  const auto mark = [&](const StudyPoint& point) {
    const double x = layout.page.left + (layout.area.place(area_shown(study, point)) * layout.page.plot_width());
    const double y = layout.page.bottom + (layout.time.place(point.seconds * per_second) * layout.page.plot_height());
    return Box{x - kGap, x + kGap, y - kGap, y + kGap};
  };
  std::vector<Box> taken;
  for (const StudyPoint* point : points) taken.push_back(mark(*point));
  Points front = distinct_front(study);
  if (front.size() > 2) std::rotate(front.begin() + 1, front.end() - 1, front.end());
  std::string commands;
  for (const StudyPoint* point : front) {
    const std::string text = design_label(*point);
    const Box own = mark(*point);
    const double right = own.left - 0.005;
    for (const double top : {own.bottom + kGap, own.bottom - 0.005}) {
      const Box box{right - (length_of(text) * Page::kSmallCharacter), right, top - kLine, top};
      const auto touches = [&](const Box& other) {
        return box.left < other.right && other.left < box.right && box.bottom < other.top && other.bottom < box.top;
      };
      if (box.left < layout.page.left || std::ranges::any_of(taken, touches)) continue;
      taken.push_back({box.left - kGap, box.right + kGap, box.bottom, box.top});
      commands += fmt::format("set label {} at {} right font small textcolor rgb ink front\n", gnuplot_string(text),
                              layout.page.at(box.right, box.bottom + (kLine / 2)));
      break;
    }
  }
  return commands;
}

// Only what the study has gets a place in the key.
std::string plot_command(const Points& points) {
  std::vector<std::string> layers;
  const auto any = [&](const auto& holds) { return std::ranges::any_of(points, holds); };
  const double size = points.size() > 300 ? 0.5 : 0.8;
  if (any([](const StudyPoint* point) { return !point->is_usable(); })) {
    layers.push_back(fmt::format(
        R"(data skip 1 using 2:($4 > 0 ? NaN : $3) with points pt 2 ps {} * dot lw 0.7 lc rgb grey title "Does not fit")",
        size));
  }
  if (any([](const StudyPoint* point) { return point->is_usable() && !point->pareto; })) {
    layers.push_back(fmt::format(
        R"(data skip 1 using 2:($4 > $5 ? $3 : NaN) with points pt 6 ps {} * dot lw 0.7 lc rgb grey title "Dominated")",
        size));
  }
  if (const auto on_front = std::ranges::count_if(points, &StudyPoint::pareto); on_front > 0) {
    layers.push_back(
        fmt::format("data skip 1 every ::0::{} using 2:3 with fsteps lw 1 lc rgb ink notitle", on_front - 1));
    layers.emplace_back(
        R"(data skip 1 using 2:($5 > 0 ? $3 : NaN) with points pt 7 ps dot lc rgb ink title "Pareto front")");
  }
  return fmt::format("plot {}\n", fmt::join(layers, ", \\\n     "));
}

std::string caption(const Study& study, const Points& points) {
  const auto on_front = std::ranges::count_if(points, &StudyPoint::pareto);
  return fmt::format("Predicted time against area, for {} design{}. Area is {}. {}", with_commas(std::ssize(points)),
                     points.size() == 1 ? "" : "s",
                     study.area_in_luts ? "counted in LUTs, since the size of the chip is not known"
                                        : "the largest share that a design takes of any resource of the chip",
                     on_front == 0
                         ? "None fits, so there is no Pareto front."
                         : fmt::format("The Pareto front has {} of them{}. Labels are design numbers.", on_front,
                                       std::ssize(distinct_front(study)) < on_front ? ", some on the same spot" : ""));
}

}  // namespace

Figure pareto_figure(const Study& study) {
  Figure figure{.name = "pareto", .title = "Time against area"};
  Points points = built_points(study);
  if (points.empty()) {
    figure.left_out = "no point has been built";
    return figure;
  }
  // The staircase is drawn through the first rows.
  std::ranges::stable_partition(points, &StudyPoint::pareto);
  const TimeUnit unit = time_unit(study);
  std::vector<double> areas;
  std::vector<double> times;
  TableRow heading{"design", study.area_in_luts ? "area (thousand LUTs)" : "area (%)",
                   fmt::format("time ({})", unit.name), "fits", "pareto"};
  heading.insert(heading.end(), study.keys.begin(), study.keys.end());
  figure.csv = csv_row(heading);
  for (const StudyPoint* point : points) {
    areas.push_back(area_shown(study, *point));
    times.push_back(point->seconds * unit.per_second);
    TableRow row{std::to_string(point->index), fmt::format("{:.9g}", areas.back()), fmt::format("{:.9g}", times.back()),
                 point->is_usable() ? "1" : "0", point->pareto ? "1" : "0"};
    for (const std::string& key : study.keys) row.push_back(value_of(*point, key).text);
    figure.csv += csv_row(row);
  }

  Layout layout{.area = Axis(areas, 0.16, 0.05), .time = Axis(times, 0.1, 0.05)};
  layout.page.left = 0.27 + layout.time.label_width();
  layout.page.right = std::max(layout.page.right, layout.area.label_width() / 2);
  figure.caption = caption(study, points);
  figure.script =
      plot_script(figure.name, layout.page,
                  layout.area.range("x") + layout.area.ticks("x") + layout.time.range("y") + layout.time.ticks("y") +
                      "set grid linetype 1 linewidth 0.4 linecolor rgb \"#e4e4e4\"\n" +
                      layout.page.axis_titles(area_title(study, points), fmt::format("Time ({})", unit.name)) +
                      front_labels(study, points, layout) + plot_command(points));
  return figure;
}

}  // namespace fsim
