// The FCUDA dialect has FCUDA's meaning, and is right where FCUDA's translator is known to be wrong.
#include <fmt/format.h>

#include <numeric>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

struct Outcome {
  Report report;
  std::vector<int> out;
};

// `in` holds 0, 1, 2...
Outcome run_pitfall(const std::string& kernel, int outputs, const Overrides& overrides = {}) {
  Scenario scenario(
      project_file("tests/kernels/fcuda_pitfalls.cu"),
      fmt::format(
          "kernel: {}\nlaunch: {{grid: 3, block: 16}}\nargs: {{in: {{count: 40, fill: iota}}, out: {{count: {}}}}}",
          kernel, outputs));
  scenario.keep("out");
  return {scenario.run(overrides), scenario.saved<int>("out")};
}

template <typename Value>
std::vector<int> tabulate(int count, const Value& value) {
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

Scenario edited(const std::string& benchmark, const std::string& from, const std::string& to) {
  return {replaced(project_file("benchmarks/" + benchmark + "/fcuda.cu"), from, to),
          project_file("benchmarks/" + benchmark + "/fcuda.yaml")};
}

}  // namespace

TEST_CASE("a transfer can land in the middle of an on-chip array") {
  const auto [report, out] = run_pitfall("middle", 48);
  CHECK(out == tabulate(48, [](int i) { return i >= 5 && i < 21 ? i - 3 : -1; }));
  CHECK(report.port("out")["written_bytes"] == 3 * 48 * 4);
}

TEST_CASE("a variable lives across two thread loops of one task") {
  const auto [report, out] = run_pitfall("crossing", 16);
  CHECK(out == tabulate(16, [](int i) { return (15 - i) * (15 - i); }));
  CHECK(report.array("mine_block")["banks"] == 1);
  CHECK(report.task("work")["calls"] == 3);
}

TEST_CASE("unrolling without partitioning is right, and its lanes wait for each other") {
  const auto [shared, out] = run_pitfall("unrolled", 16);
  CHECK(out == tabulate(16, [](int i) { return i + 100; }));
  CHECK(shared.array("row")["conflicts"]["stall_cycles"] > 0);
  const Report split = run_pitfall("unrolled", 16, {"design.partition=4"}).report;
  CHECK(split.conflict_cycles() == 0);
  CHECK(split.task_time("work") == shared.task_time("work") - shared.conflict_cycles());
  CHECK(split.warnings.empty());
}

TEST_CASE("each kernel of a file has its own pragmas") {
  CHECK(run_pitfall("crossing", 16).report.json["kernels"][0]["cores"] == 3);
  const Json next = run_pitfall("unrolled", 16).report.json["kernels"][0];
  CHECK(next["cores"] == 1);
  CHECK(next["lanes"] == 4);
}

TEST_CASE("a partitioned array that is written across lanes is right, and gets a warning") {
  const auto [report, out] = run_pitfall("reversing", 16);
  CHECK(out == tabulate(16, [](int i) { return 15 - i; }));
  CHECK_THAT(report.warnings, Mentions({"kernel.cu:", "lane 0", "'turned'", "element 15", "[lane-outside-bank]"}));
  CHECK(report.json["diagnostics"].size() == 1);
}

TEST_CASE("a guarded copy is clipped at both ends of its buffer") {
  const std::vector<int> expected = tabulate(48, [](int i) { return i >= 3 && i < 43 ? i - 3 : -1; });
  const bool with_pragmas = GENERATE(true, false);
  const std::string source = project_file("tests/kernels/fcuda_pitfalls.cu");
  Scenario scenario(
      with_pragmas ? source : R"(
    __global__ void clipped(const int* in, int* out) {
      __shared__ int row[16];
      int t = threadIdx.x, i = blockIdx.x * 16 - 3 + t;
      if (i >= 0 && i < 40) row[t] = in[i]; else row[t] = -1;
      __syncthreads();
      out[blockIdx.x * 16 + t] = row[t];
    })",
      "kernel: clipped\nlaunch: {grid: 3, block: 16}\nargs: {in: {count: 40, fill: iota}, out: {count: 48}}");
  scenario.keep("out");
  const Report report = scenario.run();
  CHECK(scenario.saved<int>("out") == expected);
  CHECK(report.warnings.empty());
  CHECK(report.port("in")["read_bytes"] == 40 * 4);
  CHECK(report.port("in")["bursts"] == 3);
}

TEST_CASE("the config's unroll, partition, cores and ping-pong win over the pragmas") {
  Scenario matmul = Scenario::benchmark("matmul", true);
  const Report as_written = matmul.run();
  CHECK(as_written.json["kernels"][0]["lanes"] == 4);
  CHECK(as_written.array("As")["banks"] == 2);
  CHECK(as_written.array("As")["doubled"] == true);
  CHECK(as_written.array("Bs")["banks"] == 1);
  CHECK(as_written.array("sum_block")["doubled"] == false);
  const Report changed = matmul.run({"design={unroll: 8, partition: 8, cores: 2, ping_pong: false}"});
  CHECK(changed.json["kernels"][0]["lanes"] == 8);
  CHECK(changed.json["kernels"][0]["cores"] == 2);
  CHECK(changed.array("sum_block")["banks"] == 8);
  CHECK(changed.array("As")["doubled"] == false);
}

TEST_CASE("FCUDA's ping-pong drains its loop in every block") {
  const Report report = Scenario::benchmark("matmul", true).run();
  // Of a block's 16 fetches, only the first is not hidden.
  const double expected = report.task_time("clear") + (report.task_time("fetch") / 16) + report.task_time("multiply") +
                          report.task_time("write");
  CHECK(report.cycles() == Approx(expected).epsilon(0.001));
}

TEST_CASE("FCUDA's ping-pong is dropped, with a warning, when three tasks use one array") {
  CHECK_THAT(Scenario::benchmark("walsh", true).run({"design.ping_pong=true"}).warnings,
             Mentions({"'run'", "[setting-unused]"}));
}

TEST_CASE("a stream runs the grid once for each chunk, on the port that PORTMERGE names") {
  const Report report = Scenario::benchmark("coulomb", true).run();
  CHECK(report.task("accumulate")["calls"] == 4 * 64);
  CHECK(report.task("fetch_atoms")["calls"] == 4 * 2);
  CHECK_THAT(Scenario::benchmark("coulomb", true).run({"args.chunk.fill=1"}).warnings,
             Mentions({"overwrites", "'atoms'"}));
  REQUIRE(report.rows("ports").size() == 1);
  CHECK(report.rows("ports")[0]["read_bytes"] == 4 * (4 * 16384 + 2 * 1024));
  CHECK_THAT(Scenario::benchmark("coulomb", true).fail({"args.chunk_atoms=65"}).message,
             Mentions({"kernel.cu:10:", "256", "[fcuda-stream]"}));
}

TEST_CASE("block slots compute side by side and share their core's ports") {
  const Report one = Scenario::benchmark("walsh", true).run();
  const Report two = edited("walsh", "cores=[1]", "cores=[2]").run();
  CHECK(two.cycles() < 0.6 * one.cycles());
  CHECK(two.cycles() > 0.5 * one.cycles());
  CHECK(two.resource("dsp") == 2 * one.resource("dsp"));
}

TEST_CASE("a design that FCUDA would build wrongly is refused") {
  Scenario matmul = Scenario::benchmark("matmul", true);
  CHECK_THAT(matmul.fail({"design={unroll: 3, partition: 1}"}).message, Mentions({"divide 16", "[fcuda-design]"}));
  CHECK_THAT(matmul.fail({"design.partition=8"}).message, Mentions({"partition (8)", "unroll (4)"}));
  CHECK_THAT(matmul.fail({"launch.block=[32, 16]"}).message, Mentions({"kernel.cu:4:", "[fcuda-launch]"}));
}

TEST_CASE("a faulty pragma is refused at its line") {
  const auto [from, to, words] = GENERATE(table<std::string, std::string, std::string>({
      {"FCUDA COREINFO", "FCUDA CORINFO", "COREINFO"},
      {"x_dim=256", "x_dim=wide", "whole number"},
      {"#pragma FCUDA GRID x_dim=256", "", "GRID"},
      {"COMPUTE end name=butterflies", "COMPUTE end name=other", "has not begun"},
      {"size=[512]", "size=[2*256]", "not expressions"},
      {"dir=[0]", "dir=[1]", "must copy to 'data'"},
      {"  run[t] = data[base + t];", "", "assigns 0 values"},
      {"stages:", "if (t > 3) return;", "no return"},
      {"  int t = threadIdx.x, base = blockIdx.x * 512;", "int t = threadIdx.x, base = 0; if (t)", "add braces"},
  }));
  CAPTURE(to);
  const Failure failure = edited("walsh", from, to).fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message, Mentions({"kernel.cu:", words, "[fcuda-pragma]"}));
}

TEST_CASE("spellings that FCUDA rejects are accepted with a warning") {
  const double cycles = Scenario::benchmark("matmul", true).run().cycles();
  const auto [from, to] = GENERATE(table<std::string, std::string>(
      {{"x_dim=16", "x_dim=TILE"}, {"size=[16]", "size=16"}, {"FCUDA COMPUTE", "fcuda compute"}}));
  const Report report = edited("matmul", from, to).run();
  CHECK(report.cycles() == cycles);
  CHECK_THAT(report.warnings, Mentions({"[fcuda-spelling]"}));
}

TEST_CASE("a burst that does not copy what its statement says is reported") {
  CHECK_THAT(edited("walsh", "= data[base + t]", "= data[base + 2 * t]").run().warnings,
             Mentions({"kernel.cu:8:", "consecutive", "[fcuda-burst]"}));
  CHECK_THAT(edited("walsh", "size=[512]", "size=[16]").run().warnings, Mentions({"16 elements", "[fcuda-burst]"}));
}

TEST_CASE("work on threads outside any task is reported") {
  CHECK_THAT(edited("walsh", "base = blockIdx.x * 512;", "base = blockIdx.x * 512; run[t] = 0;").run().warnings,
             Mentions({"kernel.cu:6:", "[fcuda-outside-task]"}));
}

TEST_CASE("a kernel has its own pragmas, whatever other sources come before or after it") {
  const auto source = [](int number) {
    return fmt::format(R"(#pragma FCUDA GRID x_dim=16
#pragma FCUDA COREINFO num_cores={0} pipeline=no
__global__ void k{0}(float* a) {{
#pragma FCUDA COMPUTE cores=[1] begin name=t{0} unroll={0}
  a[threadIdx.x] *= 2;
#pragma FCUDA COMPUTE cores=[1] end name=t{0} unroll={0}
}})",
                       number);
  };
  const int chosen = GENERATE(1, 2);
  const std::string config =
      fmt::format("kernel: k{}\nlaunch: {{grid: 4, block: 16}}\nargs: {{a: {{count: 16}}}}", chosen);
  Scenario both(source(1), config);
  both.add_source("second.cu", source(2));
  CHECK(both.run().cycles() == Scenario(source(chosen), config).run().cycles());
}

TEST_CASE("a pragma that no kernel follows is reported") {
  Scenario scenario("__global__ void k(int* a) { a[0] = 1; }\n#pragma FCUDA COREINFO num_cores=4",
                    "launch: {grid: 1, block: 1}\nargs: {a: {count: 1}}");
  CHECK_THAT(scenario.run().warnings, Mentions({"kernel.cu:2:", "[setting-unused]"}));
}

}  // namespace fsim::test
