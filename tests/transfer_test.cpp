// What the fetch and write tasks of a CUDA kernel cost.
#include <fmt/format.h>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

// One block copies a tile of 12 rows out of a wider matrix.
Scenario tile(int width) {
  return {R"(
    __global__ void k(const int* in, int* out, int pitch) {
      out[threadIdx.y * blockDim.x + threadIdx.x] = in[threadIdx.y * pitch + threadIdx.x] + 1;
    })",
          fmt::format("memory: ideal\nlaunch: {{grid: 1, block: [{}, 12]}}\nargs: {{in: {{count: 1024}}, out: {{count: "
                      "1024}}, pitch: 64}}\ndesign: {{unroll: 4, partition: 4, port: {{bits: 128}}}}",
                      width)};
}

}  // namespace

TEST_CASE("the lanes of a transfer begin anew in each row, unless the rows follow on") {
  const Overrides registers{"design.partition=256"};
  const Report full = tile(16).run(registers);
  const Report ragged = tile(13).run(registers);
  CHECK(ragged.task_time("fetch") == Approx(full.task_time("fetch")).margin(2));
  CHECK(full.task_time("write") - ragged.task_time("write") == Approx(48 - 39).margin(2));
}

TEST_CASE("lanes keep their banks across the ends of rows, in an array that is indexed by the thread's number") {
  CHECK(tile(13).run().loop("threads")["ii"] == 1);
  Scenario scenario(R"(
    __global__ void k(int* v) {
      __shared__ int s[3][5][7];
      s[threadIdx.z][threadIdx.y][threadIdx.x] = threadIdx.x;
      __syncthreads();
      v[(threadIdx.z * 5 + threadIdx.y) * 7 + threadIdx.x] = s[threadIdx.z][threadIdx.y][threadIdx.x] * 3;
    })",
                    "launch: {grid: 1, block: [7, 5, 3]}\nargs: {v: {count: 105}}\ndesign: {unroll: 4, partition: 4}");
  CHECK(scenario.run().conflict_cycles() == 0);
}

TEST_CASE("rows that begin at different places in a beat take a trip more each") {
  Scenario scenario = tile(16);
  CHECK(scenario.run({"args.pitch=65"}).task_time("fetch") == scenario.run().task_time("fetch") + 12);
}

TEST_CASE("a transfer pays for clipping its guards, even if all threads pass") {
  Scenario scenario("__global__ void k(int* out, int n) { if (GUARD) out[threadIdx.x] = threadIdx.x; }",
                    "memory: ideal\nlaunch: {grid: 1, block: 64}\nargs: {out: {count: 64}, n: 64}");
  CHECK(scenario.run({"define.GUARD=threadIdx.x<n"}).task_time("write") >
        scenario.run({"define.GUARD=1"}).task_time("write"));
}

}  // namespace fsim::test
