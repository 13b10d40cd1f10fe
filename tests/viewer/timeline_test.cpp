// The timeline and its panes under the mouse and the keys. The expected figures follow from the table of Sample.
#include <QPushButton>
#include <QTabBar>

#include "profiler-gui/heat_map.h"
#include "profiler-gui/kind_style.h"
#include "profiler-gui/schedule_chart.h"
#include "tests/viewer/user.h"

namespace fsim::viewer::test {
namespace {

using trace::Kind;

struct AtSample : User {
  AtSample() { open_sample(); }

  [[nodiscard]] double cycles_per_pixel() const { return timeline().scene().axis.cycles_per_pixel(); }
  [[nodiscard]] Approx near(double cycle) const { return Approx(cycle).margin(1.5 * cycles_per_pixel()); }
  [[nodiscard]] double cycle_under(QPoint place) const {
    return timeline().scene().axis.cycle(timeline().viewport()->mapFrom(&window, place).x());
  }
  [[nodiscard]] trace::Range picked() const { return timeline().scene().pick.value().event.time; }
};

}  // namespace

TEST_CASE_METHOD(AtSample, "the viewer opens on the first rounds, and 0 shows the whole run") {
  CHECK(view().from == 0);
  CHECK(view().until > 3 * Sample::kRound);
  CHECK(view().until < 10 * Sample::kRound);
  CHECK_SAYS(text_of("summary").left(60), "Bottleneck: bank conflicts Accesses to Bs wait.");
  press("0");
  CHECK(view() == Interval{0, 100'000});
}

TEST_CASE_METHOD(AtSample, "the keys and the wheel zoom at the pointer") {
  const Interval before = view();
  const QPoint place = at("core 0/compute", 2500);
  point_at(place);
  const bool by_key = GENERATE(true, false);
  by_key ? press("W") : turn_wheel(place, 2, Qt::ControlModifier);
  CHECK(view().length() < 0.7 * before.length());
  CHECK(cycle_under(place) == near(2500));
  by_key ? press("S") : turn_wheel(place, -2, Qt::ControlModifier);
  CHECK(view().length() == Approx(before.length()));
}

TEST_CASE_METHOD(AtSample, "zooming and panning stop at the ends of the run") {
  for (int i = 0; i < 30; ++i) press("W");
  CHECK(view().length() == Approx(kShortestView));
  for (int i = 0; i < 40; ++i) press("S");
  press("D");
  CHECK(view() == Interval{0, 100'000});
}

TEST_CASE_METHOD(AtSample, "a drag, the keys and the overview pan") {
  const Interval before = view();
  drag(at("core 0/compute", 3000), at("core 0/compute", 1000));
  CHECK(view().from == near(2000));
  CHECK_FALSE(timeline().scene().pick);
  press("D");
  CHECK(view().from > 2500);
  press("A");
  CHECK(view().from == near(2000));
  click_on(find<QWidget>("overview"));
  CHECK(view().middle() == Approx(50'000).margin(200));
  CHECK(view().length() == Approx(before.length()));
}

TEST_CASE_METHOD(AtSample, "each zoom and each whole drag can be undone and redone") {
  std::vector<Interval> seen{view()};
  press("W");
  seen.push_back(view());
  drag(at("core 0/fetch", 3000), at("core 0/fetch", 2000));
  seen.push_back(view());
  drag(at("core 0/fetch", 4000), at("core 0/fetch", 3000));
  const Interval last = view();
  for (; !seen.empty(); seen.pop_back()) {
    press("Ctrl+Z");
    CHECK(view() == seen.back());
  }
  for (int i = 0; i < 3; ++i) press("Ctrl+Shift+Z");
  CHECK(view() == last);
}

TEST_CASE_METHOD(AtSample, "a click shows an event's details and its source line") {
  click(at("core 1/compute", 2900));
  CHECK_SAYS(text_of("selection"), "core 1 / compute Start 2,800 cycles (14.0 µs) Length 200 cycles (1.00 µs)");
  CHECK_SAYS(text_of("selection"), "Waits for core 1 / Bs / bank 1 Source k.cu:6 sum += Bs[2 * x];");
  CHECK(source_line() == Sample::kConflictLine);
  click(at("core 0/fetch", 1100));
  CHECK(source_line() == Sample::kFetchLine);
  press("Esc");
  CHECK_FALSE(timeline().scene().pick);
}

TEST_CASE_METHOD(AtSample, "F and a double click fit the selection") {
  const QPoint place = at("core 0/compute", 1600);
  if (GENERATE(true, false)) {
    click(place);
    press("F");
  } else {
    double_click(place);
  }
  CHECK(view().middle() == Approx(1600));
  CHECK(view().length() == Approx(400 * (1 + (2 * kFitMargin))));
}

TEST_CASE_METHOD(AtSample, "the keys step between events and tracks, and the view follows") {
  click(at("core 0/fetch", 100));
  press(".");
  CHECK(picked() == trace::Range{300, 400});
  for (int i = 0; i < 40; ++i) press(".");
  press(",");
  CHECK(picked() == trace::Range{20'000, 20'300});
  CHECK((view().from <= 20'000 && view().until >= 20'300));
  press("]");
  CHECK_SAYS(text_of("selection"), "core 0 / compute");
}

TEST_CASE_METHOD(AtSample, "a stall leads to its source, even in a folded group") {
  click(at("core 0/fetch", 2350));
  press("C");
  GENERATE(true, false) ? press("B") : click_link("selection", "memory / board port");
  CHECK(picked() == trace::Range{2000, 2900});
  CHECK(rows().contains("memory/board port"));
  CHECK_SAYS(text_of("selection"), "4,096 bytes Effect Another track waits for it");
}

TEST_CASE_METHOD(AtSample, "a dragged range has its length, and its totals by cause and track") {
  // Whole rounds but for their ends, which lie where the tasks of both cores compute.
  drag(at("core 0/fetch", 1600), at("core 0/fetch", 3600), Qt::ShiftModifier);
  wait_until([&] { return text_of("selection").contains("By track"); });
  const Interval range = timeline().scene().range.value();
  CHECK(range.from == near(1600));
  CHECK(range.until == near(3600));
  CHECK_SAYS(text_of("selection"),
             QLocale(QLocale::English).toString(range.length(), 'f', 0).toStdString() + " cycles");
  for (const char* total : {"Fetch 1,200", "Waiting for a port 400", "in the schedule 800", "core 1 / fetch 600"})
    CHECK_SAYS(text_of("selection"), total);
}

TEST_CASE_METHOD(AtSample, "the source pane jumps to the worst lines, and links lead there") {
  click_on(find<QPushButton>("Worst conflict"));
  CHECK(source_line() == Sample::kConflictLine);
  press("J");
  CHECK(source_line() == Sample::kDotLine);
  click_link("collision", "k.cu:6");
  CHECK(source_line() == Sample::kConflictLine);
  click_link("summary", "k.cu:5");
  CHECK(source_line() == Sample::kDotLine);
}

TEST_CASE_METHOD(AtSample, "a search narrows the tracks, and its letters are no commands") {
  const Interval before = view();
  const QStringList all = rows();
  press("/");
  type("core 1 bank");
  CHECK(rows() == QStringList{"core 1", "core 1/Bs", "core 1/Bs/bank 0", "core 1/Bs/bank 1"});
  type("s wasd");
  CHECK(rows().empty());
  CHECK(view() == before);
  press("Esc");
  CHECK(rows() == all);
}

TEST_CASE_METHOD(AtSample, "groups fold, and pinned tracks stay on top") {
  click(at_name("memory/board port", kPinLeft + 10));
  point_at(at("core 1/compute", 500));
  press("P");
  press("C");
  CHECK(rows() == QStringList{"memory/board port", "core 1/compute", "core 0", "core 1", "memory"});
  click(at_name("core 0"));
  CHECK(rows().mid(2, 5) == QStringList{"core 0", "core 0/fetch", "core 0/compute", "core 0/Bs", "core 1"});
  click(at_name("memory/board port", kPinLeft + 10));
  CHECK(rows().front() == "core 1/compute");
}

TEST_CASE_METHOD(AtSample, "events have the colour of their cause in both themes") {
  const bool is_dark = GENERATE(false, true);
  if (is_dark) press("Ctrl+T");
  const Theme& theme = is_dark ? dark_theme() : light_theme();
  CHECK(colour_at(at("core 0/fetch", 1008)) == colour_of(Kind::Fetch, theme));
  CHECK(colour_at(at("core 0/compute", 1415)) == colour_of(Kind::Compute, theme));
  CHECK(colour_at(at("core 0/Bs/bank 1", 1808)) == colour_of(Kind::Conflict, theme));
  CHECK(colour_at(at("core 0/fetch", 1700)) == theme.paper);
}

TEST_CASE_METHOD(User, "events far narrower than a pixel do not vanish") {
  open({write("long.fsim", Sample{.rounds = 5000})});
  press("0");
  const QPoint middle = at("core 0/fetch", 2'500'000);
  const QImage lane = window.grab({middle - QPoint(200, kRowHeight / 2), QSize(400, kRowHeight)}).toImage();
  int columns_with_stall = 0;
  for (int x = 0; x < lane.width(); ++x) {
    bool found = false;
    for (int y = 0; y < lane.height(); ++y) found |= lane.pixelColor(x, y) == colour_of(Kind::Port, light_theme());
    columns_with_stall += found ? 1 : 0;
  }
  CHECK(columns_with_stall == lane.width());
}

TEST_CASE("an axis has round ticks in cycles or in time") {
  const Axis axis{{900, 4100}, 0, 300};
  const auto labels = [&](double cycle_seconds) {
    QStringList all;
    for (const Tick& tick : ticks_of(axis, cycle_seconds)) all << tick.label;
    return all;
  };
  CHECK(labels(0) == QStringList{"1,000", "2,000", "3,000", "4,000"});
  CHECK(labels(5e-9) == QStringList{"5 µs", "10 µs", "15 µs", "20 µs"});
}

TEST_CASE_METHOD(AtSample, "T switches the axis to time, and ? lists the keys") {
  press("T");
  CHECK(timeline().scene().shows_time);
  press("?");
  CHECK_SAYS(text_of("keys"), "F Fit the selection");
}

TEST_CASE_METHOD(AtSample, "the heat map and the example name the bank that conflicts") {
  CHECK_SAYS(text_of("collision"), "A collision at bank 1 Two lanes meet.");
  CHECK_SAYS(text_of("collision"), "0 reads Bs[1] k.cu:6 3 reads Bs[7] k.cu:6");
  const auto& map = find<HeatMap>();
  std::set<QString> with_conflicts;
  for (int x = 0; x < map.width(); x += 3) {
    for (int y = 0; y < map.height(); y += 10) {
      const QString tip = map.tip_at({x, y});
      if (!tip.isEmpty() && !tip.endsWith(" 0 waited")) with_conflicts.insert(tip.section(',', 0, 0));
    }
  }
  CHECK(with_conflicts == std::set<QString>{"Bank 1"});
}

TEST_CASE_METHOD(AtSample, "the schedule picks out what sets II, and its operations lead to their lines") {
  const QTabBar& tabs = *find<QWidget>("hardware").findChild<QTabBar*>();
  click_on(tabs, tabs.tabRect(1).center());
  CHECK(text_of("limit") == "II 2, depth 6. Limit (ports): Bs has too few ports.");
  const auto& chart = find<ScheduleChart>();
  click_on(*chart.viewport(), chart.row_box(1).center());
  CHECK(source_line() == 2);
  click_on(find<QPushButton>("only critical"));
  REQUIRE(chart.operations().size() == 1);
  CHECK(chart.operations()[0].name == "load Bs");
}

}  // namespace fsim::viewer::test
