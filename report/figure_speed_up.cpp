// Speed-up against cores, between the linear ideal and the ceiling that the memory's bandwidth sets.
#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"
#include "report/csv.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

struct Step {
  double cores = 0;
  const StudyPoint* point = nullptr;
  double speed_up = 0;
  double linear = 0;
  std::optional<double> ceiling;
};

std::vector<Step> steps_of(const Study& study, const std::string& key, const Slice& slice) {
  std::vector<Step> steps;
  for (const SettingValue& value : values_of(study, key)) {
    const StudyPoint* point = slice.points.at({value.text});
    if (value.number < 1 || point->error || point->seconds <= 0) continue;
    Step& step = steps.emplace_back(Step{*value.number, point});
    const Step& base = steps.front();
    step.speed_up = base.point->seconds / point->seconds;
    step.linear = step.cores / base.cores;
    if (point->memory_seconds > 0) step.ceiling = base.point->seconds / *point->memory_seconds;
  }
  return steps;
}

// At the counts that were tried, as far as their labels have room.
std::string core_ticks(const std::vector<Step>& steps, const Axis& axis, const Page& page) {
  std::vector<std::string> ticks;
  double free_from = 0;
  for (const Step& step : steps) {
    const std::string label = fmt::format("{:g}", step.cores);
    const double x = page.left + (axis.place(step.cores) * page.plot_width());
    const double half = (length_of(label) + 1) * Page::kCharacter / 2;
    if (x - half < free_from) continue;
    ticks.push_back(fmt::format("\"{0}\" {0}", label));
    free_from = x + half;
  }
  return fmt::format("set xtics ({})\n", fmt::join(ticks, ", "));
}

std::string ceiling_label(const std::vector<Step>& steps) {
  const auto first = std::ranges::find_if(steps, [](const Step& step) { return step.ceiling.has_value(); });
  if (first == steps.end()) return "";
  return fmt::format("set label \"Bandwidth ceiling\" at {:g}, {:.6g} offset 0.5, 0.6 font small front\n", first->cores,
                     *first->ceiling);
}

std::string plot_command(bool has_ceiling, bool all_fit) {
  std::vector<std::string> layers;
  if (has_ceiling) {
    layers.emplace_back(R"(data skip 1 using 1:4 with filledcurves x2 fill solid noborder fc rgb "#f0f0f0" notitle)");
    layers.emplace_back(R"(data skip 1 using 1:4 with lines lw 1 dashtype (8, 4) lc rgb "black" notitle)");
  }
  layers.emplace_back(R"(data skip 1 using 1:3 with lines lw 1 dashtype (2, 4) lc rgb "#505050" title "Linear")");
  layers.emplace_back(R"(data skip 1 using 1:2 with linespoints lw 1.3 pt 7 ps dot lc rgb ink title "Predicted")");
  if (!all_fit) {
    layers.emplace_back(R"(data skip 1 using 1:($5 > 0 ? NaN : $2) with points pt 7 ps dot lc rgb "white" notitle)");
    layers.emplace_back(
        R"(data skip 1 using 1:($5 > 0 ? NaN : $2) with points pt 6 ps dot lc rgb ink title "Does not fit")");
  }
  return fmt::format("plot {}\n", fmt::join(layers, ", \\\n     "));
}

std::string caption(const Step& base, const Slice& slice, bool has_ceiling) {
  return fmt::format("Predicted speed-up over {}. {}{}{}", counted(static_cast<std::int64_t>(base.cores), "core"),
                     slice.note, slice.note.empty() ? "" : " ",
                     has_ceiling ? "At the ceiling, the off-chip traffic would move at the peak rate of the board's "
                                   "DRAM or of its ports, whichever is slower."
                     : base.point->memory_seconds
                         ? "There is no bandwidth ceiling, since nothing goes off chip."
                         : "There is no bandwidth ceiling, since only a board's memory has a peak rate.");
}

}  // namespace

Figure speed_up_figure(const Study& study) {
  Figure figure{.name = "speed-up", .title = "Speed-up against cores"};
  const std::string key = find_key(study, "cores");
  if (key.empty()) {
    figure.left_out = "the points do not vary design.cores";
    return figure;
  }
  const Slice slice = slice_by(study, {key});
  const std::vector<Step> steps = steps_of(study, key, slice);
  if (steps.size() < 2) {
    figure.left_out = "fewer than two numbers of cores have been built";
    return figure;
  }
  figure.csv = csv_row({"cores", "speed-up", "linear", "ceiling", "fits", "seconds", "design"});
  std::vector<double> heights;
  for (const auto& [cores, point, speed_up, linear, ceiling] : steps) {
    heights.insert(heights.end(), {speed_up, linear, ceiling.value_or(1)});
    figure.csv += csv_row({fmt::format("{:g}", cores), fmt::format("{:.6g}", speed_up), fmt::format("{:.6g}", linear),
                           ceiling ? fmt::format("{:.6g}", *ceiling) : "NaN", point->is_usable() ? "1" : "0",
                           fmt::to_string(point->seconds), std::to_string(point->index)});
  }
  const bool has_ceiling = std::ranges::any_of(steps, [](const Step& step) { return step.ceiling.has_value(); });
  const bool all_fit = std::ranges::all_of(steps, [](const Step& step) { return step.point->is_usable(); });
  // On axes of one kind, the linear ideal is a straight line.
  const Axis speed_up(heights, 0.05, has_ceiling ? 0.11 : 0.05);
  const Axis cores({steps.front().cores, steps.back().cores}, 0.04, 0.04, speed_up.is_logarithmic());
  const Page page{.left = 0.27 + speed_up.label_width()};
  figure.caption = caption(steps.front(), slice, has_ceiling);
  figure.script = plot_script(
      figure.name, page,
      cores.range("x") + core_ticks(steps, cores, page) + speed_up.range("y") + speed_up.ticks("y") +
          page.axis_titles(key == "design.cores" ? "Cores" : shortened(key_label(study, key), 40), "Speed-up") +
          ceiling_label(steps) + plot_command(has_ceiling, all_fit));
  return figure;
}

}  // namespace fsim
