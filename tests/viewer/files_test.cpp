// Opening, comparing, reloading and exporting, and what real runs and studies look like.
#include <QDir>
#include <QHeaderView>
#include <QTableView>
#include <QXmlStreamReader>

#include "profiler-gui/kind_style.h"
#include "profiler-gui/pareto_plot.h"
#include "report/trace/database.h"
#include "tests/viewer/user.h"

namespace fsim::viewer::test {
namespace {

QStringList texts_of(const QByteArray& svg) {
  QStringList texts;
  QXmlStreamReader reader(svg);
  while (!reader.atEnd()) {
    if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
      texts << reader.readElementText();
  }
  CHECK_FALSE(reader.hasError());
  return texts;
}

QStringList on_matmul(const QString& command, const QString& config, const QStringList& more) {
  const QString folder = FSIM_SOURCE_DIR "/benchmarks/matmul/";
  return QStringList{command, folder + "kernel.cu", "--config", folder + config} + more;
}

}  // namespace

TEST_CASE_METHOD(User, "dropped traces open, alone or side by side") {
  const QString a = write("a.fsim", Sample{});
  const QString b = write("b.fsim", Sample{.rounds = 50, .unroll = 16});
  drop({a});
  CHECK(window.windowTitle() == "a.fsim – fsim-view");
  GENERATE(true, false) ? drop({a, b}) : drop({b}, Qt::ShiftModifier);
  CHECK(window.windowTitle() == "a.fsim and b.fsim – fsim-view");
  for (const char* words : {"B is 2.00 times as fast as A", "design.unroll 8 16", "Cycles 100,000 50,000 −50%"})
    CHECK_SAYS(text_of("differences"), words);
}

TEST_CASE_METHOD(User, "two runs share one axis of time, whatever their clocks") {
  choose_file("Ctrl+O", write("a.fsim", Sample{}));
  choose_file("Ctrl+D", write("b.fsim", Sample{.clock_ns = 2.5}));
  const Interval before = view();
  drag(at("core 0/fetch", 5000, 1), at("core 0/fetch", 1000, 1));
  CHECK(view(0).from == Approx(before.from + 2000).margin(20));
  CHECK(view(1).from == Approx(2 * view(0).from));
  CHECK(view(1).until == Approx(2 * view(0).until));
}

TEST_CASE_METHOD(User, "a changed trace is reloaded, and keeps its view, pins and selection") {
  open_sample();
  click(at("core 1/compute", 2500));
  press("P");
  press("W");
  const Interval before = view();
  write("run.fsim", Sample{.rounds = 200});
  wait_until([&] { return text_of("summary").contains("200,000 cycles"); });
  CHECK(view() == before);
  CHECK(rows().front() == "core 1/compute");
  CHECK_SAYS(text_of("selection"), "Start 2,400 cycles");
  press("0");
  CHECK(view().until == 200'000);
}

TEST_CASE_METHOD(User, "a trace that goes missing is reported, stays on the screen, and may come back") {
  open_sample();
  QFile::remove(path("run.fsim"));
  wait_until([&] { return text_of("notice").contains("run.fsim"); });
  click(at("core 0/fetch", 1100));
  CHECK_SAYS(text_of("selection"), "Start 1,000 cycles");
  write("run.fsim", Sample{.rounds = 7});
  wait_until([&] { return text_of("notice").isEmpty(); });
  CHECK_SAYS(text_of("summary"), "7,000 cycles");
}

TEST_CASE_METHOD(User, "a bad file gets a message in the window and on the command line") {
  open_sample();
  QByteArray bytes = read("run.fsim");
  constexpr int kFormatByte = 63;  // of SQLite's header, the last of user_version
  write("short.fsim", bytes.left(bytes.size() / 2));
  write("newer.fsim", bytes.replace(kFormatByte, 1, "\x7f"));
  write("foreign.fsim", "int main() {}\n");
  QDir(path("")).mkdir("folder");
  for (const auto& [name, words] : {std::pair{"short.fsim", "cut short"},
                                    {"newer.fsim", "newer"},
                                    {"foreign.fsim", "not a"},
                                    {"missing.fsim", "[cannot-read]"},
                                    {"folder", "[bad-study]"}}) {
    drop({path(name)});
    CHECK_SAYS(text_of("notice"), name);
    CHECK_SAYS(text_of("notice"), words);
    CHECK(window.windowTitle() == "run.fsim – fsim-view");
    const Outcome outcome = run("fsim-view", {name});
    CHECK(outcome.exit_code == 2);
    CHECK_SAYS(outcome.errors, words);
  }
  click_on(find<QWidget>("dismiss"));
  CHECK(text_of("notice").isEmpty());
  CHECK_SAYS(run("fsim-view", {"run.fsim"}).errors, "[no-display]");
}

TEST_CASE_METHOD(User, "damage that shows only at a closer zoom is reported, and the window lives on") {
  write("run.fsim", Sample{.rounds = 1000});
  trace::Database(path("run.fsim").toStdString(), true,
                  [](const std::string& reason) { return Error(ExitCode::Internal, "internal", {}, reason); })
      .execute(
          "UPDATE tiles SET data = x'00' WHERE grain = 1 AND start BETWEEN 400000 AND 600000 AND "
          "track = (SELECT id FROM tracks WHERE name = 'board port')");
  open({path("run.fsim")});
  click_on(find<QWidget>("overview"), QPoint(find<QWidget>("overview").width() * 6 / 10, 10));
  wait_until([&] { return text_of("notice").contains("[bad-trace]"); });
  CHECK(colour_at(at("core 0/Bs/bank 0", (std::ceil(view().from / 1000) * 1000) + 415)) ==
        colour_of(trace::Kind::Compute, light_theme()));
  const Outcome outcome = run("fsim-view", {"run.fsim", "--to", "t.png", "--from", "600000", "--until", "601000"});
  CHECK(outcome.exit_code == 2);
  CHECK_FALSE(QFile::exists(path("t.png")));
}

TEST_CASE_METHOD(User, "the current view is exported as it is on the screen") {
  open_sample();
  double_click(at("core 0/compute", 2500));
  press("/");
  type("compute");
  choose_file("Ctrl+E", path("view.svg"));
  const QStringList texts = texts_of(read("view.svg"));
  CHECK(texts.count("dot") == 2);
  CHECK(texts.contains("2,500"));
  CHECK_FALSE(texts.contains("fetch"));
}

TEST_CASE_METHOD(User, "pictures of a range and of chosen tracks need no display, and repeat exactly") {
  write("run.fsim", Sample{});
  for (const QString name : {"a.svg", "a.pdf", "a.png", "b.svg", "b.pdf", "b.png"}) {
    const Outcome outcome = run("fsim", {"export", "run.fsim", "--to", name, "--from", "5000", "--until", "8000",
                                         "--tracks", "core 1/fetch", "--tracks", "port"});
    CHECK(outcome.exit_code == 0);
    CHECK(outcome.errors.isEmpty());
    CHECK((read(name) == read("a" + name.mid(1))));
  }
  const QStringList texts = texts_of(read("a.svg"));
  CHECK(texts.count("fetch B") == 6);  // three rounds, on two tracks
  for (const char* text : {"core 1", "board port", "6,000", "30%", "90%", "Waiting for a port"})
    CHECK(texts.contains(text));
  for (const char* text : {"core 0", "compute", "Compute", "4,000"}) CHECK_FALSE(texts.contains(text));
  CHECK(read("a.pdf").startsWith("%PDF"));
  CHECK_FALSE(read("a.pdf").contains("CreationDate"));
  CHECK(QImage(path("a.png")).width() > 2000);
}

TEST_CASE_METHOD(User, "a picture that cannot be made leaves the old one") {
  write("run.fsim", Sample{});
  write("old.svg", "old");
  for (const auto& [options, words] : {std::pair{"--to old.svg --track bord", "no track matches"},
                                       {"--to old.svg --from 100000", "100000 cycles"},
                                       {"--to old.svg --until soon", "takes a cycle"},
                                       {"--to old.jpg", ".svg, .pdf or .png"},
                                       {"--to nowhere/old.svg", "[cannot-write]"},
                                       {"--from 5", "need --to"}}) {
    const Outcome outcome = run("fsim-view", QString("run.fsim ").append(options).split(' '));
    CHECK(outcome.exit_code == 2);
    CHECK_SAYS(outcome.errors, words);
    CHECK(read("old.svg") == "old");
  }
}

TEST_CASE_METHOD(User, "the matmul on four cores shows its overlap, its saturated port and its conflict") {
  const bool ping_pong = GENERATE(false, true);
  const QString setting = QString("design.ping_pong=") + (ping_pong ? "true" : "false");
  REQUIRE(run("fsim", on_matmul("run", "four-cores.yaml", {"--set", setting, "--trace", "run.fsim"})).exit_code == 0);
  open({path("run.fsim")});
  int overlaps = 0;
  for (int step = 0; step < 100; ++step) {
    const double cycle = view().from + (view().length() * step / 100);
    const auto shows = [&](const char* track, trace::Kind kind) {
      return colour_at(at(track, cycle) - QPoint(0, 7)) == colour_of(kind, light_theme());
    };
    overlaps += shows("core 0/fetch", trace::Kind::Fetch) && shows("core 0/compute", trace::Kind::Compute) ? 1 : 0;
  }
  CHECK((ping_pong ? overlaps > 20 : overlaps == 0));
  CHECK(text_of("summary").contains(QRegularExpression(R"(gmem0 read \d+% saturated)")) == ping_pong);
  click_link("summary", "gmem0 read");
  CHECK_SAYS(text_of("selection"), "core 0 / ports / gmem0 read");
  // Bs[k][tx] has 16 different elements in a trip, so cyclic banks 0 to 3 each get every fourth.
  CHECK_SAYS(text_of("collision"), "A collision at bank 0");
  CHECK_SAYS(text_of("collision"), "reads Bs[0][4] kernel.cu:17");
}

TEST_CASE_METHOD(User, "a study's plot and table choose a point, whose report is shown") {
  REQUIRE(
      run("fsim", on_matmul("sweep", "config.yaml", {"--set", "sweep={design.partition: [1, 2, 4]}", "--out", "study"}))
          .exit_code == 0);
  drop({path("study")});
  // Four banks of two ports are the fewest that serve 8 lanes.
  CHECK_SAYS(text_of("report"), "--set design.partition=4 Bottleneck: compute");
  const auto& plot = find<ParetoPlot>();
  click_on(plot, plot.position_of(0).toPoint());
  CHECK_SAYS(text_of("report"), "--set design.partition=1 Bottleneck: bank conflicts");
  const auto& table = find<QTableView>();
  click_on(*table.horizontalHeader(), QPoint(10, 8));
  click_on(*table.viewport(), table.visualRect(table.model()->index(1, 1)).center());
  CHECK_SAYS(text_of("report"), "--set design.partition=2");
  choose_file("Ctrl+E", path("front.svg"));
  CHECK(texts_of(read("front.svg")).contains("Pareto front"));
}

}  // namespace fsim::viewer::test
