// A setting that cannot do what it asks says so, in HLS C++ as in CUDA.
#include "tests/scenario.h"

namespace fsim::test {
namespace {

constexpr const char* kArrays = R"(#include <hls_stream.h>
void top(int in[64], int out[64]) {
  int kept[64], unread[64], squares[64];
  hls::stream<int> links[2];
  for (int i = 0; i < 64; ++i) squares[i] = i * i;
  for (int i = 0; i < 64; ++i) { kept[i] = unread[i] = in[i]; links[0].write(in[i]); out[i] = links[0].read(); }
  for (int i = 0; i < 64; ++i) out[i] += kept[63 - i] + squares[in[i] & 63];
})";

}  // namespace

TEST_CASE("the config cannot make a ROM of an HLS array that is written, unless only with constants") {
  Scenario scenario = Scenario::hls(kArrays);
  const Failure failure = scenario.fail({"design.arrays.kept.storage=rom_np"});
  CHECK(failure.exit_code == 2);
  CHECK_THAT(failure.message, Mentions({"'kept' is written", "bad-value"}));
  CHECK(scenario.run({"design.arrays.squares.storage=rom_1p"}).warnings.empty());
}

TEST_CASE("settings of an HLS array that have no effect get a warning") {
  const auto [setting, words] = GENERATE(table<std::string, std::string>({
      {"kept.partition={type: cyclic, factor: 128}", "only 64 indices"},
      {"unread.partition={type: cyclic, factor: 2}", "needs no memory"},
      {"links.partition={type: cyclic, factor: 2}", "a FIFO of its own"},
      {"links.storage=ram_1p", "is a FIFO"},
  }));
  CHECK_THAT(Scenario::hls(kArrays).run({"design.arrays." + setting}).warnings, Mentions({words, "setting-unused"}));
}

TEST_CASE("too many banks are the config's fault if it asks for them") {
  Scenario scenario = Scenario::hls("void top(char a[70000]) { a[0] = 1; }");
  CHECK(scenario.fail({"design.arrays.a.partition={type: complete}"}).exit_code == 2);
}

TEST_CASE("a pragma on a function's parameter splits every field of the array of structs that it is given") {
  const Report report = Scenario::hls(R"(struct Point { int x, y; };
int sum(Point given[8], int at) {
#pragma HLS array_partition variable=given cyclic factor=2
  return given[at & 7].x + given[at & 7].y; }
int top(int in[8]) {
  Point points[8];
  for (int i = 0; i < 8; ++i) { points[i].x = in[i]; points[i].y = in[i] + 1; }
  return sum(points, in[0]); })")
                            .run();
  CHECK(report.array("points.x")["banks"] == 2);
  CHECK(report.array("points.y")["banks"] == 2);
}

TEST_CASE("a dataflow loop that is asked to be a pipeline gets a warning") {
  Scenario scenario = Scenario::hls(R"(void copy(int* to, int* from) { for (int i = 0; i < 8; ++i) to[i] = from[i]; }
void top(int in[64], int out[64]) {
  rows: for (int row = 0; row < 8; ++row) {
#pragma HLS dataflow
    int line[8]; copy(line, in + 8 * row); copy(out + 8 * row, line); } })");
  CHECK(scenario.run().warnings.empty());
  CHECK_THAT(scenario.run({"design.loops.rows.ii=3"}).warnings, Mentions({"dataflow region", "setting-unused"}));
}

TEST_CASE("a staging buffer keeps its name beside an array whose name begins the same") {
  Scenario scenario(R"(__global__ void add(const float* x, const float* x_index, float* y) {
  y[threadIdx.x] = x[threadIdx.x] + x_index[threadIdx.x]; })",
                    "device: zcu102\nlaunch: {grid: [1], block: [64]}\n"
                    "args: {x: {count: 64}, x_index: {count: 64}, y: {count: 64}}");
  CHECK(scenario.run({"design.arrays.x_in.partition={type: cyclic, factor: 2}"}).array("x_in")["banks"] == 2);
}

}  // namespace fsim::test
