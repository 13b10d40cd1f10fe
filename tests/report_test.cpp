// The reports, and the devices that they measure a design against.
#include <algorithm>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

void check_keys(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    CAPTURE(key);
    CHECK(object.contains(key));
  }
}

}  // namespace

TEST_CASE("the JSON report has the fields that scripts rely on") {
  const Report report = Scenario::benchmark("matmul").run();
  CHECK(report.json["format"] == 1);
  CHECK(report.json["seconds"] == Approx(report.cycles() * 5e-9));
  CHECK(report.json["utilization"]["dsp"] == Approx(report.resource("dsp") / 2520).margin(1e-6));
  CHECK(report.json["provenance"]["config"]["design"]["unroll"] == 8);
  check_keys(report.json, {"exact", "unreported_resources", "fits", "diagnostics"});
  check_keys(report.json["resources"], {"bram18k", "dsp", "lut", "ff", "uram"});
  check_keys(report.json["kernels"][0], {"name", "launches", "cycles", "resources"});
  check_keys(report.task("fetch"), {"kind", "calls", "busy_cycles", "stall_cycles", "dsp_busy"});
  check_keys(report.loop("dot"), {"file", "line", "task", "pipelined", "trip", "ii", "depth", "cycles", "limit"});
  check_keys(report.array("As"), {"banks", "layout", "bram18k", "conflicts"});
  check_keys(report.port("A"), {"name", "read_bytes", "written_bytes", "bursts", "busy"});
}

TEST_CASE("equal inputs give equal bytes") {
  Scenario scenario = Scenario::benchmark(GENERATE("hotspot", "dot"));
  scenario.set({"design.cores=3"});
  CHECK(scenario.run().bytes == scenario.run().bytes);
}

TEST_CASE("the provenance has the hash of each source") {
  Scenario scenario("__global__ void k(int* v) { v[0] =\n#include \"value.h\"\n; }",
                    "launch: {grid: 1, block: 1}\nargs: {v: {count: 1}}\ndefine: {abc: 1}");
  scenario.write("value.h", "abc");
  const Json sources = scenario.run().json["provenance"]["sources"];
  CHECK(sources.size() == 2);
  // The first example of FIPS 180.
  CHECK(sources[scenario.path("value.h")] == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("the text report leads with the answer and fits a screen") {
  const std::string text = Scenario::benchmark(GENERATE("matmul", "dot", "coulomb")).run().text;
  CHECK(text.starts_with("Time "));
  CHECK(text.find("\nFits ") < text.find("\nBottleneck "));
  CHECK(text.find("\nBottleneck ") < text.find("\nTask "));
  CHECK(std::ranges::count(text, '\n') <= 45);
}

TEST_CASE("a design fits if it stays within the budget, with the cores that HLS does not report") {
  Scenario coulomb = Scenario::benchmark("coulomb");
  const Report report = coulomb.run();
  const double reported = report.json["utilization"]["lut"];
  const double all = (report.resource("lut") + report.json["unreported_resources"]["lut"].get<double>()) / 274080;
  REQUIRE(all > reported + 0.01);
  CHECK(coulomb.run({"budget=" + std::to_string(all + 0.001)}).json["fits"] == true);
  CHECK(coulomb.run({"budget=" + std::to_string(all - 0.001)}).json["fits"] == false);
}

TEST_CASE("a part is found in any spelling, and an unknown chip of a known family has no verdict") {
  Scenario walsh = Scenario::benchmark("walsh");
  CHECK(walsh.run({"device=XC7Z020-CLG484-1"}).json["utilization"] ==
        walsh.run({"device=xc7z020clg400-1"}).json["utilization"]);
  const Report unknown = walsh.run({"device=xc7a35t"});
  CHECK(unknown.json["fits"].is_null());
  CHECK_THAT(unknown.warnings, Mentions({"artix7", "[unknown-chip]"}));
}

TEST_CASE("a board can be a file of the user's") {
  Scenario add = Scenario::benchmark("vector-add");
  std::string board = project_file("configs/boards/zcu102.yaml");
  add.write("mine.yaml", board);
  CHECK(add.run({"device=" + add.path("mine.yaml")}).cycles() == add.run().cycles());
  add.write("mine.yaml", board.replace(board.find("2133\n"), 4, "200"));
  CHECK(add.run({"device=" + add.path("mine.yaml")}).json["seconds"] >= 12e6 / (200e6 * 8));
}

TEST_CASE("a faster clock takes more stages, and the report says when they are derived") {
  Scenario matmul = Scenario::benchmark("matmul");
  const Report published = matmul.run({"clock_ns=10"});
  const Report derived = matmul.run({"clock_mhz=400"});
  CHECK(derived.loop("dot")["depth"] > published.loop("dot")["depth"]);
  CHECK_THAT(derived.text, Mentions({"fadd", "derived"}));
  CHECK_THAT(published.text, !Mentions({"derived"}));
}

}  // namespace fsim::test
