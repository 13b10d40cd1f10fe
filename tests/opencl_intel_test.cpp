// Intel's attributes and pragmas, and the hardware that its compiler builds.
#include <fmt/format.h>

#include <numeric>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

Scenario on_intel(const std::string& source, const std::string& config) {
  return {source, "tool: {name: intel}\n" + config, "kernel.cl"};
}

// Its code starts at line 2.
Scenario task(const std::string& body) {
  return on_intel(
      "__kernel void k(__global float* restrict a, __global const int* restrict b, int n) {\n" + body + "\n}",
      "args: {a: {count: 4096}, b: {count: 4096, fill: iota}, n: 1024}");
}

// Eight lanes read a tile of 16 rows by its columns.
Scenario transpose(const std::string& attributes, int row) {
  return on_intel(fmt::format(R"(__attribute__((reqd_work_group_size(16, 16, 1), num_simd_work_items(8)))
    __kernel void k(__global float* a) {{
      __local float __attribute__(({})) tile[16][{}];
      int x = get_local_id(0), y = get_local_id(1);
      tile[y][x] = a[y * 16 + x];
      barrier(CLK_LOCAL_MEM_FENCE);
      a[y * 16 + x] = tile[x][y];
    }})",
                              attributes, row),
                  "launch: {global: [16, 16]}\nargs: {a: {count: 256}}");
}

}  // namespace

TEST_CASE("compute units and SIMD work-items are cores and lanes, unless the config says otherwise") {
  const std::string kernel = "__kernel void k(__global float* a) { a[get_global_id(0)] *= 3; }";
  const std::string config = fmt::format(
      "launch: {{global: 4096, local: 64}}\nargs: {{a: {{count: 4096}}}}\ndevice: {}", GENERATE("zcu102", "pac-a10"));
  Scenario plain(kernel, config, "kernel.cl");
  Scenario marked(
      "enum { kUnits = 2 };\n#define LANES 2\n__attribute__((num_compute_units(kUnits), num_simd_work_items(2 * "
      "LANES)))\n"
      "__attribute__((reqd_work_group_size(64, 1, 1)))\n" +
          kernel,
      config, "kernel.cl");
  const Report report = marked.run();
  CHECK(report.warnings.empty());
  CHECK_THAT(report.text, Mentions({"2 cores of 4 lanes"}));
  CHECK(report.cycles() == plain.run({"design={cores: 2, unroll: 4}"}).cycles());
  CHECK(marked.run({"design={cores: 1, unroll: 1}"}).json["resources"] == plain.run().json["resources"]);
}

TEST_CASE("numbanks and bankwidth deal words to banks, whose collisions are arbitrated") {
  // A column lies in one bank, which serves three of eight reads in a cycle: two more cycles for each of 32 groups.
  const Report column = transpose("numbanks(8), bankwidth(4)", 16).run();
  CHECK(column.array("tile")["banks"] == 8);
  CHECK(column.conflict_cycles() == 2 * 32);
  CHECK(transpose("numbanks(8), bankwidth(4)", 17).run().conflict_cycles() == 0);
  // Eight writes to two banks take four cycles, but only one if four of them fill a word.
  CHECK(transpose("numbanks(2)", 16).run().conflict_cycles() == (3 + 2) * 32);
  CHECK(transpose("numbanks(2), bankwidth(16)", 16).run().conflict_cycles() == 2 * 32);
  CHECK(transpose("register", 16).run().array("tile")["banks"] == 256);
  CHECK(transpose("", 17).run().conflict_cycles() == 0);

  Scenario scenario = transpose("numbanks(8)", 16);
  CHECK(scenario.run({"design.partition=2"}).array("tile")["banks"] == 2);
  CHECK(scenario.run({"design.arrays.tile.partition={type: block, factor: 4}"}).array("tile")["banks"] == 4);
  CHECK(scenario.run().loop("threads")["ii"] == 1);
  CHECK(scenario.run({"design.banking=static"}).rows("loops")[1]["ii"] == 4);
}

TEST_CASE("an array takes the fewest M20K blocks of any shape") {
  // 512 x 40, 1K x 20, 2K x 10 and 4K x 5.
  const auto [type, words, blocks] = GENERATE(table<std::string, int, int>(
      {{"int", 512, 1}, {"int", 1536, 3}, {"short", 1024, 1}, {"char", 2048, 1}, {"long", 4096, 13}}));
  Scenario scenario = on_intel(fmt::format(R"(__kernel void k(__global {0}* a) {{
      __local {0} words[{1}];
      for (int i = 0; i < {1}; ++i) words[i] = a[i];
      for (int i = 0; i < {1}; ++i) a[i] = words[{1} - 1 - i];
    }})",
                                           type, words),
                               "args: {a: {count: 4096}}");
  CHECK(scenario.run().array("words")["bram18k"] == blocks);
}

TEST_CASE("unroll, ii and disable_loop_pipelining shape the loop that follows them") {
  const std::string loop = "\nscale: for (int i = 0; i < n; ++i) a[i] = 2 * b[i];";
  CHECK(task(loop).run().loop("scale")["ii"] == 1);
  CHECK(task("#pragma disable_loop_pipelining" + loop).run().loop("scale")["pipelined"] == false);
  Scenario slow = task("#define HALF 2\n#pragma ii (HALF + 1) * 2" + loop);
  CHECK(slow.run().loop("scale")["ii"] == 6);
  CHECK(slow.run({"design.loops.scale.ii=2"}).loop("scale")["ii"] == 2);
  const Report both =
      task("scale:\n#pragma ii 3\n#pragma unroll 4\nfor (int i = 0; i < 1024; ++i) a[i] = 2 * b[i];").run();
  CHECK(both.loop("scale")["trip"] == 256);
  CHECK(both.loop("scale")["ii"] == 3);
  CHECK_THAT(both.text, Mentions({"a has 1 of 128 bits"}));
  CHECK_THAT(task("float s = 0;\n#pragma ii 1\nfor (int i = 0; i < n; ++i) s += a[i];\n*a = s;").run().warnings,
             Mentions({"kernel.cl:3:", "[ii-not-met]"}));
}

TEST_CASE("ivdep lifts a dependence through memory, and is checked against the run") {
  const auto run = [](const std::string& pragma, const std::string& index) {
    return task(pragma + "\nadd: for (int i = 0; i < n; ++i) a[" + index + "] += 1;").run();
  };
  // A read and a write, of 240 cycles each, lie between two trips.
  const int waiting = run("", "b[i]").loop("add")["ii"];
  CHECK(waiting > 480);
  for (const char* pragma : {"#pragma ivdep", "#pragma ivdep array(a)"}) {
    const Report report = run(pragma, "b[i]");
    CHECK(report.loop("add")["ii"] == 1);
    CHECK(report.warnings.empty());
  }
  CHECK(run("#pragma ivdep array(b)", "b[i]").loop("add")["ii"] == waiting);
  const Report spaced = run("#pragma ivdep safelen(8)", "b[i] % 8");
  CHECK(spaced.loop("add")["ii"] == (waiting + 7) / 8);
  CHECK(spaced.warnings.empty());
  CHECK_THAT(run("#pragma ivdep safelen(9)", "b[i] % 8").warnings,
             Mentions({"kernel.cl:2:", "8 trips apart", "[false-dependence]"}));
}

TEST_CASE("ivdep leaves alone the loops inside its own, and registers") {
  const Report nested =
      task("#pragma ivdep\nfor (int j = 0; j < 4; ++j)\n add: for (int i = 0; i < n; ++i) a[j * n + b[i] % 2] += 1;")
          .run();
  CHECK(nested.loop("add")["ii"] > 480);
  CHECK(nested.warnings.empty());
  const auto shifted = [](int depth) {
    return task(fmt::format(R"(float sums[{0} + 1] = {{0}};
      #pragma ivdep
      add: for (int i = 0; i < n; ++i) {{
        sums[{0}] = sums[0] + a[i];
        #pragma unroll
        for (int k = 0; k < {0}; ++k) sums[k] = sums[k + 1];
      }}
      *a = sums[0];)",
                            depth))
        .run();
  };
  // The adder has a latency of 3.
  CHECK(shifted(1).loop("add")["ii"] == 3);
  CHECK(shifted(3).loop("add")["ii"] == 1);
  CHECK(shifted(3).warnings.empty());
}

TEST_CASE("a long shift register runs at II 1, and lies in RAM between its taps") {
  const Report report = task(R"(float rows[1001];
      blur: for (int i = 0; i < n; ++i) {
        #pragma unroll
        for (int k = 1000; k > 0; --k) rows[k] = rows[k - 1];
        rows[0] = b[i];
        a[i] = rows[0] + rows[500] + rows[1000];
      })")
                            .run();
  CHECK(report.loop("blur")["ii"] == 1);
  // Each row of 500 floats fits one block of 512 x 40.
  CHECK(report.array("rows")["bram18k"] == 2);
  CHECK(report.resource("ff") < 1001 * 32 / 2.0);
}

TEST_CASE("ii also spaces the work-items in a loop of an NDRange kernel") {
  Scenario scenario = on_intel(R"(__kernel void k(__global int* a, int n) {
      int sum = 0;
      #pragma ii 3
      add: for (int i = 0; i < n; ++i) sum += a[i * 64 + get_local_id(0)];
      a[get_local_id(0)] = sum;
    })",
                               "launch: {global: 64}\nargs: {a: {count: 640}, n: 10}");
  CHECK(scenario.run().loop("add")["ii"] == 3);
}

TEST_CASE("the trips of an outer loop overlap, unless one needs the last") {
  const auto cycles = [](const std::string& word) {
    return task("for (int row = 0; row < 64; ++row)\n for (int i = 0; i < 16; ++i) a[row * 16 + i] = " + word + ";")
        .run()
        .cycles();
  };
  // The way to memory and back is 480 cycles: once, or for each row.
  CHECK(cycles("b[row * 16 + i]") == Approx(1024 + 480).epsilon(0.15));
  CHECK(cycles("a[(row + 1) * 16 + i]") == Approx(1024 + (64 * 480)).epsilon(0.05));
}

TEST_CASE("no attribute or pragma is dropped in silence") {
  const auto [body, words] = GENERATE(table<std::string, std::string>({
      {"__local float __attribute__((doublepump)) t[8];", "'doublepump' is not modelled"},
      {"float t[8] __attribute__((memory(\"MLAB\"), bank_bits(1, 0)));", "'bank_bits' is not modelled"},
      {"__global float* __attribute__((buffer_location(\"DDR\"))) p = a;", "'buffer_location' is not modelled"},
      {"__attribute__((xcl_pipeline_loop)) for (int i = 0; i < n; ++i) a[i] = 0;", "'xcl_pipeline_loop'"},
      {"struct { int t[4] __attribute__((numbanks(2))); } s;", "'numbanks'"},
      {"int __attribute__((numbanks(2))) s = 0;", "no array"},
      {"int __attribute__((num_compute_units(2))) s = 0;", "belongs on the kernel"},
      {"__local float __attribute__((bankwidth(2))) t[64]; t[n % 8] = 1; *a = t[*b];", "4 bytes"},
      {"#pragma loop_coalesce 2\nfor (int i = 0; i < n; ++i) a[i] = 0;", "'loop_coalesce' is not modelled"},
      {"#pragma max_concurrency 2\nfor (int i = 0; i < n; ++i) a[i] = 0;", "'max_concurrency' is not modelled"},
      {"#pragma ii 2\n*a = 0;\nfor (int i = 0; i < n; ++i) a[i] = 0;", "no loop follows"},
      {"#pragma ii 2\nfor (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) a[j] = i;", "none inside it"},
      {"#pragma ivdep array(c)\nfor (int i = 0; i < n; ++i) a[i] = 0;", "'c'"},
  }));
  CAPTURE(body);
  CHECK_THAT(task(body).run().warnings, Mentions({"kernel.cl:2:", words, "[directive-ignored]"}));
}

TEST_CASE("controls that suit another kind of kernel, or that Intel's compiler would refuse, give a warning") {
  const auto warnings = [](const std::string& attributes, const std::string& body, const std::string& launch) {
    return on_intel("__attribute__((" + attributes + ")) __kernel void k(__global int* a) {\n" + body + "\n}",
                    launch + "\nargs: {a: {count: 512}}")
        .run()
        .warnings;
  };
  const std::string range = "launch: {global: 512, local: 512}";
  CHECK_THAT(warnings("num_compute_units(2), autorun", "*a = 1;", ""), Mentions({"single work-item", "'autorun'"}));
  CHECK_THAT(warnings("num_simd_work_items(4)", "*a = 1;", range),
             Mentions({"reqd_work_group_size", "[work-group-size]"}));
  CHECK_THAT(warnings("", "#pragma ivdep\nfor (int i = 1; i < *a; ++i) a[i] = 0;", range), Mentions({"NDRange"}));
  const std::string waits = "a[get_local_id(0)] = 1; barrier(CLK_GLOBAL_MEM_FENCE); a[511 - get_local_id(0)] += 1;";
  CHECK_THAT(warnings("", waits, range), Mentions({"at most 256", "[work-group-size]"}));
  CHECK(warnings("max_work_group_size(512)", waits, range).empty());
}

TEST_CASE("an impossible value of an attribute or a pragma is refused at its line") {
  const auto [body, words] = GENERATE(table<std::string, std::string>({
      {"__local int __attribute__((numbanks(3))) t[8];", "power of two"},
      {"__local int __attribute__((numbanks(n))) t[8];", "constant"},
      {"__local int __attribute__((numbanks(BANKS))) t[8];", "'BANKS'"},
      {"__local int __attribute__((bankwidth)) t[8];", "one number"},
      {"#pragma ii 0\nfor (int i = 0; i < n; ++i) a[i] = 0;", "from 1"},
      {"#pragma ii n\nfor (int i = 0; i < n; ++i) a[i] = 0;", "whole number"},
      {"#pragma ivdep safelen(2\nfor (int i = 0; i < n; ++i) a[i] = 0;", "')'"},
      {"#pragma ivdep always\nfor (int i = 0; i < n; ++i) a[i] = 0;", "'always'"},
  }));
  CAPTURE(body);
  const Failure failure = task(body).fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message, Mentions({"kernel.cl:2:", words}));
}

TEST_CASE("Intel's tool and parts choose each other, and the report says what is not calibrated") {
  Scenario scenario("__kernel void k(__global float* a) { *a *= 2; }", "args: {a: {count: 1}}", "kernel.cl");
  for (const char* setting : {"tool.name=intel", "device=DE5-Net", "device=pac-d5005", "device=10AX115N2F40E2LG"}) {
    const Report report = scenario.run({setting});
    CHECK(report.warnings.empty());
    CHECK_THAT(report.text, Mentions({"intel-", "not calibrated", "M20K"}));
    CHECK_THAT(report.bytes, Mentions({"not calibrated"}));
  }
  const Report arria = scenario.run({"device=10AX115"});
  CHECK(arria.json["utilization"]["dsp"] == Approx(1.0 / 1518).epsilon(0.1));
  CHECK_THAT(scenario.run({"tool.name=intel", "device=u200"}).warnings, Mentions({"[foreign-device]"}));
  CHECK_THAT(Scenario::hls("void k(int* a) { *a = 1; }").fail({"tool.name=intel"}).message, Mentions({"takes OpenCL"}));
}

TEST_CASE("a load-store unit makes bursts of neighbours that only the run shows") {
  const auto bursts = [](const std::string& fill, bool range) {
    const char* each = range ? "int i = get_global_id(0);" : "for (int i = 0; i < 4096; ++i)";
    Scenario scenario = on_intel(
        fmt::format(
            "__kernel void k(__global int* to, __global int* from, __global int* at) {{ {} to[i] = from[at[i]]; }}",
            each),
        fmt::format("args: {{to: {{count: 4096}}, from: {{count: 1000000}}, at: {{count: 4096, {}}}}}", fill));
    if (range) scenario.set({"launch={global: 4096, local: 256}"});
    return scenario.run().port("from")["bursts"].get<int>();
  };
  const bool range = GENERATE(false, true);
  // A burst has up to 64 requests.
  CHECK(bursts("fill: iota", range) == 4096 / 64);
  CHECK(bursts("max: 999999", range) > 4090);
}

TEST_CASE("work-groups follow each other through a pipeline, and so do atomic updates") {
  Scenario scenario = on_intel("__kernel void k(__global int* a) { UPDATE; }",
                               "launch: {global: 65536, local: 64}\nargs: {a: {count: 65536}}\nmemory: ideal");
  for (const char* update : {"a[get_global_id(0)]++", "atomic_inc(a)"}) {
    const Report report = scenario.run({fmt::format("define.UPDATE='{}'", update)});
    // Draining the pipeline after each group of 64 would take over 480 cycles.
    CHECK(report.cycles() == Approx(65536).epsilon(0.05));
    CHECK_THAT(report.text, Mentions({"runs at II 1"}));
  }
  CHECK(scenario.run({"define.UPDATE=atomic_inc(a)", "memory=board"}).port("a")["bursts"] == 2 * 65536);
}

// In GB/s, from the sheet STD of zohourih/FPGAMemBench: an Arria 10 card at 266.67 MHz, with each buffer in one bank.
TEST_CASE("a copy gets the bandwidth that was measured on an Arria 10") {
  const auto [width, measured] = GENERATE(table<int, double>({{1, 2.099}, {4, 8.392}, {16, 32.572}, {32, 32.595}}));
  const bool range = GENERATE(false, true);
  CAPTURE(width, range);
  constexpr int kFloats = 1 << 20;
  Scenario scenario =
      on_intel(fmt::format(R"(__kernel void k(__global const float* restrict from, __global float* restrict to) {{
          {} {{
            #pragma unroll
            for (int k = 0; k < WIDTH; ++k) to[i * WIDTH + k] = from[i * WIDTH + k];
          }}
        }})",
                           range ? "int i = get_global_id(0);" : "for (int i = 0; i < FLOATS / WIDTH; ++i)"),
               fmt::format("define: {{WIDTH: {0}, FLOATS: {1}}}\nargs: {{from: {{count: {1}}}, to: {{count: {1}}}}}",
                           width, kFloats));
  if (range) scenario.set({fmt::format("launch.global={}", kFloats / width)});
  CHECK(2.0 * kFloats * sizeof(float) / scenario.run().json["seconds"].get<double>() / 1e9 ==
        Approx(measured).epsilon(0.05));
}

TEST_CASE("the four ways to sum floats agree, and the reports tell why their times differ") {
  constexpr int kCount = 1 << 20;
  const std::vector<float> x = random_floats(kCount, -1, 1);
  const auto run = [&](const std::string& kernel) {
    Scenario scenario(
        project_file("benchmarks/float-sum/kernel.cl"),
        project_file(kernel == "tree" ? "benchmarks/float-sum/tree.yaml" : "benchmarks/float-sum/config.yaml"),
        "kernel.cl");
    scenario.give("x", x);
    scenario.keep("sum");
    const Report report = scenario.run({"kernel=" + kernel});
    const std::vector<float> sums = scenario.saved<float>("sum");
    CHECK(std::accumulate(sums.begin(), sums.end(), 0.0) ==
          Approx(std::accumulate(x.begin(), x.end(), 0.0)).margin(0.05));
    CHECK(report.warnings.empty());
    return report;
  };
  // One element for each 3 cycles of the adder.
  const Report serial = run("serial");
  CHECK(serial.cycles() == Approx(3 * kCount).epsilon(0.01));
  CHECK(serial.bottleneck() == "recurrence");
  CHECK_THAT(serial.text, Mentions({"total waits for its last value through fadd"}));

  // One channel gives 16 elements in a cycle, less its refreshes.
  const Report consecutive = run("consecutive");
  CHECK(consecutive.cycles() == Approx(kCount / 16).epsilon(0.08));
  CHECK(consecutive.bottleneck() == "memory-bandwidth");
  CHECK_THAT(consecutive.text, Mentions({"x has 1 of 2048 bits"}));

  // Its bursts are a quarter as long, and each opens another row.
  const Report chunks = run("chunks");
  CHECK(chunks.port("x")["bursts"] == 4 * consecutive.port("x")["bursts"].get<int>());
  CHECK(chunks.cycles() > 2 * consecutive.cycles());
  CHECK(chunks.resource("bram18k") > 10 * consecutive.resource("bram18k"));
  CHECK(chunks.bottleneck() == "memory-bandwidth");
  CHECK_THAT(chunks.text, Mentions({"x has 64 of 32 bits"}));

  // Every work-item goes through the load, eight levels and the store, 16 at a time.
  const Report tree = run("tree");
  CHECK(tree.cycles() == Approx(10 * kCount / 16).epsilon(0.15));
  CHECK(tree.bottleneck() == "compute");
  CHECK(tree.loop("halve")["trip"] == 8);
}

}  // namespace fsim::test
