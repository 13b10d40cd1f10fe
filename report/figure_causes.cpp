// Where the cycles of a few designs go, as a bar for each.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.h"
#include "report/csv.h"
#include "report/escape.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim {
namespace {

constexpr std::size_t kMostBars = 7;
constexpr std::size_t kFewestBars = 3;
constexpr double kRow = 0.3;

constexpr double kBar = 0.44;  // of a row
constexpr double kVisibleShare = 0.002;

struct Fill {
  const char* colour;
  int hatch_slope;
};
// In the order of kCauses. No two look alike in grey.
constexpr std::array<Fill, kCauses.size()> kFills{
    {{"#12355b", 0}, {"#f3d9b8", -1}, {"#d9822b", 0}, {"#c9dcee", 0}, {"white", 1}, {"white", 0}}};

struct Choice {
  Points points;  // the slowest first
  std::string words;
};

Choice choose_designs(const Study& study) {
  const auto with_causes = [](Points points) {
    std::erase_if(points, [](const StudyPoint* point) { return !point->causes || point->causes->all() <= 0; });
    std::ranges::reverse(points);
    return points;
  };
  const Points built = with_causes(built_points(study));
  const Points front = with_causes(distinct_front(study));
  if (built.size() <= kMostBars) return {built, "each design"};
  const bool shows_front = front.size() >= kFewestBars;
  const Points& all = shows_front ? front : built;
  Choice choice;
  const std::size_t bars = std::min(all.size(), kMostBars);
  for (std::size_t bar = 0; bar < bars; ++bar) choice.points.push_back(all[bar * (all.size() - 1) / (bars - 1)]);
  choice.words =
      fmt::format("{} designs{}, from the slowest to the fastest", bars, shows_front ? " of the Pareto front" : "");
  return choice;
}

struct Names {
  std::vector<std::string> of_points;
  std::string note;  // for the caption
};

std::string cycles_label(const Points& points, const StudyPoint* point) {
  return with_commas(point->cycles) + (point == points.front() ? " cycles" : "");
}

std::string number_label(const StudyPoint& point) {
  return design_label(point) + (point.is_usable() ? "  " : " (too large)  ");
}

// The characters that a design's name may have, between its number and its cycles.
int room_for(const Points& points, const StudyPoint* point, const Page& page) {
  // Settings are mostly narrow letters and spaces.
  constexpr double kMeanLetter = 0.87 * Page::kSmallCharacter;
  return static_cast<int>(page.plot_width() / kMeanLetter) -
         length_of(cycles_label(points, point) + number_label(*point)) - 2;
}

// The settings that all share go to the caption, and so do the names of the rest if there is no room for them.
Names name_by_settings(const Study& study, const Points& points, const Page& page) {
  std::vector<std::string> differing;
  std::vector<std::string> names;
  std::vector<std::string> shared;
  for (const std::string& key : varying_keys(study)) {
    const SettingValue first = value_of(*points.front(), key);
    if (std::ranges::all_of(points, [&](const StudyPoint* point) { return value_of(*point, key) == first; })) {
      if (points.front()->settings.contains(key)) shared.push_back(key_label(study, key) + " " + value_label(first));
    } else {
      differing.push_back(key);
      names.push_back(key_label(study, key));
    }
  }

  const bool has_names = std::ranges::all_of(points, [&](const StudyPoint* point) {
    return length_of(settings_label(study, *point, differing)) <= room_for(points, point, page);
  });
  Names named;
  for (const StudyPoint* point : points) {
    std::vector<std::string> values;
    values.reserve(differing.size());
    for (const std::string& key : differing)
      values.push_back(point->settings.contains(key) ? value_label(point->settings.at(key)) : "-");
    named.of_points.push_back(has_names && !differing.empty() ? settings_label(study, *point, differing)
                                                              : fmt::to_string(fmt::join(values, " / ")));
  }
  if (!has_names) named.note = fmt::format(" Settings are given as {}.", fmt::join(names, " / "));
  if (!shared.empty()) named.note += fmt::format(" All have {}.", listed(shared));
  return named;
}

// A system of fsim codesign has a whole design for each kernel, which no label could hold.
Names name_by_split(const Points& points, const Page& page) {
  constexpr std::string_view kPin = "codesign.pin.";
  Names named{.note = " Each is named by its soft cores, and the kernels that it has in hardware."};
  for (const StudyPoint* point : points) {
    std::vector<std::string> kernels;
    for (const auto& [key, value] : point->settings) {
      if (key.starts_with(kPin) && value.text == "hardware") kernels.push_back(key.substr(kPin.size()));
    }
    const std::string cores = value_of(*point, "codesign.cores").text;
    const std::string processor = cores + (cores == "1" ? " core" : " cores");
    std::string name = kernels.empty() ? processor : fmt::format("{} + {}", processor, fmt::join(kernels, ", "));
    if (length_of(name) > room_for(points, point, page))
      name = processor + " + " + counted(std::ssize(kernels), "kernel");
    named.of_points.push_back(std::move(name));
  }
  return named;
}

// Above each bar are its design on the left and its cycles on the right.
std::string bar_labels(const Points& points, const Names& names, const Page& page) {
  std::string commands;
  for (std::size_t bar = 0; bar < points.size(); ++bar) {
    const StudyPoint* point = points[bar];
    commands += fmt::format(
        "set label {0} at graph 0, first {2}.47 font small\n"
        "set label \"{1}\" at graph 1, first {2}.47 right font small\n",
        gnuplot_string(number_label(*point) + shortened(names.of_points[bar], room_for(points, point, page))),
        cycles_label(points, point), points.size() - 1 - bar);
  }
  return commands;
}

// With their key, in rows of three.
std::string bars(std::size_t count, const std::vector<std::size_t>& causes, const Page& page) {
  const double pitch = 100 * Page::kHatchPitch / page.plot_width();
  const double run = 100 * kBar * kRow / page.plot_width();
  std::string commands = fmt::format(R"(set xrange [0:100]
set xtics 20 format "%g"
set yrange [-0.45:{0}.7]
unset ytics
unset key
set border 1
# The share of a design's cycles that lies in the columns from 3 to c.
upto(c) = 100.0 * (sum [i = 3:c] column(i)) / $2
y(row) = {0} - row
bar = {1}
# Hatch line k crosses a bar from x = k * pitch - run to k * pitch, and is cut to the part of column c.
pitch = {2:.4f}
run = {3:.4f}
cut(x, c) = x < upto(c - 1) ? upto(c - 1) : x > upto(c) ? upto(c) : x
x0(k, c) = cut(k * pitch - run, c)
dx(k, c) = cut(k * pitch, c) - x0(k, c)
y0(k, c) = dx(k, c) > 0 ? bar * ((x0(k, c) - k * pitch) / run + 0.5) : NaN
)",
                                     count - 1, kBar, pitch, run);
  std::vector<std::string> layers;
  for (int place = 0; place < std::ssize(causes); ++place) {
    const auto [colour, slope] = kFills.at(causes[place]);
    const std::size_t column = causes[place] + 3;
    const int key_row = place / 3;
    commands += page.swatch(page.left + (1.08 * (place % 3)), page.height - (0.14 * (key_row + 1)),
                            kCauses.at(causes[place]).title, colour, slope);
    layers.push_back(fmt::format(
        R"(data skip 1 using (${0} > 0 ? 0 : NaN):(y($0)):(upto({1})):(upto({0})):(y($0) - bar / 2):(y($0) + bar / 2) \
       with boxxyerror fill solid border lc rgb "black" fc rgb "{2}" lw 0.5)",
        column, column - 1, colour));
    if (slope == 0) continue;
    layers.push_back(fmt::format(R"(for [k = 0:{2:.0f}] data skip 1 \
       using (x0(k, {0})):(y($0) + {1} * y0(k, {0})):(dx(k, {0})):({1} * dx(k, {0}) * bar / run) \
       with vectors nohead lw 0.45 lc rgb "black")",
                                 column, slope, (100 + run) / pitch));
  }
  return commands + fmt::format("plot {}\n", fmt::join(layers, ", \\\n     "));
}

}  // namespace

Figure causes_figure(const Study& study) {
  Figure figure{.name = "causes", .title = "Cycles by cause"};
  const auto [points, words] = choose_designs(study);
  if (points.empty()) {
    figure.left_out = built_points(study).empty() ? "no point has been built" : "no point has cycles_by_cause";
    return figure;
  }
  TableRow heading{"design", "cycles"};
  for (const Cause& cause : kCauses) heading.emplace_back(cause.key);
  heading.insert(heading.end(), study.keys.begin(), study.keys.end());
  figure.csv = csv_row(heading);
  for (const StudyPoint* point : points) {
    TableRow row{std::to_string(point->index), std::to_string(point->cycles)};
    for (const Cause& cause : kCauses) row.push_back(fmt::format("{:.0f}", (*point->causes).*cause.cycles));
    for (const std::string& key : study.keys) row.push_back(value_of(*point, key).text);
    figure.csv += csv_row(row);
  }

  std::vector<std::size_t> shown;
  for (std::size_t cause = 0; cause < kCauses.size(); ++cause) {
    const auto is_visible = [&](const StudyPoint* point) {
      return (*point->causes).*kCauses.at(cause).cycles >= kVisibleShare * point->causes->all();
    };
    if (std::ranges::any_of(points, is_visible)) shown.push_back(cause);
  }
  Page page{.left = 0.08, .right = 0.12, .bottom = 0.38, .top = shown.size() > 3 ? 0.36 : 0.22};
  page.height = page.bottom + page.top + (kRow * static_cast<double>(points.size()));
  const Names names = study.command == "codesign" ? name_by_split(points, page) : name_by_settings(study, points, page);
  figure.script = plot_script(
      figure.name, page,
      page.axis_titles("Share of cycles (%)", "") + bar_labels(points, names, page) + bars(points.size(), shown, page));
  figure.caption = fmt::format(
      "Cycles by cause, for {}.{} Shares are means over the cores; work that is hidden by overlap is not counted.",
      words, names.note);
  return figure;
}

}  // namespace fsim
