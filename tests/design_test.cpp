// Every `design` key has its effect, or is reported.
#include <fmt/format.h>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

// On a Zynq-7020 at 10 ns, where published reports give a float adder 5 stages and 2 DSPs, and a multiplier 3 DSPs.
Scenario small_matmul() {
  return {project_file("benchmarks/matmul/kernel.cu"),
          "device: xc7z020clg400-1\nlaunch: {grid: [2, 2], block: [16, 16]}\nargs: {A: {count: 1024}, B: {count: "
          "1024}, C: {count: 1024}, n: 32}"};
}

}  // namespace

TEST_CASE("the three loop orders hide a recurrence, meet it, or pipeline nothing") {
  Scenario matmul = small_matmul();
  const Report threads = matmul.run();
  CHECK(threads.loop("dot")["ii"] == 1);
  CHECK(threads.loop("dot")["trip"] == 16 * 256);
  CHECK(threads.loop("dot")["cycles"] == 16 * 256 + threads.loop("dot")["depth"].get<int>());

  const Report inner = matmul.run({"design.pipeline=inner"});
  // The adder has five stages on this part, and feeds itself from the last, as it does in HLS code.
  CHECK(inner.loop("dot")["ii"] == 4);
  CHECK(inner.loop("dot")["trip"] == 16);
  CHECK(inner.loop("dot")["limit"]["kind"] == "recurrence");
  CHECK_THAT(inner.loop("dot")["limit"]["text"], Mentions({"sum", "fadd", "17"}));
  CHECK(inner.bottleneck() == "recurrence");

  const Report off = matmul.run({"design.pipeline=off"});
  CHECK(off.loop("dot")["pipelined"] == false);
  CHECK(off.loop("dot")["cycles"] == 16 * off.loop("dot")["depth"].get<int>() + 1);
  CHECK(off.cycles() > inner.cycles());
}

TEST_CASE("a recurrence shows when too few threads are left to hide it") {
  const Report report = small_matmul().run({"design={unroll: 128, partition: 256}"});
  CHECK(report.loop("dot")["limit"]["kind"] == "recurrence");
  CHECK(report.loop("dot")["ii"] >= 3);
}

TEST_CASE("uneven trip counts favour the inner order") {
  Scenario scenario(R"(
    __global__ void k(const int* trips, int* out) {
      int x = threadIdx.x, n = trips[threadIdx.x];
      grow: for (int i = 0; i < n; ++i) x = (x ^ i) + 1;
      out[threadIdx.x] = x;
    })",
                    "launch: {grid: 1, block: 64}\nargs: {out: {count: 64}}");
  std::vector<int> trips(64, 1);
  trips[9] = 1000;
  scenario.give("trips", trips);
  CHECK(scenario.run().cycles() >= 64 * 1000);
  const Report inner = scenario.run({"design.pipeline=inner"});
  CHECK(inner.loop("grow")["trip"] == Approx(1063.0 / 64));
  CHECK(inner.cycles() < 4000);
  // A group of lanes runs until its last lane has left.
  CHECK(scenario.run({"design={pipeline: inner, unroll: 8}"}).loop("grow")["trip"] == Approx(1007.0 / 8));
}

TEST_CASE("a branch costs only the threads that take it, unless it is in a pipeline") {
  Scenario scenario(
      "__global__ void k(float* v, int n) { float x = v[threadIdx.x]; if (threadIdx.x < n) x = expf(sqrtf(x)) / x + "
      "v[256]; v[threadIdx.x] = x; }",
      "memory: ideal\nlaunch: {grid: 1, block: 256}\nargs: {v: {count: 257}}");
  const auto cycles = [&](const char* order, int n) {
    return scenario.run({fmt::format("design.pipeline={}", order), fmt::format("args.n={}", n)}).cycles();
  };
  CHECK(cycles("threads", 1) == cycles("threads", 200));
  CHECK(cycles("off", 200) - cycles("off", 100) == 100 * (cycles("off", 2) - cycles("off", 1)));
  CHECK(cycles("off", 2) - cycles("off", 1) > 20);
}

TEST_CASE("lanes multiply the units, and a remainder is masked") {
  Scenario matmul = small_matmul();
  const double one_lane = matmul.run().resource("dsp");
  CHECK(matmul.run({"design={unroll: 4, partition: 4}"}).resource("dsp") == one_lane + 3 * 5);
  CHECK(matmul.run({"design={unroll: 6, partition: auto}"}).loop("dot")["trip"] == 16 * 43);
  CHECK_THAT(matmul.run({"design.unroll=512"}).warnings,
             Mentions({"design.unroll=512", "256 lanes", "[setting-unused]"}));
}

TEST_CASE("partition picks the dimension that conflicts least, and auto the fewest banks") {
  Scenario scenario(R"(
    __global__ void k(float* v) {
      __shared__ float columns[16][16];
      columns[threadIdx.x][threadIdx.y] = threadIdx.x * 0.5f;
      __syncthreads();
      v[threadIdx.y * 16 + threadIdx.x] = columns[threadIdx.x][15 - threadIdx.y] * 3;
    })",
                    "launch: {grid: 1, block: [16, 16]}\nargs: {v: {count: 256}}\ndesign: {unroll: 4}");
  const Report four = scenario.run({"design.partition=4"});
  CHECK(four.array("columns")["layout"] == "cyclic dim 1");
  CHECK(four.conflict_cycles() == 0);
  const Report fewest = scenario.run({"design.partition=auto"});
  CHECK(fewest.array("columns")["banks"] == 4);
  CHECK(fewest.conflict_cycles() == 0);
  CHECK(scenario.run({"design.partition=2"}).conflict_cycles() > 0);
}

TEST_CASE("static banks allow for the worst case, and arbitrated banks pay only for real collisions") {
  Scenario scenario(R"(
    __global__ void k(const int* index, float* out) {
      __shared__ float table[256];
      table[threadIdx.x] = threadIdx.x;
      __syncthreads();
      out[threadIdx.x] = table[index[threadIdx.x]] + 1;
    })",
                    "launch: {grid: 1, block: 256}\nargs: {out: {count: 256}}\n"
                    "design: {unroll: 8, partition: 8, arrays: {table: {partition: {type: cyclic, factor: 8}}}}");
  const auto stalls = [&](const char* banking, int stride) {
    std::vector<int> index(256);
    for (int i = 0; i < 256; ++i) index[i] = i * stride % 256;
    scenario.give("index", index);
    return scenario.run({fmt::format("design.banking={}", banking)}).conflict_cycles();
  };
  CHECK(stalls("static", 1) == 32 * 3);
  CHECK(stalls("arbitrated", 1) == 0);
  CHECK(stalls("arbitrated", 0) == 0);
  CHECK(stalls("arbitrated", 4) == 32 * 1);
  CHECK(stalls("arbitrated", 8) == 32 * 3);
}

TEST_CASE("an array's own storage and partition set its ports") {
  const auto [settings, ii] = GENERATE(table<std::string, int>({
      {"{storage: ram_1p}", 8},
      {"{storage: ram_s2p}", 8},
      {"{storage: ram_t2p}", 4},
      {"{storage: ram_1wnr}", 1},
      {"{partition: {type: cyclic, factor: 2, dim: 2}}", 2},
      {"{partition: {type: cyclic, factor: 4, dim: 1}}", 4},
      {"{partition: {type: cyclic, factor: 4, dim: flat}}", 1},
      {"{partition: {type: block, factor: 2, dim: 2}}", 4},
      {"{partition: [{type: block, factor: 2}, {type: complete}]}", 1},
      {"{partition: {type: complete, dim: 0}}", 1},
  }));
  CAPTURE(settings);
  CHECK(small_matmul().run({"design.unroll=8", "design.arrays.Bs=" + settings}).loop("dot")["ii"] == ii);
}

TEST_CASE("a loop's own settings apply, by label or by line") {
  Scenario matmul = small_matmul();
  const Report slowed = matmul.run({"design.loops.kernel.cu:17.ii=3"});
  CHECK(slowed.loop("dot")["ii"] == 3);
  CHECK(slowed.loop("dot")["limit"]["kind"] == "requested");
  CHECK(matmul.run({"design.loops.dot.pipeline=false"}).loop("threads")["pipelined"] == false);
  CHECK(matmul.run({"design.pipeline=off", "design.loops.dot.pipeline=true"}).loop("dot")["ii"] == 4);

  const Report by_four = matmul.run({"design.loops.dot.unroll=4"});
  CHECK(by_four.loop("dot")["trip"] == 4 * 256);
  CHECK(by_four.loop("dot")["ii"] == 2);
  const Report fully = matmul.run({"design.loops.dot.unroll=full", "design.partition=8"});
  CHECK(fully.loop("threads")["ii"] == 1);
  CHECK(fully.resource("dsp") >= 16 * 5);
}

TEST_CASE("the port's width and burst length set the bursts") {
  Scenario add = Scenario::benchmark("vector-add");
  add.set({"launch.grid=4", "args.n=4096"});
  const auto [bits, burst] = GENERATE(table<int, int>({{32, 16}, {128, 4}, {512, 64}}));
  const Report report = add.run({fmt::format("design.port={{bits: {}, burst: {}}}", bits, burst)});
  CHECK(report.port("a")["bursts"] == 4096 * 32 / (bits * burst));
}

TEST_CASE("the fields of consecutive structs are one burst") {
  Scenario scenario(
      "__global__ void k(const float4* p, float2* q) { float4 v = p[threadIdx.x]; q[threadIdx.x] = make_float2(v.x + "
      "v.y, v.z); }",
      "launch: {grid: 1, block: 64}\nargs: {p: {count: 64}, q: {count: 64}}");
  const Report report = scenario.run();
  CHECK(report.port("p")["read_bytes"] == 64 * 16);
  CHECK(report.port("p")["bursts"] == 1);
  CHECK(report.port("q")["bursts"] == 1);
  CHECK(report.loop("threads")["ii"] == 1);
}

TEST_CASE("a read that follows a write of the same buffer stays in the compute task") {
  Scenario scenario(
      "__global__ void k(float* v, int d) { v[threadIdx.x] = 1; v[128 + threadIdx.x] = v[threadIdx.x + d]; }",
      "launch: {grid: 1, block: 64}\nargs: {v: {count: 192}, d: 0}");
  const Report report = scenario.run();
  CHECK(report.rows("tasks")[0]["name"] == "compute");
  CHECK(report.port("v")["bursts"] == 64 + 64 + 1);
}

TEST_CASE("work that is the same for all threads is timed, also when threads leave its loop at different times") {
  Scenario scenario(
      "__global__ void k(const float* a, float* sums) { float s = 0; for (int j = 0; j < threadIdx.x; ++j) s += a[j]; "
      "sums[threadIdx.x] = s; }",
      "launch: {grid: 1, block: 64}\nargs: {a: {count: 64}, sums: {count: 64}}");
  const Report report = scenario.run();
  CHECK(report.port("a")["read_bytes"] == 63 * 4);
  CHECK(report.cycles() > 63 * 64);
}

TEST_CASE("a loop that is the same for all threads is one pipeline for them all") {
  Scenario scenario(
      "__global__ void k(float* v) { float s = 0; sum: for (int i = 0; i < 1000; ++i) s += v[i]; if (threadIdx.x == 0) "
      "v[0] = s; }",
      "device: xc7z020clg400-1\nlaunch: {grid: 1, block: 64}\nargs: {v: {count: 1000}}");
  const Report report = scenario.run();
  CHECK(report.loop("sum")["trip"] == 1000);
  CHECK(report.loop("sum")["ii"] == 4);
  CHECK(report.port("v")["read_bytes"] == 4000);
}

TEST_CASE("a global load that is the same in every trip is made once, and only by the threads that enter the loop") {
  Scenario scenario(R"(
    __global__ void k(const int* trips, const int* step, int* out) {
      int t = threadIdx.x, x = 0;
      for (int i = 0; i < trips[t]; ++i) x = 2 * x + step[t];
      out[t] = x;
    })",
                    "launch: {grid: 1, block: 4}\nargs: {trips: [3, 1, 2, 0], step: [1, 5, 2], out: {count: 4}}");
  scenario.keep("out");
  const Report report = scenario.run();
  CHECK(scenario.saved<int>("out") == std::vector{7, 5, 6, 0});
  CHECK(report.warnings.empty());
  CHECK(report.port("trips")["read_bytes"] == 4 * 4);
  CHECK(report.port("step")["read_bytes"] == 3 * 4);
}

TEST_CASE("a read that is repeated after a write elsewhere is fetched once, and a local const table is a ROM") {
  Scenario scenario(R"(
    __global__ void k(const int* a, int* b, int* c) {
      const int weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};
      b[threadIdx.x] = a[threadIdx.x] + 1;
      c[threadIdx.x] = weights[a[threadIdx.x] & 7];
    })",
                    "launch: {grid: 1, block: 64}\nargs: {a: {count: 64}, b: {count: 64}, c: {count: 64}}");
  const Report report = scenario.run();
  CHECK(report.port("a")["read_bytes"] == 64 * 4);
  CHECK(report.loop("threads")["ii"] == 1);
}

TEST_CASE("an atomic update waits for the last only where their addresses may meet") {
  Scenario scenario("__global__ void k(int* v) { atomicAdd(v + INDEX, 1); }",
                    "launch: {grid: 1, block: 64}\nargs: {v: {count: 64}}");
  CHECK(scenario.run({"define.INDEX=threadIdx.x"}).loop("threads")["ii"] == 1);
  CHECK(scenario.run({"define.INDEX=threadIdx.x/2"}).loop("threads")["limit"]["kind"] == "recurrence");
}

TEST_CASE("a store to a shared array that nothing reads costs nothing") {
  Scenario scenario(R"(
    __global__ void k(float* v) {
      __shared__ float s[64];
      s[threadIdx.x] = threadIdx.x * 0.3f;
      __syncthreads();
      v[threadIdx.x] = VALUE;
    })",
                    "launch: {grid: 1, block: 64}\nargs: {v: {count: 64}}");
  CHECK(scenario.run({"define.VALUE=1"}).resource("dsp") == 0);
  CHECK(scenario.run({"define.VALUE=s[63-threadIdx.x]"}).resource("dsp") > 0);
}

TEST_CASE("the test of a divergent loop takes a thread loop, unless it is linear") {
  Scenario scenario(R"(
    __global__ void k(int* v) {
      int x = threadIdx.x;
      for (int i = 0; i < BOUND; ++i) x = x * 3 + i;
      v[threadIdx.x] = x;
    })",
                    "memory: ideal\nlaunch: {grid: 1, block: 256}\nargs: {v: {count: 256}}");
  // Both make three trips.
  const double linear = scenario.run({"define.BOUND=(int)threadIdx.x-252"}).cycles();
  CHECK(scenario.run({"define.BOUND=(int)(threadIdx.x&3)"}).cycles() >= linear + 256);
}

TEST_CASE("a setting that cannot apply is reported where it was set") {
  const auto [setting, words] = GENERATE(table<std::string, std::string>({
      {"design.cores=8", "only 4 blocks"},
      {"design.loops.tiles.unroll=full", "not a constant"},
      {"design.loops.tiles.pipeline=true", "no thread loop of its own"},
      {"design.loops.dot={unroll: full, ii: 2}", "unrolled fully"},
      {"design.loops.dot={pipeline: false, ii: 2}", "not pipelined"},
      {"design.arrays.A.storage=ram_1p", "off chip"},
      {"design.arrays.As.partition={type: cyclic, factor: 32}", "only 16"},
      {"design.partition=512", "only 256"},
      {"design={pipeline: inner, loops: {dot: {ii: 1}}}", "[ii-not-met]"},
      {"sweep={design.cores: [1, 2]}", "one design point"},
      {"launch.shared_bytes=64", "no extern __shared__"},
      {"tool.commands=[config_rtl -reset all]", "not modelled"},
      {"args.A.tolerance=0.1", "no effect"},
  }));
  CHECK_THAT(small_matmul().run({setting}).warnings, Mentions({"--set " + setting + ": warning", words}));
}

TEST_CASE("settings for memories that a kernel lacks are reported") {
  Scenario scenario("__global__ void k(int* v) { v[threadIdx.x * 2] = 1; }",
                    "launch: {grid: 2, block: 8}\nargs: {v: {count: 16}}");
  const std::string setting =
      GENERATE("design.partition=4", "design.ping_pong=true", "design.banking=arbitrated", "design.port.burst=4");
  CHECK_THAT(scenario.run({setting}).warnings, Mentions({setting, "no effect"}));
}

TEST_CASE("a kernel's own design wins over the common one") {
  CHECK(small_matmul().run({"design={cores: 2, kernels: {matmul: {cores: 4}}}"}).json["kernels"][0]["cores"] == 4);
}

}  // namespace fsim::test
