// The model obeys the bounds that any hardware must, and the settings work as they do on real chips.
#include <fmt/format.h>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

std::string design(int cores, int unroll, int partition, bool ping_pong = false) {
  return fmt::format("design={{cores: {}, unroll: {}, partition: {}, ping_pong: {}}}", cores, unroll, partition,
                     ping_pong);
}

}  // namespace

TEST_CASE("cycles never beat the lanes or the banks' ports") {
  const int cores = GENERATE(1, 4);
  const auto [unroll, partition] = GENERATE(table<int, int>({{1, 1}, {3, 1}, {8, 2}, {16, 16}, {64, 4}}));
  const std::string order = GENERATE("threads", "inner", "off");
  CAPTURE(cores, unroll, partition, order);
  constexpr double kProducts = 256.0 * 256 * 256;
  const Report report = Scenario::benchmark("matmul").run(
      {design(cores, unroll, partition, true), "design.pipeline=" + order, "memory=ideal"});
  CHECK(report.cycles() >= kProducts / (cores * unroll));
  // Lanes in one column share a read of Bs, and a bank has two ports.
  CHECK(report.cycles() >= kProducts / std::max(unroll / 16, 1) / (cores * partition * 2));
}

TEST_CASE("cycles never beat the ports' width or the DRAM's peak rate") {
  struct Board {
    const char* name;
    double clock_hz;
    double peak_bytes_per_second;
  };
  const Board board =
      GENERATE(Board{"pynq-z2", 100e6, 2.1e9}, Board{"zcu102", 200e6, 17.064e9}, Board{"u200", 300e6, 76.8e9});
  const int cores = GENERATE(1, 16);
  const int bits = GENERATE(32, 512);
  CAPTURE(board.name, cores, bits);
  const Report report = Scenario::benchmark("vector-add")
                            .run({fmt::format("device={}", board.name), design(cores, 32, 32, true),
                                  fmt::format("design.port.bits={}", bits)});
  CHECK(report.port("a")["read_bytes"] == 4'000'000);
  CHECK(report.port("sum")["written_bytes"] == 4'000'000);
  CHECK(report.cycles() >= 4e6 * 8 / (bits * cores));
  CHECK(report.cycles() / board.clock_hz >= 12e6 / board.peak_bytes_per_second);
}

TEST_CASE("unroll without partition stalls on banks, and partition cures it") {
  Scenario matmul = Scenario::benchmark("matmul");
  const Report starved = matmul.run({design(1, 8, 1)});
  // Eight lanes read eight words of Bs through two ports.
  CHECK(starved.loop("dot")["ii"] == 4);
  CHECK(starved.loop("dot")["limit"]["kind"] == "ports");
  CHECK(starved.bottleneck() == "banks");
  const Json& at_dot = starved.array("Bs")["conflict_lines"].back();
  CHECK(at_dot["line"] == 17);
  CHECK(at_dot["stall_cycles"] == 256 * 256 * 256 / 8 * 3);
  CHECK(at_dot["accesses"] == 256 * 256 * 256 / 8 * 6);

  const Report fed = matmul.run({design(1, 8, 8)});
  CHECK(fed.loop("dot")["ii"] == 1);
  CHECK(fed.conflict_cycles() == 0);
  CHECK(fed.bottleneck() == "compute");
  CHECK(fed.cycles() < starved.cycles() / 3);
}

TEST_CASE("cores scale until memory saturates, and then stop") {
  Scenario add = Scenario::benchmark("vector-add");
  const auto with = [&](int cores) { return add.run({design(cores, 1, 1, true)}); };
  CHECK(with(1).cycles() / with(2).cycles() == Approx(2).epsilon(0.05));
  const Report many = with(16);
  const Report more = with(64);
  CHECK(many.cycles() < with(2).cycles() / 1.5);
  CHECK(many.cycles() / more.cycles() < 1.1);
  CHECK(more.bottleneck() == "memory-bandwidth");
  CHECK(more.resource("lut") == 4 * many.resource("lut"));
}

TEST_CASE("ping-pong approaches the slowest stage") {
  const std::string name = GENERATE("vector-add", "matmul", "walsh");
  CAPTURE(name);
  Scenario scenario = Scenario::benchmark(name);
  const Report in_turn = scenario.run({design(1, 4, 4, false)});
  const Report overlapped = scenario.run({design(1, 4, 4, true)});
  double sum = 0;
  double slowest = 0;
  for (const char* task : {"fetch", "compute", "write"}) {
    sum += in_turn.task_time(task);
    slowest = std::max(slowest, overlapped.task_time(task));
  }
  CHECK(in_turn.cycles() == Approx(sum + in_turn.task_time("control")).epsilon(0.001));
  CHECK(overlapped.cycles() >= slowest);
  CHECK(overlapped.cycles() <= slowest * 1.03);
  CHECK(overlapped.cycles() < in_turn.cycles() * 0.95);
  CHECK(overlapped.resource("bram18k") > in_turn.resource("bram18k"));
}

TEST_CASE("with arbitrated flat cyclic banks a 32x33 transpose tile beats a 32x32 one") {
  Scenario transpose = Scenario::benchmark("transpose");
  const Report padded = transpose.run({"define.PAD=1"});
  const Report square = transpose.run({"define.PAD=0"});
  CHECK(padded.conflict_cycles() == 0);
  // The eight lanes read one bank through two ports: three more cycles for each group.
  CHECK(square.conflict_cycles() == 512.0 * 512 / 8 * 3);
  CHECK(square.array("tile")["conflict_lines"][0]["line"] == 13);
  CHECK(square.cycles() > padded.cycles() * 1.5);
}

TEST_CASE("a strided read is slower than a coalesced one") {
  const auto with_stride = [](int stride) {
    Scenario scenario(fmt::format("__global__ void k(const float* in, float* out) {{ int i = blockIdx.x * 256 + "
                                  "threadIdx.x; out[i] = 2 * in[{} * i]; }}",
                                  stride),
                      "launch: {grid: 64, block: 256}\nargs: {in: {count: 600000}, out: {count: 16384}}\ndesign: "
                      "{unroll: 4, partition: 4}");
    return scenario.run();
  };
  const Report coalesced = with_stride(1);
  const Report strided = with_stride(32);
  CHECK(coalesced.port("in")["bursts"] == 16384 * 4 / (16 * 64));
  CHECK(strided.port("in")["bursts"] == 16384);
  CHECK(strided.cycles() > 2 * coalesced.cycles());
}

TEST_CASE("requests in flight bound the rate, by Little's law") {
  Scenario scenario("__global__ void k(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x * 3]; }",
                    "memory: cosim\nlaunch: {grid: 1, block: 1024}\nargs: {in: {count: 3072}, out: {count: 1024}}");
  const int outstanding = GENERATE(2, 8);
  const Report report = scenario.run({fmt::format("design.port.outstanding={}", outstanding)});
  // Co-simulation answers after 64 + 12 cycles, and the beat takes one.
  CHECK(report.task_time("compute") == Approx(1024.0 / outstanding * 77).epsilon(0.02));
  CHECK(report.bottleneck() == "memory-latency");
}

TEST_CASE("one slow block is an imbalance") {
  Scenario scenario(R"(
    __global__ void k(float* v) {
      float x = v[threadIdx.x];
      for (int i = 0; i < (blockIdx.x == 0 ? 4000 : 1); ++i) x = x * x - 1;
      v[64 + blockIdx.x * 64 + threadIdx.x] = x;
    })",
                    "launch: {grid: 4, block: 64}\nargs: {v: {count: 320}}");
  const Report four = scenario.run({"design.cores=4"});
  CHECK(four.bottleneck() == "imbalance");
  CHECK(four.cycles() > 0.99 * scenario.run().cycles());
}

}  // namespace fsim::test
