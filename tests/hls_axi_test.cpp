// m_axi ports of HLS code: bundles, bursts, widths and the three memories.
#include <numeric>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

Scenario add(const std::string& options_a, const std::string& options_b, const std::string& index = "i") {
  return Scenario::hls("void top(int a[4096], int b[4096], int c[4096]) {\n#pragma HLS interface m_axi port=a " +
                       options_a + "\n#pragma HLS INTERFACE mode=m_axi port=b " + options_b +
                       "\n#pragma HLS interface m_axi port=c bundle=out\n" +
                       "add: for (int i = 0; i < 4096; ++i) c[i] = a[" + index + "] + b[i]; }");
}

}  // namespace

TEST_CASE("two reads on one bundle take two cycles") {
  CHECK(add("bundle=x", "bundle=y").run().loop("add")["ii"] == 1);
  const Report shared = add("", "").run();
  CHECK(shared.loop("add")["ii"] == 2);
  CHECK(shared.loop("add")["limit"]["kind"] == "bus");
}

TEST_CASE("consecutive accesses go in bursts of the stated length, and others one by one") {
  const auto bursts = [](const std::string& options, const std::string& index) {
    return add("bundle=x " + options, "bundle=y", index).run({"memory=cosim"}).port("a")["bursts"];
  };
  CHECK(bursts("", "i") == 4096 / 16);
  CHECK(bursts("max_read_burst_length=64", "i") == 4096 / 64);
  CHECK(bursts("max_widen_bitwidth=128", "i") == 4096 / 4 / 16);
  CHECK(bursts("", "i * 3 % 4096") == 4096);
}

TEST_CASE("a burst pays the port's latency once") {
  const double quick = add("bundle=x latency=10", "bundle=y").run().cycles();
  CHECK(add("bundle=x latency=110", "bundle=y").run().cycles() == quick + 100);
}

TEST_CASE("few outstanding requests expose the memory's latency, except to a report") {
  Scenario scenario = add("bundle=x max_read_burst_length=2 num_read_outstanding=N", "bundle=y");
  scenario.set({"device=zcu102", "tool.flow=vivado"});
  const auto cycles = [&](const std::string& memory, const std::string& outstanding) {
    return scenario.run({"memory=" + memory, "define.N=" + outstanding}).cycles();
  };
  CHECK(cycles("ideal", "1") == cycles("ideal", "64"));
  CHECK(cycles("cosim", "1") > 4 * cycles("cosim", "64"));
  CHECK(cycles("board", "1") > 2 * cycles("cosim", "1"));
  CHECK(cycles("cosim", "64") >= cycles("ideal", "64"));
}

TEST_CASE("the Vitis flow puts every pointer on one wide master") {
  const Report report = Scenario::hls("void top(int* a, int* b) { for (int i = 0; i < 256; ++i) b[i] = a[i]; }",
                                      "tool: {flow: vitis}\nargs: {a: {count: 256}, b: {count: 256}}")
                            .run();
  REQUIRE(report.rows("ports").size() == 1);
  CHECK(report.rows("ports")[0]["bits"] == 512);
  CHECK(report.rows("ports")[0]["read_bytes"] == 1024);
}

TEST_CASE("burst_maxi moves the words that it requested") {
  Scenario scenario = Scenario::hls(R"(#include <hls_burst_maxi.h>
void top(hls::burst_maxi<int> in, hls::burst_maxi<int> out, int requested) {
#pragma HLS interface m_axi port=in bundle=a
#pragma HLS interface m_axi port=out bundle=b
  in.read_request(64, requested);
  out.write_request(0, 64);
  for (int i = 0; i < 64; ++i) out.write(in.read() + 1);
  out.write_response();
})",
                                    "args: {in: {count: 128, fill: iota}, out: {count: 64}, requested: 64}");
  scenario.keep("out");
  const Report report = scenario.run({"memory=cosim"});
  std::vector<int> expected(64);
  std::iota(expected.begin(), expected.end(), 65);
  CHECK(scenario.saved<int>("out") == expected);
  CHECK(report.port("in")["bursts"] == 4);
  CHECK(report.cycles() == Approx(64).margin(64));
  CHECK(report.warnings.empty());
  CHECK_THAT(scenario.run({"args.in.count=256", "args.requested=65"}).warnings,
             Mentions({"'in'", "[stream-leftover]"}));
  CHECK_THAT(scenario.fail({"args.requested=63"}).message, Mentions({"kernel.cpp:7:", "'in'", "[deadlock]"}));
}

TEST_CASE("a read waits for the response to the burst that the trip before wrote") {
  Scenario scenario = Scenario::hls(R"(void top(int v[256], const int index[64]) {
#pragma HLS interface m_axi port=v latency=20
  pairs: for (int i = 0; i < 64; ++i) {
#pragma HLS pipeline
    int* pair = v + index[i];
    const int a = pair[0], b = pair[1];
    pair[0] = b;
    pair[1] = a;
  }
})");
  CHECK(scenario.run().loop("pairs")["ii"] > 2 * 20);
}

TEST_CASE("on Versal, each doubling of the dot product's lanes and ports halves its time") {
  Scenario scenario(project_file("benchmarks/versal-dot/kernel.cpp"), project_file("benchmarks/versal-dot/config.yaml"),
                    "kernel.cpp");
  double before = 0;
  for (const int lanes : {8, 16, 32}) {
    const Report report = scenario.run({"define.LANES=" + std::to_string(lanes)});
    CHECK(report.port("a")["bits"] == lanes * 32);
    CHECK(report.cycles() >= 33792.0 / lanes);
    if (before > 0) CHECK(before / report.cycles() == Approx(2).epsilon(0.03));
    before = report.cycles();
  }
}

TEST_CASE("a struct is read whole, so a field that is not used does not break the burst") {
  const Report report = Scenario::hls(R"(struct Pixel { unsigned char r, g, b, a; };
void top(Pixel in[256], int out[256]) {
#pragma HLS interface m_axi port=in
  for (int i = 0; i < 256; ++i) out[i] = in[i].g + in[i].a; })")
                            .run({"memory=cosim"});
  CHECK(report.port("in")["bursts"] == 256 / 16);
  CHECK(report.port("in")["read_bytes"] == 256 * 4);
}

TEST_CASE("even Vivado HLS pipelines a memcpy from off chip") {
  const Report report = Scenario::hls(R"(#include <string.h>
void top(int in[1000], int out[1000]) {
#pragma HLS interface m_axi port=in
  memcpy(out, in, 4000); })",
                                      "tool: {name: vivado-2019.1}")
                            .run();
  CHECK(report.cycles() == Approx(1000).margin(20));
}

}  // namespace fsim::test
