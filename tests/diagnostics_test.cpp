// Bad input gets a located message and its exit code. tests/cases has more, run through the executable.
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// The code starts at line 2.
Scenario with_body(const std::string& body, const std::string& before = "") {
  return {before + " __global__ void k(int* v, int n) {\n" + body + "\n}",
          "launch: {grid: 2, block: 8}\nargs: {v: {count: 8}, n: 3}"};
}

}  // namespace

TEST_CASE("a bad config is refused with its place") {
  const auto [config, place, words] = GENERATE(table<std::string, std::string, std::string>({
      {"design:\n  cores: 2\n  cores: 3", ":5:", "[repeated-key]"},
      {"design: {cores: 2", ":", "[yaml]"},
      {"---\n, design: {}", ":4:", "stray text"},
      {"---\ndesign: {}", ":3:", "second document"},
      {"desing: {}", ":3:", "'design'"},
      {"design: {pipeline: sideways}", ":3:", "threads, inner, off"},
      {"design: {port: {bits: 48}}", ":3:", "power of two"},
      {"design: {cores: 1.5}", ":3:", "whole number"},
      {"design: {loops: {dot: {ii: 2}}}", ":3:", "[unknown-name]"},
      {"design: {kernels: {other: {}}}", ":3:", "[unknown-name]"},
      {"design: {arrays: {s: {partition: {type: cyclic}}}}", ":3:", "factor"},
      {"design: {arrays: {s: {partition: {type: block, factor: 2, dim: 2}}}}", ":3:", "1 dimension"},
      {"design: {arrays: {s: {storage: rom_1p}}}", ":3:", "is written"},
      {"clock_ns: 5\nclock_mhz: 200", ":4:", "not both"},
      {"clock_ns: .nan", ":3:", "number"},
      {"device: xc7z020clg400-1\nmemory: board", ":4:", "bare part"},
      {"tool: {name: quartus}", ":3:", "vitis-<version>"},
      {"count: report", ":3:", "HLS C++"},
      {"kernel: k<3>", ":3:", "[unknown-kernel]"},
      {"seed: &a [*a]", ":", "nested"},
  }));
  CAPTURE(config);
  Scenario scenario(
      "__global__ void k(int* v) { __shared__ int s[8]; s[threadIdx.x] = 1; __syncthreads(); v[0] = s[v[1] % 8]; }",
      "launch: {grid: 1, block: 8}\nargs: {v: {count: 8}}\n" + config);
  const Failure failure = scenario.fail();
  CHECK(failure.exit_code == 2);
  CHECK_THAT(failure.message, Mentions({"config.yaml" + place, words}));
}

TEST_CASE("a scalar argument must fit its type") {
  const std::string value = GENERATE("2.5", "3000000000", "[1]", "many");
  CHECK_THAT(with_body("v[0] = n;").fail({"args.n=" + value}).message, Mentions({"args.n must be"}));
}

TEST_CASE("an unsupported construct is refused at the user's line") {
  const auto [body, before, words] = GENERATE(table<std::string, std::string, std::string>({
      {"v[0] = f(n);", "__device__ int f(int);", "'f'"},
      {"v[0] = clock();", "", "clock"},
      {"v[0] = *(int*)malloc(n);", "", "allocates"},
      {"v[0] = tex1Dfetch(t, n);", "texture<int> t;", "host code"},
      {"*(int*)(size_t)n = 1;", "", "integer"},
      {"((int**)v)[n % 2][0] = 1;", "", "kept in memory"},
      {"v[0] = (__int128)n * v[1] >> 70;", "", "type"},
  }));
  CAPTURE(body);
  const Failure failure = with_body(body, before).fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message, Mentions({"kernel.cu:2:", words, "[unsupported]"}));
}

TEST_CASE("all unsupported constructs are listed at once") {
  const Failure failure = with_body("asm(\"exit;\");\nv[0] = fib(n);",
                                    "__device__ int fib(int i) { return i < 2 ? i : fib(i - 1) + fib(i - 2); }")
                              .fail();
  CHECK_THAT(failure.message, Mentions({"kernel.cu:2:", "inline PTX", "'fib' is recursive"}));
}

TEST_CASE("a source with nothing to run says so") {
  CHECK_THAT(Scenario("int x;", "").fail().message, Mentions({"kernel.cu", "[no-kernel]"}));
  CHECK_THAT(Scenario("template <int N> __global__ void k() {}", "").fail().message,
             Mentions({"k<...>", "[unknown-kernel]"}));
}

TEST_CASE("a write out of bounds ends the run, in any kind of memory") {
  const auto [body, words] = GENERATE(table<std::string, std::string>({
      {"v[(int)threadIdx.x - 1] = 1;", "thread 0 of block (0, 0, 0) writes element -1 of 'v', which has 8"},
      {"(v + 1)[threadIdx.x - 1] = 1;", "element 4294967296"},
      {"__shared__ int s[7]; s[threadIdx.x] = 1; __syncthreads(); v[0] = s[n];", "element 7 of 's'"},
      {"__shared__ int s[4]; for (int i = 0; i <= 4; ++i) s[i] = i; v[0] = s[n];", "element 4 of 's'"},
      {"int own[3] = {}; own[n] = 1; v[0] = own[v[1] % 3];", "element 3 of 'own'"},
      {"((long*)(v + 7))[0] = 1;", "element 7"},
  }));
  const Failure failure = with_body(body).fail();
  CHECK(failure.exit_code == 4);
  CHECK_THAT(failure.message, Mentions({"kernel.cu:2:", words, "[out-of-bounds-write]"}));
}

TEST_CASE("a read out of bounds and a division by zero give 0 and one warning each") {
  Scenario scenario =
      with_body("int far = v[threadIdx.x + 100000000];\nv[threadIdx.x] = 1 + far + 5 / (n - 3) + INT_MIN % (n - 4);");
  scenario.keep("v");
  const Report report = scenario.run();
  CHECK(scenario.saved<int>("v") == std::vector(8, 1));
  CHECK(report.json["diagnostics"].size() == 2);
  CHECK_THAT(report.warnings, Mentions({"kernel.cu:2:", "[out-of-bounds-read]", "kernel.cu:3:", "[division-by-zero]"}));
}

TEST_CASE("an endless loop is stopped at its own line") {
  const auto [body, line] = GENERATE(table<std::string, std::string>({
      {"while (true) {}", ":2:"},
      {"while (n != 0)\nfor (int i = 0; i < 50; ++i) v[i % 8] += i;", ":2:"},
      {"for (int i = 0; i < n; ++i)\nwhile (threadIdx.x == 5 && v[0] >= 0) v[1]++;", ":3:"},
  }));
  const Failure failure = with_body(body).fail({"limits.seconds=2"});
  CHECK(failure.exit_code == 5);
  CHECK_THAT(failure.message, Mentions({"kernel.cu" + line, "limits.seconds", "[time-limit]"}));
}

TEST_CASE("a limit's message names its key") {
  const Failure memory = with_body("v[0] = 1;").fail({"args.v.count=1e12"});
  CHECK(memory.exit_code == 5);
  CHECK_THAT(memory.message, Mentions({"limits.memory_mb", "[memory-limit]"}));
  const Failure operations = Scenario::benchmark("matmul").fail({"design.unroll=256", "limits.operations=1000"});
  CHECK(operations.exit_code == 5);
  CHECK_THAT(operations.message, Mentions({"limits.operations", "[unroll-limit]"}));
}

TEST_CASE("nesting past its limit is refused at its line, and runs once the limit is raised") {
  std::string body = "int x = 0;";
  for (int depth = 0; depth < 300; ++depth) body += "if (threadIdx.x * 100 > " + std::to_string(depth) + ") { ++x;";
  Scenario scenario = with_body(body + std::string(300, '}') + "v[threadIdx.x] = x;");
  const Failure failure = scenario.fail();
  CHECK(failure.exit_code == 5);
  CHECK_THAT(failure.message, Mentions({"kernel.cu:2:", "limits.nesting", "[nesting-limit]"}));
  scenario.keep("v");
  scenario.run({"limits.nesting=400"});
  CHECK(scenario.saved<int>("v") == std::vector{0, 100, 200, 300, 300, 300, 300, 300});
}

}  // namespace fsim::test
