// Whole programs: how their host code is built and run, and how their launches add up.
#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "cli/init.h"
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// `body` starts at line 4, and may use `d`, which points to 64 ints.
Scenario with_main(const std::string& body, const std::string& before = "") {
  return Scenario::program("#include <stdio.h>\n" + before +
                           "__global__ void fill(int* v, int x) { v[threadIdx.x] = x; }\n" +
                           "int main(int argc, char** argv) { int* d; cudaMalloc(&d, 256);\n" + body + "\n}\n");
}

constexpr const char* kTwoKernels = R"(
  __global__ void scale(float* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= 2;
  }
  __global__ void sum(const float* v, float* out) {
    __shared__ float part[64];
    part[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    float total = 0;
    add: for (int i = 0; i < 64; ++i) total += part[i ^ threadIdx.x];
    out[threadIdx.x] = total;
  }
  __global__ void idle() {}
  int main() {
    static float host[4096];
    float *v, *out;
    cudaMalloc(&v, sizeof host);
    cudaMalloc(&out, 256);
    cudaMemcpy(v, host, sizeof host, cudaMemcpyHostToDevice);
    for (int i = 0; i < 3; ++i) scale<<<16, 256>>>(v, 4096);
    sum<<<1, 64>>>(v, out);
    cudaMemcpy(host, out, 256, cudaMemcpyDeviceToHost);
  })";

}  // namespace

TEST_CASE("a program's kernels take what each takes alone, times its launches") {
  Scenario scenario = Scenario::program(kTwoKernels);
  const Report program = scenario.run();
  const Report scale =
      scenario.run({"kernel=scale", "launch={grid: 16, block: 256}", "args={v: {count: 4096}, n: 4096}"});
  const Report sum =
      scenario.run({"kernel=sum", "launch={grid: 1, block: 64}", "args={v: {count: 4096}, out: {count: 64}}"});
  CHECK(program.json["kernels"].size() == 2);
  CHECK(program.kernel("scale")["launches"] == 3);
  CHECK(program.kernel("scale")["cycles"] == 3 * scale.cycles());
  CHECK(program.kernel("scale")["ports"][0]["read_bytes"] == 3 * 4096 * 4);
  CHECK(program.cycles() == (3 * scale.cycles()) + sum.cycles());
  CHECK(program.resource("lut") == scale.resource("lut") + sum.resource("lut"));
  CHECK(program.json["exact"] == true);
  CHECK(scenario.run().bytes == program.bytes);
}

TEST_CASE("copies and launches take the time of the link") {
  Scenario scenario = Scenario::program(kTwoKernels);
  const Report report = scenario.run({"link={to_device_gbps: 1, from_device_gbps: 0.5, copy_us: 2, launch_us: 10}"});
  const Json& program = report.json["program"];
  CHECK(program["to_device"] == Json{{"copies", 1}, {"bytes", 16384}});
  CHECK(program["copy_seconds"].get<double>() == Approx(16384e-9 + 512e-9 + 4e-6));
  CHECK(program["seconds"].get<double>() == Approx(report.json["seconds"].get<double>() + 16896e-9 + 4e-6 + 40e-6));
  CHECK(scenario.run({"device=u200"}).json["program"]["copy_seconds"].get<double>() ==
        Approx((16384 / 9e9) + (256 / 12e9) + 26e-6));
  const Report bare = scenario.run({"device=xc7z020clg400-1"});
  CHECK(bare.json["program"]["copy_seconds"] == 0);
  CHECK_THAT(bare.text, Mentions({"no known link"}));
}

TEST_CASE("design keys reach the kernels that they name") {
  Scenario scenario = Scenario::program(kTwoKernels);
  const Report report = scenario.run(
      {"design={unroll: 2, loops: {add: {unroll: 4}}, arrays: {part: {partition: {type: cyclic, factor: 8}}}, "
       "kernels: {scale: {cores: 4}, idle: {cores: 2}}}"});
  CHECK(report.kernel("scale")["cores"] == 4);
  CHECK(report.kernel("sum")["cores"] == 1);
  CHECK(report.kernel("sum")["lanes"] == 2);
  CHECK(report.kernel("sum")["arrays"][0]["banks"] == 8);
  CHECK_THAT(report.warnings, Mentions({"'idle' is never launched", "[setting-unused]"}));
  for (const char* setting : {"design.loops.ad.ii=2", "design.arrays.prat.storage=ram_1p",
                              "design.kernels.scale.loops.add.ii=2", "design.kernels.sun.cores=2"})
    CHECK_THAT(scenario.fail({setting}).message, Mentions({"[unknown-name]"}));
}

TEST_CASE("thousands of launches that all differ are sampled within 1%") {
  Scenario scenario = Scenario::program(R"(
    __global__ void step(float* v, int first, int n) {
      int i = blockIdx.x * 64 + threadIdx.x;
      if (i < n) v[first + i] += 1;
    }
    int main() {
      float* v;
      cudaMalloc(&v, 1 << 16);
      for (int t = 0; t < 1500; ++t) step<<<t / 256 + 1, 64>>>(v, t, t / 4 + 1);
    })");
  const Report sampled = scenario.run();
  const Report exact = scenario.run({}, true);
  CHECK(sampled.json["exact"] == false);
  CHECK(exact.json["exact"] == true);
  CHECK(sampled.kernel("step")["launches"] == 1500);
  CHECK(exact.port("v")["written_bytes"] == 4 * 4 * (375 * 376 / 2));
  CHECK(sampled.cycles() == Approx(exact.cycles()).epsilon(0.01));
}

TEST_CASE("a kernel that is launched with two block shapes is one row") {
  const Report both = with_main("fill<<<1, 64>>>(d, 1); fill<<<1, 16>>>(d, 2);").run();
  const Report large = with_main("fill<<<1, 64>>>(d, 1);").run();
  CHECK(both.json["kernels"].size() == 1);
  CHECK(both.port("v")["written_bytes"] == 4 * (64 + 16));
  CHECK(both.cycles() == large.cycles() + with_main("fill<<<1, 16>>>(d, 2);").run().cycles());
  CHECK(both.resource("lut") == large.resource("lut"));
}

TEST_CASE("a program may be CUDA, C++ and old C together, and gets its arguments") {
  Scenario scenario = Scenario::program(R"(
    #include <cstdio>
    #include "launch.cuh"
    extern __device__ int offset;
    __device__ int twice(int);
    static __global__ void own(int* v) { v[0] = twice(offset); }
    void first(int* v) { own << < 1, 1 >> > (v); }
    extern "C" void run_kernels(int* v) { first(v); second(v); included(v); })");
  scenario.write("launch.cuh", R"(void second(int*);
    template <class T> __global__ void last(T* v) { v[2] = 1 << 2 < 5; }
    inline void included(int* v) { last<int> << <1, 1>> >(v); })");
  scenario.add_source("other.cu", R"(
    __device__ int offset = 21;
    __device__ int twice(int x) { return 2 * x; }
    static __global__ void own(int* v) { v[1] = offset; }
    void second(int* v) { own<<<1, 1>>>(v); })");
  scenario.add_source("old.c", R"(
    #include <cuda_runtime_api.h>
    #include <omp.h>
    int count;
    main(argc, argv) char** argv; {
      int v[3], *d, new = omp_get_max_threads();
      cudaMalloc(&d, sizeof v);
      run_kernels(d);
      cudaMemcpy(v, d, sizeof v, cudaMemcpyDeviceToHost);
      report(v[0], v[1], v[2] * new);
      printf("%s %d\n", argv[2], argc);
    })");
  scenario.add_source("report.cpp", R"(
    #include <iostream>
    struct Farewell { ~Farewell() { std::cout << "bye\n"; } } farewell;
    bool show(int x) { std::cout << x << ' '; }
    extern "C" void report(int a, int b, int c) { show(a), show(b), show(c); })");
  scenario.arguments = {"-n", "256"};
  const Report report = scenario.run();
  CHECK(report.output == "42 21 1 256 3\nbye\n");
  CHECK(report.json["kernels"].size() == 3);
}

TEST_CASE("memory starts zeroed and clocks repeat") {
  Scenario scenario = with_main(R"(
    int* dirty = (int*)malloc(64); dirty[5] = 7; free(dirty);
    fill<<<1, 64>>>(d, 9); cudaFree(d); cudaMalloc(&d, 256);
    int local[4], *again = (int*)malloc(64), *made = new int[16], from_device;
    cudaMemcpy(&from_device, d, 4, cudaMemcpyDeviceToHost);
    timeval start, now; gettimeofday(&start, 0);
    do gettimeofday(&now, 0); while (now.tv_usec - start.tv_usec < 5000);
    printf("%d %d %d %d|%ld %ld %p", again[5], made[5], local[argc], from_device, time(0), (long)now.tv_usec, d);)",
                                "#include <sys/time.h>\n");
  const Report report = scenario.run();
  CHECK(report.output.starts_with("0 0 0 0|"));
  CHECK(scenario.run().output == report.output);
  CHECK_THAT(report.text, Mentions({"timers"}));
}

TEST_CASE("the config sets what the program is told of its GPU") {
  Scenario scenario = with_main(R"(cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
    int count; cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    fill<<<count, p.warpSize>>>(d, 1); printf("%s %d", p.name, p.multiProcessorCount);)");
  const Report report = scenario.run({"gpu={name: Mine, multiProcessorCount: 3}"});
  CHECK(report.output == "Mine 3");
  CHECK(report.port("v")["written_bytes"] == 3 * 32 * 4);
  CHECK_THAT(scenario.fail({"gpu.multiprocessors=3"}).message, Mentions({"[unknown-key]"}));
}

TEST_CASE("a call that a GPU would refuse returns its error, and is warned of") {
  const auto [call, error, words] = GENERATE(table<std::string, std::string, std::string>({
      {"fill<<<0, 8>>>(d, 1);", "InvalidConfiguration",
       "grid is empty; the program gets cudaErrorInvalidConfiguration [launch-skipped]"},
      {"fill<<<1, dim3(64, 32)>>>(d, 1);", "InvalidConfiguration", "too large"},
      {"cudaMemcpy(d + 1, argv, 256, cudaMemcpyHostToDevice);", "InvalidValue",
       "256 bytes from byte 4 of an allocation of 256"},
      {"cudaMemcpy(argv, argv, 4, cudaMemcpyHostToDevice);", "InvalidValue", "not point to device memory"},
      {"cudaFree(d + 1);", "InvalidValue", "[runtime-error]"},
      {"cudaMemcpyToSymbol(\"absent\", argv, 4);", "InvalidSymbol", "variable"},
      {"fill<<<1, 8, 1 << 20>>>(d, 1);", "InvalidConfiguration", "shared memory"},
      {"int* more; cudaMalloc(&more, 5L << 30);", "MemoryAllocation", "gpu.totalGlobalMem"},
      {"cudaSetDevice(1);", "InvalidDevice", "only 0"},
  }));
  const Report report = with_main(call +
                                  "\nprintf(\"%s \", cudaGetErrorName(cudaGetLastError())); printf(\"%d\", "
                                  "cudaGetLastError()); fill<<<1, 8>>>(d, 1);")
                            .run();
  CHECK(report.output == "cudaError" + error + " 0");
  CHECK_THAT(report.warnings, Mentions({"main.cu:4:", words}));
}

TEST_CASE("a program that fails gets no figure, and the line that it had reached") {
  const auto [body, code, words] = GENERATE(table<std::string, int, std::string>({
      {"return 3;", 4, "exited with code 3"},
      {"exit(1);", 4, "main.cu:5: error: the program exited"},
      {"*(volatile int*)(long)argc = 1;", 4, "main.cu:5: error: the program was ended by a signal"},
      {"throw 1;", 4, "main.cu:5:"},
      {"while (argc > 0) {}", 5, "main.cu:5: error: stopped after"},
      {"cudaMallocManaged(&d, 1L << 34);", 5, "main.cu:5: error: with this allocation"},
      {"void absent(); absent();", 3, "main.cu:5: error: no source defines 'absent'"},
      {"fill<<<1, 1>>>(&argc, 1);", 4, "writes through 'v', which does not point to device memory [bad-pointer]"},
      {"cudaFree(d); fill<<<1, 1>>>(d, 1);", 4, "freed"},
      {"fill<<<1, 64>>>(d + 1, 1);", 4, "element 63 of 'v', which has 63 [out-of-bounds-write]"},
  }));
  CAPTURE(body);
  const Failure failure = with_main("fill<<<1, 8>>>(d, 1); puts(\"so far\");\n" + body)
                              .fail({body.starts_with("while") ? "limits.seconds=5" : "limits.seconds=100"});
  CHECK(failure.exit_code == code);
  CHECK_THAT(failure.message, Mentions({words}));
  CHECK(failure.output == (code == 3 ? "" : "so far\n"));
}

TEST_CASE("an OpenMP region is warned of, since it runs once") {
  CHECK_THAT(with_main("#pragma omp parallel num_threads(4)\nfill<<<1, 8>>>(d, 1);").run().warnings,
             Mentions({"main.cu:4:", "[openmp-serial]"}));
  CHECK(
      with_main("#pragma omp parallel for\nfor (int i = 0; i < 2; ++i) fill<<<1, 8>>>(d, 1);").run().warnings.empty());
}

TEST_CASE("a program that launches nothing is no prediction") {
  CHECK_THAT(with_main("").fail().message, Mentions({"[no-launch]"}));
}

TEST_CASE("all that a program uses and fsim lacks is listed at once, at its own lines") {
  Scenario scenario = Scenario::program(R"(#include <cublas_v2.h>
    #include <thrust/sort.h>
    #include <cooperative_groups.h>
    __global__ void child() { asm volatile("membar.gl;"); }
    __global__ void parent() { child<<<1, 1>>>(); }
    __global__ void together() { cooperative_groups::this_grid().sync(); }
    int main() {
      cublasHandle_t handle;
      thrust::sort((int*)0, (int*)0);
      cudaGraphCreate(0, 0);
    })");
  const Failure failure = scenario.fail();
  CHECK(failure.exit_code == 3);
  const std::vector<std::pair<int, std::string>> expected = {
      {1, "cuBLAS"}, {2, "Thrust"}, {4, "inline PTX"}, {5, "dynamic parallelism"},
      {6, "grid"},   {8, "cuBLAS"}, {9, "Thrust"},     {10, "cudaGraphCreate"}};
  std::istringstream lines(failure.message);
  std::string line;
  for (const auto& [number, feature] : expected) {
    std::getline(lines, line);
    CHECK_THAT(line, Mentions({fmt::format("main.cu:{}:", number), feature, "[unsupported]"}));
  }
  CHECK(!std::getline(lines, line));
}

TEST_CASE("what is unsupported is no fault until it is launched") {
  const std::string kernels =
      "#include <curand.h>\n__global__ void a() { asm(\"exit;\"); }\n__global__ void b(int* v) { *v = clock(); }\n";
  CHECK(with_main("fill<<<1, 8>>>(d, 1);", kernels).run().warnings.empty());
  CHECK_THAT(with_main("a<<<1, 8>>>();", kernels).fail().message,
             Mentions({"main.cu:3:", "PTX", "main.cu:4:", "clock"}));
}

TEST_CASE("init prints a config that runs, and names what can be set") {
  const auto [source, file, names] = GENERATE(table<std::string, std::string, std::vector<std::string>>({
      {kTwoKernels, "main.cu", {"scale:", "sum:", "v, n", "add:", "part:"}},
      {project_file("benchmarks/matmul/kernel.cu"), "kernel.cu", {"block: [16, 16]", "  A:", "  n:", "dot:", "As:"}},
      {project_file("benchmarks/hotspot/fcuda.cu"), "kernel.cu", {"launch:", "args:"}},
      {"__global__ void a(float* v) { extern __shared__ float s[]; s[threadIdx.x] = 1; __syncthreads(); *v = s[1]; }\n"
       "__global__ void b() {}",
       "kernel.cu",
       {"kernel: a", "also: b", "shared_bytes"}},
      {project_file("tests/cases/opencl/range-tiled-matmul/kernel.cl"),
       "kernel.cl",
       {"local: [4, 4]", "inner:", "a_tile:"}},
      {project_file("tests/cases/opencl/range-local-parameter/kernel.cl"), "kernel.cl", {"scratch: {count: 64}"}},
      {"void top(int* v, int n) { int t[8]; copy: for (int i = 0; i < n; ++i) t[i % 8] = v[i]; v[0] = t[n % 8]; }",
       "kernel.cpp",
       {"kernel: top", "copy:", "t:"}},
  }));
  Scenario scenario(source, "", file);
  Warnings warnings;
  const std::string config = initial_config({.sources = {scenario.path(file)}}, warnings);
  CAPTURE(config);
  for (const std::string& name : names) CHECK_THAT(config, Mentions({name}));
  scenario.write("config.yaml", config);
  const Report report = scenario.run();
  CHECK(report.warnings.empty());
  // Every suggestion works once it is no longer a comment.
  scenario.write("config.yaml", std::regex_replace(config, std::regex("\n( +)# "), "\n$1"));
  CHECK(scenario.run().cycles() != report.cycles());
}

}  // namespace fsim::test
