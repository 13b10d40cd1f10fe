// --timing-only. Its reference is the ordinary run, which executes every operation of every block.
#include <fmt/format.h>

#include <random>

#include "cli/arguments.h"
#include "cli/config.h"
#include "cli/run.h"
#include "frontend/executable.h"
#include "model/rewrite.h"
#include "tests/scenario.h"

namespace fsim::test {
namespace {

struct Outcome {
  Executed executed;
  std::string diagnostics;
};

// A CUDA kernel, compiled once and executed both ways.
class Subject {
 public:
  Subject(const std::string& source, const std::string& config) : scenario_(source, config) {
    Warnings warnings;
    config_ = load_config(scenario_.path("config.yaml"), {});
    launch_ = read_launch(config_);
    const CompileRequest request = compile_request({.sources = {scenario_.path("kernel.cu")}}, config_);
    kernel_ = specialise(compile(request, warnings).kernel, launch_.block);
  }

  [[nodiscard]] Outcome execute(bool timing_only, double profile_bytes) const {
    const Limits limits;
    Warnings warnings;
    Arguments arguments = read_arguments(config_, kernel_, limits, warnings, timing_only).arguments;
    Binding binding{arguments.scalars};
    for (ArrayId array = 0; array < count_of(kernel_.arrays); ++array)
      binding.buffers.push_back({arguments.buffers[array].data(), arguments.bytes(array)});
    const Execution execution{{.timing_only = timing_only}, limits};
    Executable executable(kernel_, launch_.block, execution,
                          timing_only ? timing_shortcuts(kernel_, launch_.grid) : no_shortcuts(kernel_));
    Outcome outcome;
    try {
      outcome.executed = executable.run(launch_, binding, profile_bytes, warnings);
    } catch (const Error& error) {
      outcome.diagnostics = error.what();
    }
    for (const Diagnostic& warning : warnings.all()) outcome.diagnostics += to_string(warning);
    return outcome;
  }

 private:
  Scenario scenario_;
  Entry config_;
  Launch launch_;
  Kernel kernel_;
};

struct Comparison {
  double share_run = 0;  // of the ordinary run's work, without the probes
  std::string diagnostics;
  bool sampled = false;
};

Comparison check_same_profile(const std::string& source, const std::string& config, double profile_bytes = 1e9) {
  INFO(source << "\n" << config);
  const Subject subject(source, config);
  const Outcome ordinary = subject.execute(false, profile_bytes);
  const Outcome quick = subject.execute(true, profile_bytes);
  const Profile& expected = ordinary.executed.profile;
  const Profile& got = quick.executed.profile;
  CHECK(quick.diagnostics == ordinary.diagnostics);
  CHECK(got.array_bytes == expected.array_bytes);
  CHECK(got.sampled == expected.sampled);
  CHECK((got.masks == expected.masks));
  CHECK((got.patterns == expected.patterns));
  CHECK((got.record_of == expected.record_of));
  CHECK((got.origins == expected.origins));
  CHECK(std::ranges::equal(got.records, expected.records, [](const BlockRecord& a, const BlockRecord& b) {
    return a.blocks == b.blocks && a.sites == b.sites;
  }));
  return {static_cast<double>(quick.executed.entries) /
              static_cast<double>(std::max<std::int64_t>(ordinary.executed.entries, 1)),
          quick.diagnostics, got.sampled};
}

// A body for 200 blocks of 8 threads, in which `b` is the block and `i` the thread in the grid.
Comparison check_line(const std::string& body, double profile_bytes = 1e9) {
  return check_same_profile(
      "__global__ void k(int* in, int* out, int n) {\n"
      "  int t = threadIdx.x, b = blockIdx.x, i = b * blockDim.x + t;\n" +
          body + "\n}",
      "launch: {grid: [200], block: [8]}\nargs: {in: {count: 1600}, out: {count: 1600}, n: 1237}\n", profile_bytes);
}

void check_same_report(Scenario& scenario, const Overrides& overrides = {}) {
  scenario.timing_only = false;
  const Report ordinary = scenario.run(overrides);
  scenario.timing_only = true;
  Report quick = scenario.run(overrides);
  Json& assumptions = quick.json["assumptions"];
  REQUIRE(!assumptions.empty());
  CHECK_THAT(assumptions.back().get<std::string>(), Mentions({"results were not computed"}));
  assumptions.erase(assumptions.size() - 1);
  CHECK(Json::diff(ordinary.json, quick.json) == Json::array());
}

// Kernels over a grid of three dimensions, with guards and addresses that are more or less regular.
class RandomKernel {
 public:
  explicit RandomKernel(unsigned seed) : random_(seed) {}

  std::string source() {
    std::string text =
        "__global__ void k(int* in, int* out, int n) {\n"
        "  int t = threadIdx.x, x = blockIdx.x, y = blockIdx.y, z = blockIdx.z, j = 0, sum = 0;\n";
    for (int count = 0; count < 2; ++count) text += "  " + statement(2) + "\n";
    return text + "  out[x * 4 + t] = sum;\n}";
  }

 private:
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::string value() {
    std::string sum = std::to_string(between(-20, 20));
    for (const char* name : {"t", "x", "y", "z", "j"}) {
      if (between(0, 1) == 0) sum += fmt::format(" + {} * {}", between(-2, 4), name);
    }
    const std::string form = pick({"({})", "({})", "({})", "({})", "({})", "(({}) / 40)", "(({}) % 50)", "(({}) & 63)",
                                   "(({}) >> 5)", "min({}, n)", "abs({})", "(signed char)({})", "(unsigned char)({})"});
    return fmt::format(fmt::runtime(form), sum);
  }

  std::string condition() {
    const std::string cast = pick({"", "", "(unsigned)"});
    const std::string left = value();
    const std::string relation = pick({"<", "<=", ">", "==", "!="});
    return fmt::format("{}{} {} {}", cast, left, relation, between(-5, 60));
  }

  std::string statement(int depth) {
    const int kind = depth == 0 ? 0 : between(0, 3);
    if (kind == 0) return "sum += in[" + value() + "];";
    const std::string head =
        kind == 1 && depth == 2 ? "for (j = 0; j < 3 && " + condition() + "; ++j)" : "if (" + condition() + ")";
    return head + " { " + statement(depth - 1) + " }";
  }

  std::mt19937 random_;
};

TEST_CASE("timing-only gives the ordinary report for every benchmark", "[timing-only]") {
  for (const char* name :
       {"coulomb", "dot", "haar", "hotspot", "matmul", "matmul-naive", "transpose", "vector-add", "walsh"}) {
    INFO(name);
    Scenario plain = Scenario::benchmark(name);
    check_same_report(plain);
  }
  for (const char* name : {"coulomb", "haar", "hotspot", "matmul", "walsh"}) {
    INFO(name << " in the FCUDA dialect");
    Scenario annotated = Scenario::benchmark(name, true);
    check_same_report(annotated);
  }
  for (const char* config : {"config.yaml", "tree.yaml"}) {
    INFO("float-sum with " << config);
    const std::string folder = "benchmarks/float-sum/";
    Scenario opencl(project_file(folder + "kernel.cl"), project_file(folder + config), "kernel.cl");
    check_same_report(opencl);
  }
  Scenario hls(project_file("benchmarks/versal-dot/kernel.cpp"), project_file("benchmarks/versal-dot/config.yaml"),
               "kernel.cpp");
  check_same_report(hls);
}

TEST_CASE("timing-only records one block for each box of like blocks", "[timing-only]") {
  const auto benchmark = [](const std::string& name, const std::string& config) {
    return check_same_profile(project_file("benchmarks/" + name + "/kernel.cu"), config).share_run;
  };
  CHECK(benchmark("matmul", project_file("benchmarks/matmul/config.yaml")) == Approx(1.0 / 256));
  // Corners, edges and the middle.
  CHECK(benchmark("hotspot",
                  "launch: {grid: [22, 22], block: [16, 16]}\n"
                  "args: {before: {count: 90000}, power: {count: 90000}, after: {count: 90000}, size: 300,\n"
                  "       physics: {step: 1, across: 1, down: 1, ambient: 1}}\n") < 10.0 / 484);
  // Whole blocks, the ragged one and the idle ones.
  CHECK(check_line("if (i < n) out[i] = in[i];").share_run < 4.0 / 150);
  CHECK(check_line("for (int k = i; k < 4 * n; k += gridDim.x * 8) out[i] += in[k - i];").share_run < 4.0 / 150);
}

TEST_CASE("timing-only finds blocks that differ between like corners", "[timing-only]") {
  const std::string body = GENERATE(
      "if (b == 77) out[i] = 1;", "if (b > 60 && b < 63) out[i] = 1;", "if (unsigned(b - 60) < 3u) out[i] = 1;",
      "if (b % 199 == 5) out[i] = 1;", "if (b * (199 - b) > 9000) out[i] = 1;",
      "if (sinf(b * 0.01578f) > 0.9f) out[i] = 1;", "if (int(b * 21582750u) < 0) out[i] = 1;",
      "if ((signed char)(b * 9) < 0) out[i] = 1;", "if (int(unsigned(b) << 26) < 0) out[i] = 1;",
      "out[abs(b - 100)] = 1;", "out[min(i, n)] = 1;", "out[(b & 127) + t] = 1;", "out[b / 70 + t] = 1;",
      "out[(b ^ 5) + t] = 1;", "out[b * t] = 1;", "for (int k = 0; k < min(b, 199 - b); ++k) out[i] += k;");
  check_line(body);
}

TEST_CASE("timing-only follows the data that steers a kernel", "[timing-only]") {
  const std::string body =
      GENERATE("if (in[i] < 50) out[i] = 1;", "out[in[i]] = 1;", "for (int k = 0; k < in[b]; ++k) out[i] += k;",
               "if (i < in[0] * 9) out[i] = 1;",
               "__shared__ int s[8]; s[t] = in[i] * 3; __syncthreads(); if (s[7 - t] > 99) out[i] = 1;",
               "if (atomicAdd(in, 1) % 100 == 0) out[i] = 1;",
               "if (t == 0) in[0] += 1; __syncthreads(); if (in[0] == 150) out[i] = 1;",
               "int own[4]; for (int k = 0; k < 4; ++k) own[k] = in[i] + k; out[own[t & 3]] = 1;",
               "if (__shfl_xor_sync(0xff, in[i], 1) > 50) out[i] = 1;");
  check_line(body);
}

TEST_CASE("timing-only names the first faulty thread, as the ordinary run does", "[timing-only]") {
  CHECK_THAT(check_line("out[i + 403] = 1;").diagnostics,
             Mentions({"thread 5 of block (149, 0, 0)", "out-of-bounds-write"}));
  CHECK_THAT(check_line("out[i] = in[2 * i];").diagnostics, Mentions({"block (100, 0, 0)", "out-of-bounds-read"}));
  CHECK_THAT(check_line("if (b == 77) out[i + n] = 1;").diagnostics,
             Mentions({"block (77, 0, 0)", "out-of-bounds-write"}));
  CHECK_THAT(check_line("if (b != 90 || t < 4) __syncthreads(); out[i] = 1; __syncthreads();").diagnostics,
             Mentions({"block (90, 0, 0)", "divergent-barrier"}));
}

TEST_CASE("timing-only checks the bursts of FCUDA transfers", "[timing-only]") {
  const std::string source = project_file("benchmarks/matmul/fcuda.cu");
  const auto config = [](int a, int c) {
    return fmt::format(
        "launch: {{grid: [8, 8], block: [16, 16]}}\n"
        "args: {{A: {{count: {}}}, B: {{count: 16384}}, C: {{count: {}}}, n: 128}}\n",
        a, c);
  };
  CHECK_THAT(check_same_profile(source, config(9003, 16384)).diagnostics, Mentions({"out-of-bounds-read"}));
  CHECK_THAT(check_same_profile(source, config(16384, 9003)).diagnostics, Mentions({"out-of-bounds-write"}));
}

TEST_CASE("timing-only samples the same blocks when the Profile is too large", "[timing-only]") {
  CHECK(check_line("for (int k = 0; k < b / 10; ++k) out[i] += in[k * k];", 3000).sampled);
}

TEST_CASE("timing-only gives the ordinary Profile for random kernels", "[timing-only]") {
  constexpr unsigned kSeeds = 24;
  unsigned shortened = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const Comparison comparison = check_same_profile(
        RandomKernel(seed).source(),
        "launch: {grid: [37, 13, 5], block: [4]}\nargs: {in: {count: 120}, out: {count: 148}, n: 31}\n");
    if (comparison.share_run < 0.5) ++shortened;
  }
  CHECK(shortened > kSeeds / 4);
}

TEST_CASE("timing-only follows the data that steers HLS code, through streams", "[timing-only]") {
  Scenario scenario(R"(
    #include <hls_stream.h>
    static void produce(const int* lengths, hls::stream<int>& link) {
      for (int i = 0; i < 64; ++i) link.write(lengths[i] / 8);
    }
    static void consume(hls::stream<int>& link, const float* in, float* out) {
      for (int i = 0; i < 64; ++i) {
        float sum = 0;
        for (int k = link.read(); k > 0; --k) sum += in[k];
        out[i] = sum;
      }
    }
    void top(const int* lengths, const float* in, float* out) {
    #pragma HLS dataflow
      hls::stream<int> link;
      produce(lengths, link);
      consume(link, in, out);
    })",
                    "device: zcu102\nargs: {lengths: {count: 64}, in: {count: 16}, out: {count: 64}}\n", "kernel.cpp");
  check_same_report(scenario);
  CHECK_THAT(scenario.fail({"args.out.count=63"}).message, Mentions({"element 63 of 'out'", "out-of-bounds-write"}));
}

TEST_CASE("timing-only holds no data that the timing does not need", "[timing-only]") {
  Scenario scenario = Scenario::benchmark("vector-add");
  scenario.set({"limits.memory_mb=256", "args.a.count=1000000000"});
  CHECK_THAT(scenario.fail().message, Mentions({"memory-limit"}));
  scenario.timing_only = true;
  // The larger buffer moves the others to different rows of the DRAM.
  CHECK(scenario.run().cycles() == Approx(Scenario::benchmark("vector-add").run().cycles()).epsilon(0.01));
  CHECK_THAT(scenario.fail({"args.a.fill=ones"}).message, Mentions({"random, zeros, iota or a number"}));
}

TEST_CASE("timing-only gives no results, and says so", "[timing-only]") {
  Scenario scenario(R"(__global__ void k(int* out) { out[threadIdx.x] = 1; printf("%s\n", "hello"); })",
                    "launch: {grid: [1], block: [2]}\nargs: {out: {count: 2, save: out.txt, expect: wrong.txt}}\n");
  scenario.write("wrong.txt", "5 5");
  scenario.timing_only = true;
  const Report report = scenario.run();
  CHECK_THAT(report.warnings, Mentions({"args.out.save is ignored", "args.out.expect is ignored"}));
  CHECK(report.output.empty());
  CHECK(!std::filesystem::exists(scenario.path("out.txt")));

  Scenario program = Scenario::program("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }");
  program.timing_only = true;
  const Failure failure = program.fail();
  CHECK(failure.exit_code == 2);
  CHECK_THAT(failure.message, Mentions({"--timing-only", "whole program"}));
}

}  // namespace
}  // namespace fsim::test
