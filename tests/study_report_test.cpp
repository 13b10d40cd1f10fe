// Study folders read back, and the figures and tables that `fsim report` makes of them.
#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "cli/report_command.h"
#include "model/text.h"
#include "report/escape.h"
#include "report/study_folder.h"
#include "report/study_selection.h"
#include "report/study_words.h"
#include "tests/scenario.h"

namespace fsim::test {
namespace {

namespace fs = std::filesystem;

// A real report, for made-up points to vary.
const Json& sample_report() {
  static const Json report = Scenario("__global__ void k(int* v) { v[threadIdx.x] += 1; }",
                                      "launch: {grid: 4, block: 64}\nargs: {v: {count: 64}}")
                                 .run()
                                 .json;
  return report;
}

Json point(const Json& settings, double milliseconds, double share, const Json& fits = true) {
  Json json = sample_report();
  json.update({{"settings", settings}, {"seconds", milliseconds / 1e3}, {"fits", fits}});
  json["utilization"] = {{"bram18k", 0.01}, {"dsp", share}, {"lut", 0.01}, {"ff", 0.01}, {"uram", 0}};
  return json;
}

Json failed(const Json& settings, const std::string& text = "too many lanes") {
  return {{"settings", settings}, {"error", {{"id", "bad-value"}, {"text", text}}}};
}

Json cell(int cores, int unroll, int partition) {
  return {{"design.cores", cores}, {"design.unroll", unroll}, {"design.partition", partition}};
}

// The lines are written in reverse, since a sweep keeps no order.
class Folder {
 public:
  explicit Folder(std::vector<Json> points, std::size_t planned = 0) {
    std::vector<std::string> keys;
    std::string lines;
    for (std::size_t index = 0; index < points.size(); ++index) {
      for (const auto& item : points[index]["settings"].items()) {
        if (std::ranges::find(keys, item.key()) == keys.end()) keys.push_back(item.key());
      }
      points[index]["index"] = index;
      lines.insert(0, points[index].dump() + "\n");
    }
    files.write(
        "study.json",
        Json{{"format", 1}, {"command", "sweep"}, {"keys", keys}, {"points", std::max(planned, points.size())}}.dump());
    files.write("points.jsonl", lines);
  }

  [[nodiscard]] Study study() const { return read_study(files.path("")); }
  std::string report() { return report_study(files.path(""), warnings); }
  std::string failure() {
    try {
      report();
    } catch (const Error& error) {
      CHECK(error.code() == ExitCode::BadConfig);
      return error.what();
    }
    return "no error";
  }
  [[nodiscard]] std::string read(const std::string& name) const { return files.read("report/" + name); }
  [[nodiscard]] bool has(const std::string& name) const { return fs::exists(files.path("report/" + name)); }
  [[nodiscard]] std::map<std::string, std::string> everything() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : fs::directory_iterator(files.path("report")))
      all[entry.path().filename()] = read(entry.path().filename());
    return all;
  }
  [[nodiscard]] std::vector<double> column(const std::string& name, std::size_t place) const {
    std::vector<double> values;
    const std::vector<std::string> lines = split(trim(read(name)), '\n');
    for (std::size_t line = 1; line < lines.size(); ++line)
      values.push_back(std::stod(split(lines[line], ',').at(place)));
    return values;
  }

  Scenario files{"", ""};
  Warnings warnings;
};

// Time falls with cores and with the lesser of unroll and partition. Only the largest design does not fit.
std::vector<Json> grid() {
  std::vector<Json> points;
  for (const int cores : {1, 2}) {
    for (const int unroll : {1, 4}) {
      for (const int partition : {2, 8}) {
        const double share = 0.04 * cores * (unroll + partition);
        points.push_back(
            point(cell(cores, unroll, partition), 16.0 / cores / std::min(unroll, partition), share, share < 0.8));
      }
    }
  }
  return points;
}

std::vector<std::int64_t> front_of(const Study& study) {
  std::vector<std::int64_t> indices;
  for (const StudyPoint& each : study.points) {
    if (each.pareto) indices.push_back(each.index);
  }
  return indices;
}

class SearchPath {
 public:
  explicit SearchPath(const std::string& path) : saved_(std::getenv("PATH")) { setenv("PATH", path.c_str(), 1); }
  SearchPath(const SearchPath&) = delete;
  SearchPath& operator=(const SearchPath&) = delete;
  ~SearchPath() { setenv("PATH", saved_.c_str(), 1); }

 private:
  std::string saved_;
};

double sum_of_causes(const Json& report) {
  double sum = 0;
  for (const Json& cycles : report["cycles_by_cause"]) sum += cycles.get<double>();
  return sum;
}

}  // namespace

TEST_CASE("cycles by cause add up to the cycles, and show the bottleneck", "[study-report]") {
  Scenario matmul = Scenario::benchmark("matmul");
  const Report starved = matmul.run({"design.unroll=16", "design.partition=1"});
  CHECK(sum_of_causes(starved.json) == starved.cycles());
  // Sixteen lanes share two ports, so at most one cycle in eight does work.
  CHECK(starved.json["cycles_by_cause"]["banks"].get<double>() > 0.8 * starved.cycles());
  // Three blocks on two cores: one core rests for half of the run.
  const Report uneven = matmul.run({"launch.grid=[3, 1]", "design.ping_pong=false"});
  CHECK(uneven.json["cycles_by_cause"]["idle"].get<double>() == Approx(uneven.cycles() / 4).epsilon(0.02));

  const Report program = Scenario::program(R"(
    __global__ void a(int* v) { v[threadIdx.x] = 1; }
    __global__ void b(int* v) { v[threadIdx.x] *= 3; }
    int main() { int* v; cudaMalloc(&v, 256); a<<<1, 64>>>(v); b<<<1, 64>>>(v); b<<<1, 32>>>(v); })")
                             .run();
  CHECK(sum_of_causes(program.json) == program.cycles());
  CHECK(sum_of_causes(program.kernel("b")) == program.kernel("b")["cycles"]);
}

TEST_CASE("the Pareto front has the designs that fit and that none beats", "[study-report]") {
  const Json none = Json::object();
  const Folder folder({point(none, 8, 0.1), point(none, 8, 0.2), point(none, 4, 0.3), point(none, 4, 0.3),
                       point(none, 5, 0.3), point(none, 1, 0.05, false), failed(none), point(none, 2, 0.7)});
  CHECK(front_of(folder.study()) == std::vector<std::int64_t>{0, 2, 3, 7});
}

TEST_CASE("area is counted in LUTs where a chip is unknown", "[study-report]") {
  std::vector<Json> points;
  for (const auto& [time, luts] : {std::pair{4, 100}, {3, 300}, {2, 200}}) {
    points.push_back(point(Json::object(), time, 0, nullptr));
    for (Json& share : points.back()["utilization"]) share = nullptr;
    points.back()["resources"]["lut"] = luts;
  }
  CHECK(front_of(Folder(points).study()) == std::vector<std::int64_t>{0, 2});
}

TEST_CASE("points.csv has a row for each point, and no formulas", "[study-report]") {
  Json built = point({{"a", -2}, {"b", {{"x", 1}, {"y", "z"}}}}, 2, 0.5);
  built.update({{"cycles", 400}, {"resources", {{"bram18k", 1}, {"dsp", 2}, {"lut", 3}, {"ff", 4}, {"uram", 5}}}});
  CHECK(points_csv(Folder({built, failed({{"a", "=1+1"}}, "@no\nway")}).study()) ==
        "a,b,cycles,seconds,bram18k,dsp,lut,ff,uram,conflict_cycles,fits,pareto,error\n"
        R"(-2,"{""x"":1,""y"":""z""}",400,0.002,1,2,3,4,5,0,true,true,)"
        "\n'=1+1,,,,,,,,,,,,'@no way [bad-value]\n");
}

TEST_CASE("a damaged, foreign or newer study is refused where it is wrong", "[study-report]") {
  Folder folder({point({{"a", 1}}, 1, 0.1)});
  const std::string good = folder.files.read("points.jsonl");
  const auto with_line = [&](const std::string& line) {
    folder.files.write("points.jsonl", good + line + "\n");
    return folder.failure();
  };
  const auto with_change = [&](const Json& change) {
    Json line = Json::parse(good);
    line.merge_patch(change);
    return with_line(line.dump());
  };
  CHECK_THAT(with_line("{\"index\": 1, oops"), Mentions({"points.jsonl:2:14:", "not JSON", "[bad-study]"}));
  CHECK_THAT(with_line("[1]"), Mentions({"points.jsonl:2:", "an object"}));
  CHECK_THAT(with_line(std::string(100000, '[')), Mentions({"points.jsonl:2:", "too deeply"}));
  CHECK_THAT(with_change({{"resources", {{"dsp", "many"}}}}), Mentions({":2:", "'resources.dsp'", "whole number"}));
  CHECK_THAT(with_change({{"seconds", nullptr}}), Mentions({":2:", "'seconds' is missing"}));
  CHECK_THAT(with_change({{"settings", {{"a", 2}}}}), Mentions({":2:", "also on line 1"}));
  CHECK_THAT(with_change({{"settings", {{"b", 2}}}}), Mentions({":2:", "'b'", "study.json"}));
  CHECK_THAT(with_change({{"format", 2}}), Mentions({":2:", "newer fsim"}));
  folder.files.write("study.json", R"({"format": 2})");
  CHECK_THAT(folder.failure(), Mentions({"study.json", "format 2", "newer fsim"}));
  folder.files.write("study.json", "{\n\"format\": 1,\nkeys");
  CHECK_THAT(folder.failure(), Mentions({"study.json:3:", "not JSON"}));
  folder.files.write("study.json", R"({"patients": 12})");
  CHECK_THAT(folder.failure(), Mentions({"study.json", "not the study.json of an fsim study"}));
  fs::remove(folder.files.path("study.json"));
  CHECK_THAT(folder.failure(), Mentions({"no study.json", "[bad-study]"}));
  CHECK_FALSE(folder.has(""));
}

TEST_CASE("an unfinished study is reported as unfinished", "[study-report]") {
  Folder folder(grid(), 20);
  folder.files.write("points.jsonl", folder.files.read("points.jsonl") + R"({"index": 8, "sett)");
  folder.report();
  REQUIRE(folder.warnings.all().size() == 1);
  CHECK_THAT(to_string(folder.warnings.all().front()), Mentions({"[unfinished-study]"}));
  for (const char* name : {"report.html", "report.tex", "front-table.tex", "points-table.md"})
    CHECK_THAT(folder.read(name), Mentions({"unfinished", "8 of its 20"}));

  fs::remove(folder.files.path("points.jsonl"));
  CHECK_THAT(folder.report(), Mentions({"Time against area is left out"}));
  CHECK(folder.everything().size() == 2);
}

TEST_CASE("a report has every figure and table, and the same bytes each time", "[study-report]") {
  Folder folder(grid());
  folder.report();
  CHECK(folder.warnings.all().empty());
  for (const std::string name : {"pareto", "heat-map", "causes", "speed-up"}) {
    CAPTURE(name);
    CHECK_THAT(folder.read(name + ".pdf"), Mentions({"%PDF", "%%EOF"}));
    CHECK_THAT(folder.read(name + ".pdf"), !Catch::Contains("/CreationDate"));
    CHECK_THAT(folder.read(name + ".svg"), Mentions({"width=\"317\""}));  // 3.3 inches
    CHECK_THAT(folder.read(name + ".gp"), Mentions({name + ".csv"}));
  }
  CHECK_THAT(folder.read("front-table.tex"), Mentions({"\\toprule", "cores & partition & unroll", "3 & 1 & 8 & 4 &"}));
  CHECK_THAT(folder.read("front-table.md"), Mentions({"|   3 |     1 |         8 |      4 |", " 4.00 |", " 48.0 |"}));
  CHECK_THAT(folder.read("report.html"), Mentions({"src=\"data:image/svg+xml,"}) && !Catch::Contains(".svg\""));
  Folder again(grid());
  again.report();
  CHECK((again.everything() == folder.everything()));
}

TEST_CASE("a figure says what became of the keys that it does not show", "[study-report]") {
  std::vector<Json> points = grid();
  points.erase(points.begin() + 3);
  Folder full(points);
  full.report();
  CHECK_THAT(full.read("report.html"), Mentions({"fastest design that fits: cores 2.", "Hatched"}));
  CHECK(full.column("heat-map.csv", 2) == std::vector<double>{8, 4, 8, 2});
  CHECK(full.column("heat-map.csv", 3) == std::vector<double>{1, 1, 1, 0});
  CHECK(full.column("speed-up.csv", 1) == std::vector<double>{1, 2});

  Folder sparse({point(cell(1, 1, 1), 9, 0.1), point(cell(2, 1, 1), 5, 0.2), point(cell(4, 1, 1), 3, 0.9, false),
                 point(cell(1, 2, 1), 4, 0.2), failed(cell(2, 1, 2))});
  sparse.report();
  CHECK_THAT(sparse.read("report.html"),
             Mentions({"best over cores", "cannot be built", "not evaluated", "too many lanes"}));
  CHECK_THAT(sparse.read("heat-map.csv"), Mentions({"\n0,0,5,1,1,", "\n1,0,4,1,3,", "\n0,1,NaN,0,4,"}));
}

TEST_CASE("a figure whose keys were not swept is left out, and its old files go", "[study-report]") {
  Folder folder(grid());
  folder.report();
  const Folder other({point({{"design.unroll", 1}}, 2, 0.1), point({{"design.unroll", 2}}, 1, 0.2)});
  for (const char* name : {"study.json", "points.jsonl"}) folder.files.write(name, other.files.read(name));
  const Mentions reasons({"left out: the points do not vary design.partition", "do not vary design.cores"});
  CHECK_THAT(folder.report(), reasons);
  CHECK_THAT(folder.read("report.html"), reasons);
  CHECK(folder.has("pareto.pdf"));
  for (const char* name : {"heat-map.pdf", "heat-map.gp", "speed-up.svg", "speed-up.csv"})
    CHECK_FALSE(folder.has(name));
}

TEST_CASE("speed-up stays under the ceiling that the board's bandwidth sets", "[study-report]") {
  Scenario copy("__global__ void k(float* a, float* b) { int i = blockIdx.x * 256 + threadIdx.x; b[i] = a[i]; }",
                "device: pynq-z2\nlaunch: {grid: 256, block: 256}\nargs: {a: {count: 65536}, b: {count: 65536}}");
  std::vector<Json> points;
  for (const int cores : {1, 4, 16}) {
    points.push_back(copy.run({fmt::format("design.cores={}", cores)}).json);
    points.back()["settings"] = {{"design.cores", cores}};
  }
  Folder folder(points);
  folder.report();
  // The board has 16 bits of DDR3 at 1050 MT/s.
  const double ceiling = points[0]["seconds"].get<double>() / (2 * 65536 * 4 / 2.1e9);
  for (const double drawn : folder.column("speed-up.csv", 3)) CHECK(drawn == Approx(ceiling));
  CHECK(folder.column("speed-up.csv", 1).back() > 2);
  CHECK(folder.column("speed-up.csv", 1).back() < ceiling);
  CHECK(copy.run({"memory=cosim"}).json["target"].at("peak_gbps").is_null());
}

TEST_CASE("names from the user stay text in every format", "[study-report]") {
  const std::string unroll = "design.loops.`echo ran`@ink.unroll";
  const std::string partition = "design.arrays.<i>a_b^c&#x;.partition";
  std::vector<Json> points;
  for (const char* value : {"=1+1", "100%s", "''\"1\\", "$x|{y}"}) {
    for (const int factor : {1, 2})
      points.push_back(point({{unroll, factor}, {partition, value}}, 8.0 / factor, 0.1 * factor));
  }
  points[0]["kernels"][0]["name"] = "<script>k</script>";
  Folder folder(points);
  folder.report();
  CHECK_THAT(folder.read("heat-map.svg"),
             Mentions({">`echo ran`@ink.unroll<", "&lt;i>a_b^c&amp;", ">100%s<", ">''\"1\\<", ">$x|{y}<", ">=1+1<"}));
  CHECK_THAT(folder.read("report.html"),
             Mentions({"&#60;script&#62;k"}) && !Catch::Contains("<script") && !Catch::Contains("<i>"));
  CHECK_THAT(folder.read("points-table.tex"), Mentions({R"(\textless{}i\textgreater{}a\_b\textasciicircum{}c\&\#x;)",
                                                        R"(\$x\textbar{}\{y\})", "100\\%s"}));
  CHECK_THAT(folder.read("points-table.md"), Mentions({R"(\<i\>a\_b)", R"(\$x\|{y})"}));
  for (const char* name : {"pareto.csv", "heat-map.csv", "causes.csv"})
    CHECK_THAT(folder.read(name), Mentions({",'=1+1"}) && !Catch::Contains(",=1+1"));
  CHECK(latex_text("[a]--é中\n") == "{[}a{]}-{}-é{[}U+4E2D{]} ");
}

TEST_CASE("a key's values are in order, whatever order a search tried them in", "[study-report]") {
  const Folder folder({failed({{"a", {{"factor", 16}}}}), failed({{"a", "auto"}}), failed({{"a", 16}}),
                       failed({{"a", {{"factor", 4}}}}), failed(Json::object()), failed({{"a", 2}})});
  std::vector<std::string> labels;
  for (const SettingValue& value : values_of(folder.study(), "a")) labels.push_back(value_label(value));
  CHECK(labels == std::vector<std::string>{"default", "2", "16", "auto", "factor 4", "factor 16"});
}

TEST_CASE("numbers keep three digits, and long names their ends", "[study-report]") {
  CHECK(three_digits(0.012345) == "0.0123");
  CHECK(three_digits(9.996) == "10.0");
  CHECK(three_digits(12345.6) == "12,346");
  CHECK(shortened("éabcdefghé", 5) == "éa…hé");
  CHECK(value_label({R"({"dim":2,"factor":4,"type":"cyclic"})"}) == "cyclic 4 dim 2");
}

TEST_CASE("without a working gnuplot the scripts and tables are still written", "[study-report]") {
  Folder folder(grid());
  folder.report();
  const SearchPath path(folder.files.path(""));
  SECTION("it is missing") { CHECK_THAT(folder.failure(), Mentions({"gnuplot-nox", "[gnuplot]"})); }
  SECTION("it stops half way") {
    folder.files.write("gnuplot", "#!/bin/sh\necho %PDF > pareto.pdf\necho 'unknown terminal' >&2\n");
    fs::permissions(folder.files.path("gnuplot"), fs::perms::owner_all);
    CHECK_THAT(folder.failure(), Mentions({"pareto.gp", "unknown terminal", "[gnuplot]"}));
  }
  for (const char* name : {"pareto.gp", "pareto.csv", "speed-up.gp", "front-table.tex"}) CHECK(folder.has(name));
  CHECK_FALSE(folder.has("pareto.pdf"));
  CHECK_THAT(folder.read("report.html"), Mentions({"gnuplot did not draw it"}));
}

TEST_CASE("a report does not write through a link, and says where it cannot write", "[study-report]") {
  Folder folder({point(Json::object(), 1, 0.1)});
  folder.files.write("report", "a file");
  CHECK_THAT(folder.failure(), Mentions({"report'", "[cannot-write]"}));
  fs::rename(folder.files.path("report"), folder.files.path("notes"));
  fs::create_directory(folder.files.path("report"));
  fs::create_symlink("../notes", folder.files.path("report/report.html"));
  folder.report();
  CHECK(folder.files.read("notes") == "a file");
  CHECK_THAT(folder.read("report.html"), Mentions({"<!DOCTYPE html>"}));
}

}  // namespace fsim::test
