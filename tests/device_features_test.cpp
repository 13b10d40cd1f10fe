// Device code beyond arithmetic: printf, assertions, races and waits, and what such features cost. tests/programs
// checks their results.
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// The code starts at line 2.
Scenario with_body(const std::string& body, int blocks = 1, const std::string& before = "") {
  return {
      before + "__global__ void k(int* v, int n) { const int t = threadIdx.x; __shared__ int s[64];\n" + body + "\n}",
      "launch: {grid: " + std::to_string(blocks) + ", block: 64}\nargs: {v: {count: 256, fill: iota}, n: 3}"};
}

}  // namespace

TEST_CASE("a kernel's printf formats as C's does, and its records go off chip") {
  const Report report =
      with_body(
          R"(if (t < 2) printf("%d:%5.2f|%-3s|%*u|%llx|%c%%\n", -t, v[t] + 0.5f, t ? "a" : "bc", n, 7u, 1ull << 40, 'z');)")
          .run();
  CHECK(report.output == "0: 0.50|bc |  7|10000000000|z%\n-1: 1.50|a  |  7|10000000000|z%\n");
  // A count, a format, the number of arguments, and seven of them.
  CHECK(report.port("printf")["written_bytes"] == 2 * 10 * 8);
}

TEST_CASE("a block that prints too much is warned of") {
  const Report report = with_body(R"(for (int i = 0; i < n * 1000; ++i) printf("x");)").run({"memory=ideal"});
  CHECK_THAT(report.warnings, Mentions({"[printf-overflow]"}));
  CHECK(report.output.find_first_not_of('x') == std::string::npos);
  CHECK(report.output.size() > 100'000);
}

TEST_CASE("an assertion ends the run if it fails, and costs its test if it holds") {
  const std::string header = "#include <assert.h>\n";
  const Failure failure = with_body(R"(printf("%s", t ? "" : "before"); assert(v[t] != 40);)", 1, header).fail();
  CHECK(failure.exit_code == 4);
  CHECK(failure.output == "before");
  CHECK_THAT(failure.message, Mentions({"kernel.cu:3:", "thread 40", "'v[t] != 40'", "[assertion-failed]"}));
  Scenario holds = with_body("int x = v[t]; assert(x * x != 40); v[t] = x + 1;", 1, header);
  CHECK(holds.run().resource("dsp") > holds.run({"define.NDEBUG=1"}).resource("dsp"));
}

TEST_CASE("a shuffle or a vote is a stage of its own, through a memory") {
  const std::string exchange =
      GENERATE("__shfl_xor_sync(~0u, v[t] + n, n)", "__ballot_sync(~0u, v[t] > n)", "__syncthreads_count(v[t] > n)");
  CAPTURE(exchange);
  const Report report = with_body("v[t + 64] = 1 + " + exchange + ";").run({"memory=ideal"});
  CHECK(report.array("exchange_2")["banks"] == 1);
  CHECK(report.task("compute")["busy_cycles"] >= 2 * 64);
}

TEST_CASE("atomic updates of one word wait for each other") {
  const std::string update = GENERATE("atomicCAS(v, t, n)", "atomicInc((unsigned*)v, n)");
  const Report report = with_body(update + ";").run();
  CHECK(report.loop("threads")["limit"]["kind"] == "recurrence");
  CHECK(report.port("v")["written_bytes"] == 64 * 4);
}

TEST_CASE("half takes two bytes, rounds to 11 bits, and says how it is costed") {
  Scenario scenario(
      "#include <cuda_fp16.h>\n__global__ void k(half* h, float* out, half step) {"
      "out[threadIdx.x] = __half2float(h[threadIdx.x] + step); }",
      "launch: {grid: 1, block: 2}\nargs: {h: [2048, 0.5], out: {count: 2}, step: 0.75}");
  scenario.keep("out");
  const Report report = scenario.run();
  CHECK(scenario.saved<float>("out") == std::vector<float>{2048, 1.25});
  CHECK(report.port("h")["read_bytes"] == 4);
  CHECK_THAT(report.text, Mentions({"Half-precision"}));
}

TEST_CASE("a kernel alone may keep pointers to its own arrays") {
  Scenario scenario =
      with_body("s[t] = -t; __syncthreads(); int* rows[3] = {v + 64, s, v + 128}; v[t] = rows[t % n][t];");
  scenario.keep("v");
  scenario.run();
  const std::vector<int> v = scenario.saved<int>("v");
  CHECK(std::vector(v.begin(), v.begin() + 4) == std::vector{64, -1, 130, 67});
  CHECK_THAT(with_body("int* rows[2] = {v, 0}; rows[t % 2][0] = 1;").fail().message,
             Mentions({"thread 1", "[bad-pointer]"}));
}

TEST_CASE("threads that update one word without an atomic all read it first, as on a GPU") {
  Scenario scenario("__global__ void k(int* v) { for (int i = 0; i < 3; ++i) v[threadIdx.x] += 10; }",
                    "launch: {grid: 1, block: [4, 8]}\nargs: {v: {count: 4, fill: iota}}");
  scenario.keep("v");
  scenario.run();
  CHECK(scenario.saved<int>("v") == std::vector{30, 31, 32, 33});
}

TEST_CASE("a race is named by both its lines") {
  const auto [body, blocks, array] = GENERATE(table<std::string, int, std::string>({
      {"s[t] = t;\nv[t] = s[63 - t];", 1, "'s'"},
      {"int x = s[(t + 1) % 64];\ns[t] = v[t]; __syncthreads(); v[t] = x + s[n];", 1, "'s'"},
      {"s[t] = t; __syncwarp();\nv[t] = s[t ^ 32];", 1, "'s'"},
      {"if (blockIdx.x == 0) v[t] = -1; __syncthreads();\nif (blockIdx.x == 1) v[t + 64] = v[t];", 2, "'v'"},
      {"atomicAdd(v, 1);\nv[t + 1] = v[n - 3];", 1, "'v'"},
  }));
  CAPTURE(body);
  Scenario scenario = with_body(body, blocks);
  const Report plain = scenario.run();
  CHECK(plain.warnings.empty());
  scenario.check_races = true;
  const Report checked = scenario.run();
  CHECK_THAT(checked.warnings, Mentions({"kernel.cu:2", "kernel.cu:3", array, "[data-race]"}));
  CHECK(checked.cycles() == plain.cycles());
}

TEST_CASE("accesses that are in order are no race") {
  const std::string body =
      GENERATE("s[t] = t; __syncthreads(); v[blockIdx.x * 64 + t] = s[63 - t];",
               "s[t] = t; __syncwarp(); v[blockIdx.x * 64 + t] = s[t ^ 1];", "atomicAdd(v, t);", "v[0] = 1;",
               "((char*)v)[blockIdx.x * 64 + t] = t;",
               "s[t] = t; __syncthreads(); volatile int* w = s; if (t < 32) { w[t] += w[t + 32]; w[t] += w[t + 16]; }",
               "if (t == 0) { v[1 + blockIdx.x] = 9; __threadfence(); if (atomicAdd(v, 1) == 1) v[3] = v[1] + v[2]; }");
  CAPTURE(body);
  Scenario scenario = with_body(body, 2);
  scenario.check_races = true;
  CHECK(scenario.run().warnings.empty());
}

TEST_CASE("a block that waits for another is refused at its loop") {
  const std::string wait = GENERATE("*(volatile int*)v < 2", "atomicAdd(v, 0) < 2", "atomicCAS(v, 2, 2) != 2");
  const Failure failure = with_body("if (t == 0) atomicAdd(v, 1);\nif (t == 0) while (" + wait + ") {}", 2).fail();
  CHECK(failure.exit_code == 3);
  CHECK_THAT(failure.message, Mentions({"kernel.cu:3:", "grid-wide", "[unsupported]"}));
}

TEST_CASE("the threads of a block take their turns at a spin lock") {
  const std::string lock = GENERATE(
      "while (atomicCAS(v, 0, 1) != 0) {} if (t % 2) v[1] += t; atomicExch(v, 0);",
      "for (int i = 0; i < 32; ++i) if (t % 32 == i) { while (atomicExch(v, 1)) {} v[1] += t % 2 * t; *v = 0; }");
  Scenario scenario = with_body(lock + " __syncthreads(); v[2] = v[1];", 2);
  scenario.keep("v");
  scenario.run();
  CHECK(scenario.saved<int>("v")[2] == 1 + (2 * 32 * 32));
}

TEST_CASE("lanes that would meet from two arms of a branch are refused") {
  const Failure failure =
      with_body("if (t % 2) v[t] = __shfl_xor_sync(~0u, t, 1);\nelse v[t] = -__shfl_xor_sync(~0u, n, 1);").fail();
  CHECK_THAT(failure.message, Mentions({"arms of a branch", "[unsupported]"}));
  CHECK(with_body(
            "if (t % 32 < 16) v[t] = __shfl_xor_sync(0xffff, t, 1);\nelse v[t] = -__shfl_xor_sync(0xffff0000, n, 1);")
            .run()
            .warnings.empty());
}

TEST_CASE("FCUDA's kernels may use plain functions and tables") {
  Scenario scenario(R"(
    int table[2] = {5, 7};
    int pick(int i) { return table[i % 2]; }
    #pragma FCUDA GRID x_dim=4
    __global__ void k(int* v) {
      #pragma FCUDA COMPUTE begin name=work
      v[threadIdx.x] = pick(threadIdx.x);
      #pragma FCUDA COMPUTE end name=work
    })",
                    "launch: {grid: 1, block: 4}\nargs: {v: {count: 4}}");
  scenario.keep("v");
  scenario.run();
  CHECK(scenario.saved<int>("v") == std::vector{5, 7, 5, 7});
  CHECK_THAT(with_body("v[0] = plain();", 1, "int plain();").fail().message,
             Mentions({"kernel.cu:2:", "__host__ function"}));
}

}  // namespace fsim::test
