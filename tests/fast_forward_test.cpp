// Fast-forwarding and sampling save time without changing the answer.
#include "tests/scenario.h"

namespace fsim::test {

TEST_CASE("fast-forwarding stays within 1% of the exact simulation") {
  const auto [name, overrides] = GENERATE(table<std::string, Overrides>({
      {"matmul", {}},
      {"matmul", {"device=pynq-z2", "design={cores: 3, unroll: 16, partition: 16, ping_pong: true}"}},
      {"matmul-naive",
       {"launch.grid=[16, 16]", "args={A: {count: 62500}, B: {count: 62500}, C: {count: 62500}, n: 250}"}},
      {"coulomb", {}},
      {"haar", {}},
      {"walsh", {"launch.grid=2048", "args.data.count=1048576"}},
      {"hotspot",
       {"launch.grid=[74, 74]", "args.size=1024", "args.before.count=1048576", "args.power.count=1048576",
        "args.after.count=1048576", "memory=cosim"}},
      {"dot", {"launch.grid=1"}},
      {"vector-add", {"design={cores: 2}"}},
      {"transpose",
       {"launch.grid=[64, 64]", "args={in: {count: 4194304}, out: {count: 4194304}, n: 2048}", "memory=cosim"}},
  }));
  CAPTURE(name, overrides);
  Scenario scenario = Scenario::benchmark(name);
  const Report quick = scenario.run(overrides);
  const Report exact = scenario.run(overrides, true);
  CHECK(quick.json["exact"] == false);
  CHECK(exact.json["exact"] == true);
  CHECK(quick.cycles() == Approx(exact.cycles()).epsilon(0.01));
  CHECK(quick.task_time("fetch") == Approx(exact.task_time("fetch")).epsilon(0.02));
  CHECK(quick.rows("loops") == exact.rows("loops"));
}

TEST_CASE("cores that memory delays unequally are not extrapolated at their first pace") {
  Scenario scenario = Scenario::benchmark("haar");
  scenario.set({"launch.grid=2048", "args.signal.count=1048576", "args.coefficients.count=1048576", "device=pynq-z2",
                "design={cores: 7, unroll: 1, partition: 1, ping_pong: false}"});
  CHECK(scenario.run().cycles() == Approx(scenario.run({}, true).cycles()).epsilon(0.01));
}

TEST_CASE("a launch that turns chaotic after a skip is simulated again in full") {
  // The cores keep step through their first blocks, and only then fall into changing patterns.
  Scenario scenario = Scenario::benchmark("transpose");
  scenario.set({"launch.grid=[64, 64]", "args={in: {count: 4194304}, out: {count: 4194304}, n: 2048}", "device=u280",
                "design.cores=3", "design.unroll=4", "design.partition=4", "design.ping_pong=true"});
  const Report quick = scenario.run();
  CHECK(quick.json["exact"] == true);
  CHECK(quick.cycles() == scenario.run({}, true).cycles());
}

TEST_CASE("past its budget the profile keeps a sample, and every block still runs") {
  Scenario scenario(
      "__global__ void k(const int* index, int* out) { int i = blockIdx.x * 256 + threadIdx.x; out[i] = "
      "index[index[i]] < 0 ? 0 : i; }",
      "launch: {grid: 2048, block: 256}\nargs: {index: {count: 524288, max: 524287}, out: {count: 524288}}\nlimits: "
      "{profile_mb: 1}");
  scenario.keep("out");
  const Report sampled = scenario.run();
  CHECK(scenario.saved<int>("out").back() == 524287);
  CHECK(sampled.json["exact"] == false);
  CHECK_THAT(sampled.text, Mentions({"sample", "limits.profile_mb"}));
  const Report exact = scenario.run({}, true);
  CHECK(exact.json["exact"] == true);
  CHECK(sampled.cycles() == Approx(exact.cycles()).epsilon(0.01));
}

}  // namespace fsim::test
