#include "profiler-gui/selection_sheet.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "profiler-gui/kind_style.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using trace::Kind;
using Type = trace::Track::Type;

// Beyond these, the sheet would take long to lay out.
constexpr int kMostTracks = 150;

QString in_both_units(const Run& run, double cycles) {
  return counted(cycles, "cycle") + " (" + time_text(cycles * run.cycle_seconds()) + ")";
}

void add_shares(Sheet& sheet, const trace::Shares& shares) {
  std::vector<Cells> rows;
  const auto add = [&](Kind kind) {
    if (shares[kind] <= 0) return;
    rows.push_back({{.text = name_of(kind).title, .swatch = colour_of(kind, sheet.theme())},
                    number_cell(count_text(shares[kind])),
                    number_cell(percent_text(static_cast<double>(shares[kind]) / shares.sum()))});
  };
  for (const Kind kind : kDrawnKinds) add(kind);
  add(Kind::Idle);
  sheet.add_table({"Cause", "Cycles", "Share"}, rows);
}

QString source_line(const Run& run, trace::Place place) {
  if (place.source == kNone) return {};
  return qt(run.contents().sources.at(place.source).text).section('\n', place.line - 1, place.line - 1).trimmed();
}

void add_totals(Sheet& sheet, const Run& run, trace::Range range) {
  trace::Shares tasks;
  std::vector<Cells> rows;
  int left_out = 0;
  // Banks are many, and would crowd out the rest.
  std::vector<trace::TrackId> tracks = select_tracks(run.contents(), {});
  std::ranges::stable_partition(tracks, [&](trace::TrackId track) { return run.track(track).type != Type::Bank; });
  for (const trace::TrackId track : tracks) {
    const Type type = run.track(track).type;
    const trace::Shares shares = run.ask(&trace::Reader::totals, track, range).shares;
    if (type == Type::Task) tasks += shares;
    if (shares[Kind::Idle] == shares.sum()) continue;
    if (std::ssize(rows) == kMostTracks) {
      ++left_out;
      continue;
    }
    Cell bar;
    for (const Kind kind : kDrawnKinds)
      bar.bar.push_back({static_cast<double>(shares[kind]) / range.length(), colour_of(kind, sheet.theme())});
    rows.push_back({{.text = run.path_of(track)}, bar, number_cell(count_text(busy_cycles(shares, type)))});
  }
  const QString of = run.tag().isEmpty() ? "" : run.tag() + ": ";
  sheet.add_heading(of + "By cause, over all tasks");
  add_shares(sheet, tasks);
  sheet.add_heading(of + "By track");
  sheet.add_table({"Track", "Causes", "Busy"}, rows);
  if (left_out > 0) sheet.add_note("And " + counted(left_out, "more track") + ".");
}

}  // namespace

void write_event(Sheet& sheet, const Pick& pick, const ShowLine& show_line,
                 const std::function<void()>& show_source_of_stall) {
  const auto& [run, track, event] = pick;
  const trace::Label& label = run->contents().labels.at(event.label);
  const Type type = run->track(track).type;
  sheet.add_title(qt(label.text));
  if (event.repeat == kNone)
    sheet.add_line({{.text = name_of(event.kind).title, .swatch = colour_of(event.kind, sheet.theme())}});

  std::vector<Cells> rows;
  const auto add = [&](const QString& name, const Cell& value) {
    rows.push_back({{.text = name, .colour = sheet.theme().faint}, value});
  };
  add("Track", {.text = (run->tag().isEmpty() ? "" : run->tag() + ": ") + run->path_of(track)});
  add("Start", {.text = in_both_units(*run, event.time.start)});
  add("Length", {.text = in_both_units(*run, event.time.length())});
  if (event.block != kNone) add(type == Type::Host ? "Launch" : "Block", {.text = count_text(event.block)});
  if (event.amount > 0) add("Amount", {.text = count_text(event.amount) + " " + unit_of(type)});
  if (event.conflicts > 0) add("Conflicts", {.text = counted(event.conflicts, "access") + " waited"});
  if (event.blame != kNone) add("Waits for", {.text = run->path_of(event.blame), .on_click = show_source_of_stall});
  if (event.causes_stall) add("Effect", {.text = "Another track waits for it"});
  if (label.place.line > 0) add("Source", place_cell(run->file_of(label.place), label.place.line, show_line));
  sheet.add_table({}, rows);
  if (label.place.line > 0) sheet.add_line({{.text = source_line(*run, label.place), .is_code = true}});

  if (event.repeat == kNone) return;
  const trace::Repeat repeat = run->ask(&trace::Reader::repeat, event.repeat);
  sheet.add_heading("Fast-forwarded");
  sheet.add_note("It stands for " + counted(repeat.times, "repeat") +
                 " of work that was simulated before it. fsim run --exact traces every one.");
  add_shares(sheet, repeat.shares);
}

void write_range(Sheet& sheet, const std::vector<const Run*>& runs, Interval range) {
  sheet.add_title(in_both_units(*runs.front(), range.length()));
  sheet.add_note("From cycle " + count_text(range.from) + " to " + count_text(range.until) +
                 ". F fits it to the view.");
  for (const Run* run : runs) {
    const Interval own = run->own(range);
    const trace::Range cycles{std::llround(own.from),
                              std::min<Cycles>(std::llround(own.until), run->contents().cycles)};
    if (cycles.length() > 0) add_totals(sheet, *run, cycles);
  }
}

void write_busiest_ports(Sheet& sheet, const Run& run, const std::function<void(trace::TrackId)>& show_track) {
  constexpr int kMostPorts = 4;
  // One stands for its namesakes in the other cores.
  std::map<std::string, std::pair<double, trace::TrackId>> by_name;
  for (trace::TrackId track = 0; track < std::ssize(run.contents().tracks); ++track) {
    const trace::Track& port = run.track(track);
    if (port.type < Type::Port) continue;
    const double busy = busy_cycles(run.ask(&trace::Reader::totals, track, run.whole()).shares, port.type);
    auto& busiest = by_name.try_emplace(port.name, 0, track).first->second;
    // In whole percent, so that of near equals the first is named.
    const double share = std::round(100 * busy / std::max<Cycles>(run.contents().cycles, 1)) / 100;
    if (share > busiest.first) busiest = {share, track};
  }
  std::multimap<double, trace::TrackId, std::greater<>> ranked;
  for (const auto& [name, busiest] : by_name) ranked.insert(busiest);
  std::vector<Cells> rows;
  for (const auto [share, track] : ranked) {
    if (std::ssize(rows) == kMostPorts || share == 0) break;
    rows.push_back({{.text = qt(run.track(track).name), .on_click = [show_track, track] { show_track(track); }},
                    load_cell(share, sheet.theme()),
                    number_cell(count_text(100 * share) + "%"),
                    {.text = share >= kSaturated ? "saturated" : "", .is_strong = true}});
  }
  if (!rows.empty()) sheet.add_heading("Busiest ports");
  sheet.add_table({}, rows);
}

}  // namespace fsim::viewer
