// `args`: fills, files, save and expect.
#include <algorithm>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

Scenario copier() {
  return {
      "__global__ void k(const float* in, float* out, int* counts) { out[threadIdx.x] = in[threadIdx.x]; counts[0] += "
      "0; }",
      "launch: {grid: 1, block: 4}\nargs: {in: {count: 4}, out: {count: 4}, counts: {count: 4096}}"};
}

}  // namespace

TEST_CASE("what is saved in any format reads back the same") {
  const std::string name = std::string("values") + GENERATE(".npy", ".csv", ".txt", ".bin");
  Scenario scenario = copier();
  const std::vector<float> values{0.1F, -3e-20F, 16777216.0F, 2.0F / 3};
  scenario.give("in", values);
  scenario.run({"args.out.save=" + scenario.path(name)});
  scenario.keep("out");
  scenario.run({"args.in={file: " + scenario.path(name) + "}", "args.out.expect=" + scenario.path(name),
                "args.out.tolerance=0"});
  CHECK(scenario.saved<float>("out") == values);
}

TEST_CASE("text data is read as people write it") {
  const std::string text =
      GENERATE("1.5,2\n3,-4\n", "\xEF\xBB\xBFleft,right\r\n1.5, 2,\r\n\r\n3, -4,\r\n", "1,5;2\n3;-4",
               "Weights; by row\n1.5,2\n3,\u22124", "\"1,5\",2\n3,-4", "# by hand\n1.5\t2  3\n-4e0 # last");
  Scenario scenario = copier();
  scenario.write("in.csv", text);
  scenario.keep("out");
  scenario.run({"args.in={file: " + scenario.path("in.csv") + "}"});
  CHECK(scenario.saved<float>("out") == std::vector<float>{1.5, 2, 3, -4});
}

TEST_CASE("bad data is refused at its line") {
  const auto [text, words] =
      GENERATE(table<std::string, std::string>({{"1,2\n3,four\n", "in.csv:2:"},
                                                {"1,,2\n3,4\n", "in.csv:1:"},
                                                {"#N/A,0\n1,2,3,4\n", "in.csv:1:"},
                                                {"1,2\n3,\n4,5", "in.csv:2: error: the last field"},
                                                {"1,5 2,5\n", "decimal comma"},
                                                {"0,001\n0,5\n", "decimal comma"},
                                                {"1\t2\n3\t4,000", "in.csv:2: error: the comma of '4,000'"},
                                                {"1,5;2\n3;4.000", "points too"},
                                                {"Run 3\n1,2,3,4", "a title"},
                                                {"1,2,3\n", "3 values"}}));
  Scenario scenario = copier();
  scenario.write("in.csv", text);
  const Failure failure = scenario.fail({"args.in.file=" + scenario.path("in.csv")});
  CHECK(failure.exit_code == 2);
  CHECK_THAT(failure.message, Mentions({words, "[bad-data]"}));
}

TEST_CASE("random integers cover their range, ends included, and follow the seed") {
  Scenario scenario = copier();
  scenario.keep("counts");
  const auto counts = [&](const Overrides& overrides) {
    scenario.run(overrides);
    return scenario.saved<int>("counts");
  };
  const std::vector<int> usual = counts({});
  CHECK(std::ranges::min(usual) == 0);
  CHECK(std::ranges::max(usual) == 99);
  CHECK(counts({"args.in.count=8"}) == usual);
  CHECK(counts({"seed=2"}) != usual);
  const std::vector<int> bounded = counts({"args.counts.min=-2", "args.counts.max=3"});
  CHECK(std::ranges::min(bounded) == -2);
  CHECK(std::ranges::max(bounded) == 3);
}

TEST_CASE("expect allows the tolerance and no more, and a failed run still saves") {
  Scenario scenario = copier();
  scenario.give("in", std::vector<float>{0, 1, 1000, 3});
  scenario.write("wanted.txt", "0.0009 1 1000.9 3");
  scenario.keep("out");
  scenario.set({"args.out.expect=" + scenario.path("wanted.txt")});
  const Failure failure = scenario.fail({"args.out.tolerance=0.0008"});
  CHECK(failure.exit_code == 4);
  CHECK_THAT(failure.message, Mentions({"out[0]", "2 of 4", "[expect-mismatch]"}));
  CHECK(scenario.saved<float>("out")[2] == 1000);
  CHECK(scenario.run({"args.out.tolerance=0.001"}).cycles() > 0);
}

TEST_CASE("save never overwrites a file that the run reads") {
  Scenario scenario = copier();
  scenario.write("wanted.txt", "1 2 3 4");
  CHECK_THAT(
      scenario.fail({"args.out.expect=" + scenario.path("wanted.txt"), "args.out.save=" + scenario.path("wanted.txt")})
          .message,
      Mentions({"[cannot-write]"}));
  CHECK(scenario.read("wanted.txt") == "1 2 3 4");
}

TEST_CASE("constant memory takes its content from args, and says when it has none") {
  Scenario scenario(
      "__constant__ int taps[3]; __constant__ int gain;\n__global__ void k(int* v) { v[threadIdx.x] = "
      "taps[threadIdx.x] * gain; }",
      "launch: {grid: 1, block: 3}\nargs: {v: {count: 3}, gain: 10}");
  scenario.keep("v");
  CHECK_THAT(scenario.run().warnings, Mentions({"kernel.cu:1:", "'taps'", "[constant-unset]"}));
  CHECK(scenario.run({"args.taps=[4, 5, 6]"}).warnings.empty());
  CHECK(scenario.saved<int>("v") == std::vector{40, 50, 60});
}

TEST_CASE("a config's lines may end in a carriage return") {
  Scenario scenario("__global__ void k() {}", "# Classic Mac OS\rlaunch: {grid: 1, block: 1}\rclock_ns: 7\r");
  CHECK(scenario.run().json["target"]["clock_ns"] == 7);
}

TEST_CASE("columns that could be read in two ways are refused, unless the count settles it") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"1,5\n2,25\n", "in.csv:1: error: '1,5' may be one number"},
      {"weight\n7\n-1,5e-3\n8\n", "in.csv:3: error: '-1,5e-3' may be one number"},
      {"x,y,z\n1,2,\n3,4,\n", "in.csv:2: error: the last column is empty"},
      {"x\ty\tz\r\n1\t2\t\r\n3\t4\t\r\n", "in.csv:2: error: the last column is empty"},
  }));
  Scenario scenario = copier();
  scenario.write("in.csv", text);
  CHECK_THAT(scenario.fail({"args.in={file: " + scenario.path("in.csv") + "}"}).message,
             Mentions({words, "[bad-data]"}));
  CHECK(scenario.run({"args.in={count: 4, file: " + scenario.path("in.csv") + "}"}).warnings.empty());
}

TEST_CASE("an element's type and the names of columns tell how many columns there are") {
  const auto [type, text, fault] = GENERATE(table<std::string, std::string, std::string>({
      {"int", "1,5\n2,25\n", ""},
      {"float2", "1,5\n2,25\n", ""},
      {"float", "x,y\n1,5\n2,25\n", ""},
      {"float", "1, 5\n2, 25\n", ""},
      {"float3", "1,2,\n3,4,\n5,6,\n", "an element has 3 fields"},
  }));
  Scenario scenario("__global__ void k(" + type + "* in) { in[0] = in[1]; }",
                    "launch: {grid: 1, block: 1}\nargs: {in: {file: in.csv}}");
  scenario.write("in.csv", text);
  if (fault.empty()) {
    CHECK(scenario.run().warnings.empty());
  } else {
    CHECK_THAT(scenario.fail().message, Mentions({fault, "[bad-data]"}));
  }
}

}  // namespace fsim::test
