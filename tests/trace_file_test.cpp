// The file of a trace: its levels of detail, its faults, and its exports.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

#include "cli/trace_commands.h"
#include "tests/traced.h"

namespace fsim::test {
namespace {

using trace::Event;
using trace::Kind;
using trace::TrackId;

Cycles busy_in(const trace::Totals& totals) {
  return totals.shares[Kind::Fetch] + totals.shares[Kind::Compute] + totals.shares[Kind::Write] +
         totals.shares[Kind::Conflict];
}

struct Waves {
  std::map<std::string, std::map<std::string, std::int64_t>> times;  // by signal, then by value: how long it holds
  std::int64_t end = 0;
};

Waves read_waves(const std::string& vcd) {
  std::istringstream words(vcd);
  std::map<std::string, std::string> names;  // by code
  std::vector<std::string> scopes;
  for (std::string word, type, size, code, name; words >> word && word != "$enddefinitions";) {
    if (word == "$scope" && words >> type >> name) scopes.push_back(name);
    if (word == "$upscope") scopes.pop_back();
    if (word == "$var" && words >> type >> size >> code >> name)
      names[code] = fmt::format("{}.{}", fmt::join(scopes, "."), name);
  }
  Waves waves;
  std::map<std::string, std::string> values;  // by code
  for (std::string word, code; words >> word;) {
    if (word[0] == '#') {
      const std::int64_t now = std::stoll(word.substr(1));
      for (const auto& [signal, value] : values) waves.times[names.at(signal)][value] += now - waves.end;
      waves.end = now;
    } else if (word[0] == 's' && words >> code) {
      values[code] = word.substr(1);
    } else if (word[0] != '$') {
      values[word.substr(1)] = word[0];
    }
  }
  return waves;
}

}  // namespace

TEST_CASE("equal runs write equal traces") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced first(scenario, "kernel.cu");
  const std::string bytes = scenario.read("run.fsim");
  const Traced second(scenario, "kernel.cu");
  CHECK((scenario.read("run.fsim") == bytes));
}

TEST_CASE("spans at any zoom are few, and lose nothing of the events") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced traced(scenario, "kernel.cu", {}, true);
  const TrackId track = traced.track("off-chip memory/DRAM channel 0");
  const std::vector<Event> events = traced.events(track);
  REQUIRE(events.size() > 10000);
  trace::Totals expected;
  for (const Event& event : events) {
    expected.shares[event.kind] += event.time.length();
    expected.amount += event.amount;
  }
  for (const double pixels : {10, 1000, 100000}) {
    const auto spans = traced.reader.spans(track, traced.whole(), static_cast<double>(traced.whole().end) / pixels);
    trace::Totals sum;
    for (const trace::Span& span : spans) sum.add(span.totals);
    CHECK(spans.size() <= 2 * pixels);
    CHECK(sum.shares == expected.shares);
    CHECK(sum.amount == expected.amount);
  }
}

TEST_CASE("a trace of format 1 still opens") {
  const trace::Reader reader(FSIM_SOURCE_DIR "/tests/traces/format-1.fsim");
  const trace::Contents& contents = reader.contents();
  const Json report = Json::parse(contents.report);
  const Json& tasks = report["kernels"][0]["tasks"];
  CHECK(contents.cycles == report["cycles"]);
  CHECK_THAT(contents.sources.at(0).text, Mentions({"__global__ void matmul"}));
  for (const Json& task : tasks) {
    const TrackId track = trace::select_tracks(contents, {"core 0/" + task["name"].get<std::string>()}).at(0);
    CHECK(busy_in(reader.totals(track, {0, contents.cycles})) == task["busy_cycles"]);
    CHECK(reader.event_at(track, contents.cycles - 1));
  }
  CHECK_FALSE(reader.schedule(0).operations.empty());
}

TEST_CASE("a file that is not a whole trace of this format says what it is") {
  constexpr int kPage = 4096;
  const std::string sound = project_file("tests/traces/format-1.fsim");
  const auto changed = [&](int at, const std::string& bytes) {
    return std::string(sound).replace(at, bytes.size(), bytes);
  };
  const Scenario folder("", "");
  for (const auto& [content, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"cycles: 100\n", "not a trace"},
           {changed(68, "GPKG"), "not a trace"},
           {sound.substr(0, 50), "cut short"},
           {sound.substr(0, sound.size() - kPage), "cut short"},
           {changed(63, "\2"), "needs a newer fsim"},
           {changed(kPage, std::string(sound.size() - kPage, '?')), "damaged"},
       }) {
    folder.write("bad.fsim", content);
    const Failure failure = failure_of([&] { export_trace({folder.path("bad.fsim"), folder.path("out.json")}); });
    CHECK(failure.exit_code == 2);
    CHECK_THAT(failure.message, Mentions({"bad.fsim: error:", words, "[bad-trace]"}));
    CHECK_FALSE(std::filesystem::exists(folder.path("out.json")));
  }
}

TEST_CASE("Perfetto's slices never overlap on a thread, and add up as the events do") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced traced(scenario, "kernel.cu", small_matmul({"clock_ns=3.33"}), true);
  export_trace({scenario.path("run.fsim"), scenario.path("out.json")});
  const Json exported = Json::parse(scenario.read("out.json"));
  std::map<int, TrackId> tracks;  // by thread, as are the others
  std::map<int, std::int64_t> ends;
  std::map<int, Cycles> cycles;
  int overlaps = 0;
  double worst_error = 0;
  for (const Json& record : exported["traceEvents"]) {
    const int thread = record["tid"];
    if (record["name"] == "thread_name") tracks[thread] = traced.track(record["args"]["name"]);
    if (record["ph"] != "X") continue;
    const std::int64_t start = std::llround(record["ts"].get<double>() * 1000);
    overlaps += start < ends[thread] ? 1 : 0;
    ends[thread] = start + std::llround(record["dur"].get<double>() * 1000);
    cycles[thread] += record["args"]["cycles"].get<Cycles>();
    const double last = record["args"]["start"].get<double>() + record["args"]["cycles"].get<double>();
    worst_error = std::max(worst_error, std::abs(ends[thread] - (3.33 * last)));
  }
  CHECK(overlaps == 0);
  CHECK(worst_error < 0.501);
  CHECK(tracks.size() == trace::select_tracks(traced.reader.contents(), {}).size());
  for (const auto& [thread, track] : tracks)
    CHECK(cycles[thread] == traced.whole().end - traced.reader.totals(track, traced.whole()).shares[Kind::Idle]);
}

TEST_CASE("GTKWave's converter reads the VCD back") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const auto [clock, units] = GENERATE(table<std::string, int>({{"clock_ns=5", 5}, {"clock_ns=3.33", 3330}}));
  const Traced traced(scenario, "kernel.cu", small_matmul({clock}), true);
  export_trace({scenario.path("run.fsim"), scenario.path("out.vcd")});
  const std::string convert = "cd '" + scenario.path("") + "' && vcd2fst out.vcd out.fst && fst2vcd out.fst > back.vcd";
  REQUIRE(std::system(convert.c_str()) == 0);
  Waves waves = read_waves(scenario.read("back.vcd"));
  const Report report{Json::parse(traced.report)};
  CHECK(waves.end == report.cycles() * units);
  for (const Json& task : report.rows("tasks")) {
    std::int64_t busy = 0;
    for (int core = 0; core < 4; ++core)
      busy += waves.times[fmt::format("matmul.core_{}.{}.busy", core, task["name"].get<std::string>())]["1"];
    CHECK(busy == task["busy_cycles"].get<Cycles>() * units);
  }
  const trace::Totals compute = traced.reader.totals(traced.track("core 1/compute"), traced.whole());
  CHECK(waves.times["matmul.core_1.compute.kind"]["conflict"] == compute.shares[Kind::Conflict] * units);
}

TEST_CASE("an export keeps to its range and its tracks") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced traced(scenario, "kernel.cu", small_matmul(), true);
  ExportOptions options{
      scenario.path("run.fsim"), scenario.path("out.vcd"), 1000, 3000, {"CORE 2/c*e", "core 3/fetch"}};
  export_trace(options);
  Waves waves = read_waves(scenario.read("out.vcd"));
  CHECK(waves.times.size() == 6);
  CHECK(waves.end == std::int64_t{3000} * 5);
  CHECK(waves.times["matmul.core_2.compute.busy"]["1"] ==
        5 * busy_in(traced.reader.totals(traced.track("core 2/compute"), {1000, 3000})));

  const auto refusal = [&] { return failure_of([&] { export_trace(options); }).message; };
  options.from = 3000;
  CHECK_THAT(refusal(), Mentions({"--from", "[command-line]"}));
  options = {options.trace, options.to, {}, {}, {"core 0/fetsh"}};
  CHECK_THAT(refusal(), Mentions({"core 0/fetch", "[command-line]"}));
  options = {options.trace, scenario.path("out.txt")};
  CHECK_THAT(refusal(), Mentions({".json", ".png", "[command-line]"}));
  options.to = scenario.path("absent/out.json");
  CHECK_THAT(refusal(), Mentions({"absent/out.json", "[cannot-write]"}));
}

}  // namespace fsim::test
