// The kernel really executes, and gives what CUDA would.
#include <fmt/format.h>

#include <barrier>
#include <cmath>
#include <numeric>
#include <thread>

#include "tests/scenario.h"

namespace host {

struct Index {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names.
thread_local Index threadIdx;
Index blockIdx;
Index blockDim;
Index gridDim;
std::barrier<>* block_barrier = nullptr;
void __syncthreads() { block_barrier->arrive_and_wait(); }
#define __global__
#define __device__
#define __constant__ const
#define __shared__ static
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "tests/kernels/language.cu"
#pragma GCC diagnostic pop

Index nth(unsigned n, const Index& size) { return {n % size.x, n / size.x % size.y, n / size.x / size.y}; }

void launch(void (*kernel)(const unsigned*, unsigned*), const unsigned* in, unsigned* out) {
  for (unsigned block = 0; block < gridDim.x * gridDim.y * gridDim.z; ++block) {
    blockIdx = nth(block, gridDim);
    std::barrier<> barrier(THREADS);
    block_barrier = &barrier;
    std::array<std::jthread, THREADS> threads;
    for (unsigned thread = 0; thread < THREADS; ++thread) {
      threads.at(thread) = std::jthread([&, thread] {
        threadIdx = nth(thread, blockDim);
        kernel(in, out);
        barrier.arrive_and_drop();
      });
    }
  }
}

}  // namespace host

namespace fsim::test {

TEST_CASE("kernels give what real threads give, whatever the launch and the design") {
  using Function = void (*)(const unsigned*, unsigned*);
#define NAMED(kernel) std::pair<std::string, Function>(#kernel, host::kernel)
  const auto [name, function] =
      GENERATE(NAMED(indices), NAMED(divergent_loops), NAMED(leaving_two_loops), NAMED(switches_and_short_circuits),
               NAMED(barriers_in_loops), NAMED(barrier_under_condition), NAMED(returns_before_barriers),
               NAMED(two_arrays_through_one_pointer), NAMED(structs_and_templates), NAMED(arrays_of_a_thread),
               NAMED(signed_arithmetic), NAMED(unrolled_loops));
  const auto [grid, block, design] = GENERATE(table<host::Index, host::Index, std::string>({
      {{8, 1, 1}, {24, 1, 1}, "{unroll: 4, partition: 2, ping_pong: true}"},
      {{4, 2, 1}, {6, 4, 1}, "{unroll: 5, pipeline: inner, cores: 3}"},
      {{2, 2, 2}, {4, 3, 2}, "{unroll: 2, pipeline: off, banking: arbitrated, partition: auto}"},
  }));
  CAPTURE(name, design);
  std::vector<unsigned> in(std::size_t{8} * THREADS);
  for (unsigned i = 0; i < in.size(); ++i) in[i] = (i + 1) * 2654435761U >> 7U;
  std::vector<unsigned> expected(in.size());
  host::gridDim = grid;
  host::blockDim = block;
  host::launch(function, in.data(), expected.data());

  Scenario scenario(project_file("tests/kernels/language.cu"),
                    fmt::format("kernel: {}\nlaunch: {{grid: [{}, {}, {}], block: [{}, {}, {}]}}\nargs: {{out: "
                                "{{count: 192, fill: zeros}}}}\ndesign: {}",
                                name, grid.x, grid.y, grid.z, block.x, block.y, block.z, design));
  scenario.give("in", in);
  scenario.keep("out");
  CHECK(scenario.run().cycles() > 0);
  CHECK(scenario.saved<unsigned>("out") == expected);
}

TEST_CASE("maths functions give the C library's results, with or without its header") {
  const std::string header = GENERATE("", "#include <math.h>\n", "#include <cmath>\nusing namespace std;\n");
  Scenario scenario(header + R"(
    __global__ void k(float* v) {
      float x = v[threadIdx.x];
      v[threadIdx.x] = sqrt(x) + __expf(x) * logf(x) + pow(x, 3) + sinf(x) - fabsf(cos(x)) + fmaxf(x, 1) + floorf(4 * x) +
                       rsqrtf(x) + min(x, 0.7f) + tanh(1.0 * x) + atan2f(x, 2) + sqrt(threadIdx.x) + abs(-x) * M_PI;
    })",
                    "launch: {grid: 1, block: 64}");
  const std::vector<float> in = random_floats(64, 0.1, 2);
  std::vector<double> expected;
  expected.reserve(in.size());
  for (const double x : in) {
    expected.push_back(std::sqrt(x) + (std::exp(x) * std::log(x)) + (x * x * x) + std::sin(x) - std::abs(std::cos(x)) +
                       std::max(x, 1.0) + std::floor(4 * x) + (1 / std::sqrt(x)) + std::min(x, 0.7) + std::tanh(x) +
                       std::atan2(x, 2) + std::sqrt(expected.size()) + (x * std::acos(-1)));
  }
  scenario.give("v", in);
  scenario.keep("v");
  CHECK_THAT(scenario.run().text, Mentions({"sin", "estimated"}));
  check_close(scenario.saved<float>("v"), expected);
}

TEST_CASE("an unqualified sqrt of a float costs a float unit") {
  const auto unreported = [](const std::string& call) {
    Scenario scenario("__global__ void k(float* v) { v[threadIdx.x] = " + call + "(v[threadIdx.x]); }",
                      "launch: {grid: 1, block: 8}\nargs: {v: {count: 8}}");
    return scenario.run().json["unreported_resources"];
  };
  CHECK(unreported("sqrt") == unreported("sqrtf"));
}

TEST_CASE("a struct argument may hold pointers, and host code beside the kernel is not in the way") {
  Scenario scenario(R"(
    #include <cstdio>
    #include <cuda_runtime.h>
    struct Matrix { int width; float* cells; };
    __device__ Matrix row_of(Matrix m, int row) { m.cells += row * m.width; return m; }
    static __global__ void scale(Matrix m, float2 by, bool negate) {
      float& cell = row_of(m, blockIdx.x).cells[threadIdx.x];
      cell = (negate ? -cell : cell) * by.x + by.y;
    }
    int main() { Matrix m; cudaMalloc(&m.cells, 24); scale<<<2, 3>>>(m, {}, true); printf("done\n"); })",
                    "launch: {grid: 2, block: 3}\nargs: {m: {width: 3, cells: {count: 6, fill: iota}}, by: {x: 2, y: "
                    "0.5}, negate: true}");
  scenario.keep("m.cells");
  scenario.run();
  CHECK(scenario.saved<float>("m.cells") == std::vector<float>{0.5, -1.5, -3.5, -5.5, -7.5, -9.5});
}

TEST_CASE("all extern shared declarations are one memory") {
  Scenario scenario(R"(
    template <typename T> __global__ void k(T* out) {
      extern __shared__ unsigned char bytes[];
      extern __shared__ int words[];
      reinterpret_cast<T*>(bytes)[threadIdx.x] = threadIdx.x * 1000;
      __syncthreads();
      out[threadIdx.x] = words[3 - threadIdx.x];
    })",
                    "kernel: k<int>\nlaunch: {grid: 1, block: 4, shared_bytes: 16}\nargs: {out: {count: 4}}");
  scenario.keep("out");
  scenario.run();
  CHECK(scenario.saved<int>("out") == std::vector{3000, 2000, 1000, 0});
  CHECK_THAT(scenario.fail({"launch.shared_bytes=12"}).message,
             Mentions({"kernel.cu:5:", "launch.shared_bytes", "[out-of-bounds-write]"}));
}

TEST_CASE("a read after a barrier sees another thread's write, even through a __restrict__ pointer") {
  Scenario scenario(R"(
    __global__ void k(int* __restrict__ v, int* out) {
      int* mine = v + threadIdx.x;
      int before = mine[0];
      __syncthreads();
      mine[1] = before + 10;
      __syncthreads();
      out[threadIdx.x] = mine[0];
    })",
                    "launch: {grid: 1, block: 3}\nargs: {v: [1, 2, 3, 4], out: {count: 3}}");
  scenario.keep("out");
  scenario.run();
  CHECK(scenario.saved<int>("out") == std::vector{1, 11, 12});
}

TEST_CASE("warp-synchronous code on volatile memory sees its neighbours' writes") {
  Scenario scenario(R"(
    __global__ void k(int* v) {
      __shared__ volatile int s[64];
      int t = threadIdx.x;
      s[t] = v[t];
      __syncthreads();
      if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; s[t] += s[t + 8]; s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1]; }
      if (t == 0) v[0] = s[0];
    })",
                    "launch: {grid: 1, block: 64}\nargs: {v: {count: 64, fill: iota}}");
  scenario.keep("v");
  scenario.run();
  CHECK(scenario.saved<int>("v")[0] == 63 * 64 / 2);
}

TEST_CASE("atomic updates lose nothing, and each waits for the one before") {
  Scenario scenario(R"(
    __device__ int largest;
    __global__ void k(const int* v, int* bins) {
      int value = v[blockIdx.x * blockDim.x + threadIdx.x];
      atomicAdd(&bins[value % 4], 1);
      atomicMax(&largest, value);
    })",
                    "launch: {grid: 3, block: 40}\nargs: {v: {count: 120, fill: iota}, bins: {count: 4, fill: zeros}}");
  scenario.keep("bins");
  scenario.keep("largest");
  const Report report = scenario.run();
  CHECK(scenario.saved<int>("bins") == std::vector{30, 30, 30, 30});
  CHECK(scenario.saved<int>("largest") == std::vector{119});
  CHECK(report.loop("threads")["limit"]["kind"] == "recurrence");
  CHECK(report.loop("threads")["ii"] > 128);
}

TEST_CASE("integer intrinsics count and reverse bits") {
  Scenario scenario(
      "__global__ void k(int* v) { int x = v[0]; v[0] = __popc(x); v[1] = __clz(x); v[2] = __ffs(x); v[3] = __brev(x); "
      "v[4] = __mul24(x, -2); v[5] = __hadd(x, INT_MAX); v[6] = __funnelshift_l(-1, x, 4); v[7] = __funnelshift_r(x, "
      "1, 4); }",
      "launch: {grid: 1, block: 1}\nargs: {v: {count: 8, fill: 0x1430}}");
  scenario.keep("v");
  scenario.run();
  CHECK(scenario.saved<int>("v") == std::vector{4, 19, 5, 0x0c280000, -0x2860, 0x40000a17, 0x1430f, 0x10000143});
}

TEST_CASE("a template kernel may call a function of another source") {
  Scenario scenario("__device__ int next(int x) { return x + 1; }",
                    "kernel: k<6>\nlaunch: {grid: 1, block: 1}\nargs: {a: {count: 1}}");
  scenario.add_source("second.cu",
                      "__device__ int next(int);\ntemplate <int N> __global__ void k(int* a) { a[0] = next(N); }");
  scenario.keep("a");
  scenario.run();
  CHECK(scenario.saved<int>("a") == std::vector{7});
  CHECK_THAT(scenario.fail({"kernel=other<6>"}).message, Mentions({"cannot be made", "[unknown-kernel]"}));
}

}  // namespace fsim::test
