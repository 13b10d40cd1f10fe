// What a trace says about a run, against the run's own report.
#include <fmt/format.h>

#include <map>

#include "tests/traced.h"

namespace fsim::test {
namespace {

using trace::Event;
using trace::Kind;
using trace::Track;
using trace::TrackId;

constexpr const char* kPipeline = R"(#include <hls_stream.h>
void produce(const int* in, hls::stream<int>& link) { for (int i = 0; i < 1000; ++i) link << in[i]; }
void consume(hls::stream<int>& link, int* out) {
  for (int i = 0; i < 1000; ++i) {
#pragma HLS pipeline II=4
    link >> out[i]; } }
void top(const int* in, int* out) {
#pragma HLS interface m_axi port=in bundle=a
#pragma HLS interface m_axi port=out bundle=b
#pragma HLS dataflow
  hls::stream<int, 8> link;
  produce(in, link);
  consume(link, out); })";
constexpr const char* kPipelineConfig = "device: zcu102\nargs: {in: {count: 1000}, out: {count: 1000}}";

constexpr const char* kProgram = R"(
__global__ void twice(int* v) { v[blockIdx.x * 64 + threadIdx.x] *= 2; }
__global__ void clear(int* v) { v[threadIdx.x] = 0; }
int main() {
  static int host[1024];
  int* v;
  cudaMalloc(&v, sizeof host);
  cudaMemcpy(v, host, sizeof host, cudaMemcpyHostToDevice);
  for (int i = 0; i < 500; ++i) twice<<<16, 64>>>(v);
  clear<<<1, 32>>>(v);
  cudaMemcpy(host, v, 256, cudaMemcpyDeviceToHost);
})";

struct Sums {
  std::map<std::string, Cycles> busy;  // by task
  std::map<std::string, Cycles> stalled;
  std::map<std::string, int> tracks;
  std::int64_t port_bytes = 0;
};

// Of the tracks whose path begins so. The events of each task must cover the run.
Sums add_up(const Traced& traced, const std::string& prefix) {
  const trace::Contents& contents = traced.reader.contents();
  Sums sums;
  for (const TrackId track : trace::select_tracks(contents, {})) {
    if (!contents.path_of(track).starts_with(prefix)) continue;
    const trace::Totals totals = traced.reader.totals(track, traced.whole());
    if (contents.tracks[track].type == Track::Type::Port) sums.port_bytes += totals.amount;
    if (contents.tracks[track].type != Track::Type::Task) continue;
    Cycles covered = 0;
    for (const Event& event : traced.events(track)) covered += event.time.length();
    CHECK(covered == contents.cycles);
    const std::string& task = contents.tracks[track].name;
    ++sums.tracks[task];
    for (const Kind kind : {Kind::Fetch, Kind::Compute, Kind::Write, Kind::Conflict})
      sums.busy[task] += totals.shares[kind];
    for (const Kind kind : {Kind::Bank, Kind::Port, Kind::Dram, Kind::Drain}) sums.stalled[task] += totals.shares[kind];
    // The report counts a wait at a FIFO as a stall, but not a wait for the other half of a doubled buffer.
    if (contents.sources[0].path.ends_with(".cpp")) sums.stalled[task] += totals.shares[Kind::Buffer];
  }
  return sums;
}

void check_against_report(const Traced& traced, const Json& kernel, const std::string& prefix, double tolerance) {
  Sums sums = add_up(traced, prefix);
  for (const Json& task : kernel["tasks"]) {
    CAPTURE(task);
    // The last state of a dataflow process may lie past the end of the run.
    const double stall = task["stall_cycles"];
    const double room = (kernel["cycles"].get<double>() * sums.tracks[task["name"]]) - stall;
    CHECK(sums.busy[task["name"]] == Approx(std::min(task["busy_cycles"].get<double>(), room)).epsilon(tolerance));
    CHECK(sums.stalled[task["name"]] == Approx(stall).epsilon(tolerance));
  }
  double bytes = 0;
  for (const Json& port : kernel["ports"])
    bytes += port["read_bytes"].get<double>() + port["written_bytes"].get<double>();
  CHECK(sums.port_bytes == Approx(bytes).epsilon(tolerance));
}

Cycles overlap(const Traced& traced, const std::string& core) {
  const TrackId compute = traced.track(core + "/compute");
  Cycles both = 0;
  for (const Event& fetch : traced.events(traced.track(core + "/fetch"))) {
    if (fetch.kind == Kind::Fetch) both += traced.reader.totals(compute, fetch.time).shares[Kind::Compute];
  }
  return both;
}

}  // namespace

TEST_CASE("tracing leaves the prediction as it is, and the tracks add up to it") {
  const auto [folder, source, config, overrides] = GENERATE(table<std::string, std::string, std::string, Overrides>({
      {"matmul", "kernel.cu", "config.yaml", {"design.cores=4"}},
      {"matmul", "fcuda.cu", "fcuda.yaml", {}},
      {"transpose", "kernel.cu", "config.yaml", {"define.PAD=0"}},
      {"float-sum", "kernel.cl", "config.yaml", {}},
      {"float-sum", "kernel.cl", "tree.yaml", {}},
      {"reference/axi-mm2-dataflow", "kernel.cpp", "config.yaml", {}},
  }));
  const bool exact = GENERATE(false, true);
  CAPTURE(folder, config, exact);
  const std::string path = "benchmarks/" + folder + "/";
  Scenario scenario(project_file(path + source), project_file(path + config), source);
  const Traced traced(scenario, source, overrides, exact);
  const Report report = scenario.run(overrides, exact);
  CHECK(traced.report == report.bytes);
  CHECK(traced.reader.contents().report == report.bytes);
  CHECK(traced.reader.contents().cycles == report.cycles());
  check_against_report(traced, report.json["kernels"][0], "", report.json["exact"] ? 0 : 0.01);
}

TEST_CASE("what is fast-forwarded is a marked repeat") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const bool exact = GENERATE(false, true);
  const Traced traced(scenario, "kernel.cu", {}, exact);
  const std::vector<Event> events = traced.events(traced.track("core 0/compute"));
  CHECK(Json::parse(traced.report)["exact"] == exact);
  CHECK(std::ranges::all_of(events, [](const Event& event) { return event.repeat == kNone; }) == exact);
}

TEST_CASE("fetch overlaps compute only with ping-pong") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced serial(scenario, "kernel.cu", small_matmul({"design.ping_pong=false"}), true);
  const Traced doubled(scenario, "kernel.cu", small_matmul({"design.ping_pong=true"}), true);
  for (const std::string core : {"core 0", "core 1", "core 2", "core 3"}) {
    const Cycles fetching = doubled.reader.totals(doubled.track(core + "/fetch"), doubled.whole()).shares[Kind::Fetch];
    CHECK(overlap(serial, core) == 0);
    CHECK(overlap(doubled, core) > fetching / 2);
  }
}

TEST_CASE("a conflict names its line and its bank") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const Traced traced(scenario, "kernel.cu", small_matmul(), true);
  const trace::Contents& contents = traced.reader.contents();
  const std::vector<Event> events = traced.events(traced.track("core 0/compute"));
  const auto conflict = std::ranges::find(events, Kind::Conflict, &Event::kind);
  REQUIRE(conflict != events.end());
  const trace::Place place = contents.labels[conflict->label].place;
  CHECK(place.line == 17);
  CHECK(contents.sources[place.source].text == scenario.read("kernel.cu"));
  CHECK_THAT(contents.path_of(conflict->blame), Catch::StartsWith("core 0/arrays/Bs/bank "));
  // Eight lanes read eight columns, from two banks.
  const auto array = std::ranges::find(contents.arrays, "Bs", &trace::Array::name);
  REQUIRE(array->collision);
  CHECK(array->collision->accesses.size() == 4);
  CHECK(std::ranges::max(contents.lines, {}, &trace::Line::conflict_cycles).place == place);
}

TEST_CASE("a DRAM channel that reorders its bursts shows all their bytes, one at a time") {
  const Scenario scenario = Scenario::benchmark("vector-add");
  const Traced traced(scenario, "kernel.cu", {"design.cores=8", "design.unroll=16"}, true);
  const trace::Totals channel = traced.reader.totals(traced.track("off-chip memory/DRAM channel 0"), traced.whole());
  CHECK(channel.amount == add_up(traced, "core").port_bytes);
  const Json report = Json::parse(traced.report);
  const double least_seconds =
      static_cast<double>(channel.amount) / 1e9 / report["target"]["peak_gbps"]["dram"].get<double>();
  CHECK(channel.shares[Kind::Fetch] + channel.shares[Kind::Write] >=
        least_seconds * 1e9 / traced.reader.contents().clock_ns);
}

TEST_CASE("a producer waits at its full FIFO for its consumer") {
  const Scenario scenario(kPipeline, kPipelineConfig, "kernel.cpp");
  const Traced traced(scenario, "kernel.cpp");
  check_against_report(traced, Json::parse(traced.report)["kernels"][0], "", 0);
  const TrackId consumer = traced.track("core 0/consume");
  Cycles waited = 0;
  for (const Event& event : traced.events(traced.track("core 0/produce")))
    waited += event.kind == Kind::Buffer && event.blame == consumer ? event.time.length() : 0;
  CHECK(waited == Approx(3 * 1000).epsilon(0.05));
  CHECK(traced.reader.totals(traced.track("core 0/FIFOs/link"), traced.whole()).amount == 1000);
}

TEST_CASE("a program's trace has its copies and launches in order") {
  Scenario scenario = Scenario::program(kProgram);
  const Traced traced(scenario, "main.cu");
  const Report report = scenario.run();
  const trace::Contents& contents = traced.reader.contents();
  CHECK(traced.report == report.bytes);
  CHECK(contents.cycles == Approx(report.json["program"]["seconds"].get<double>() * 1e9 / contents.clock_ns).margin(1));
  for (const std::string kernel : {"twice", "clear"}) check_against_report(traced, report.kernel(kernel), kernel, 0.01);

  const TrackId host = traced.track("host program");
  const std::vector<Event> events = traced.events(host);
  CHECK(traced.reader.totals(host, traced.whole()).shares[Kind::Compute] == report.cycles());
  CHECK(std::ranges::count(events, Kind::Compute, &Event::kind) == 501);
  CHECK(events.front().amount == 4096);
  CHECK(contents.labels[events.front().label].place.line == 8);
  CHECK(events.back().amount == 256);
}

TEST_CASE("an exact run that is bound to pass the limit is told its size") {
  const Scenario scenario = Scenario::benchmark("matmul");
  const double events = Traced(scenario, "kernel.cu", {}, true).reader.event_count();
  const std::string message =
      failure_of([&] { Traced(scenario, "kernel.cu", {"limits.trace_events=100000"}, true); }).message;
  REQUIRE_THAT(message, Mentions({"about ", "[trace-limit]"}));
  CHECK(std::stod(message.substr(message.find("about ") + 6)) == Approx(events).epsilon(0.1));
}

TEST_CASE("a trace that is too large is refused, and the old one is kept") {
  const auto [source, text, config] = GENERATE(table<std::string, std::string, std::string>({
      {"kernel.cu", project_file("benchmarks/matmul/kernel.cu"), project_file("benchmarks/matmul/config.yaml")},
      {"kernel.cpp", kPipeline, kPipelineConfig},
      {"main.cu", kProgram, ""},
  }));
  const Scenario scenario(text, config, source);
  scenario.write("run.fsim", "old");
  const Failure failure = failure_of([&] { Traced(scenario, source, {"limits.trace_events=1000"}, true); });
  CHECK(failure.exit_code == 5);
  CHECK_THAT(failure.message, Mentions({"limits.trace_events", "[trace-limit]"}));
  CHECK(scenario.read("run.fsim") == "old");
}

}  // namespace fsim::test
