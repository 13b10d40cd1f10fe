// A study may reuse a simulation only where running it again would give the same.
#include "sim/simulation_cache.h"

#include <fmt/format.h>

#include <set>

#include "cli/arguments.h"
#include "cli/config.h"
#include "cli/files.h"
#include "cli/run.h"
#include "cli/target_config.h"
#include "model/build.h"
#include "model/rewrite.h"
#include "tests/scenario.h"

namespace fsim::test {
namespace {

// A benchmark, executed once.
class Study {
 public:
  explicit Study(const std::string& name) : scenario_(Scenario::benchmark(name)) {
    const Entry config = load_config(scenario_.path("config.yaml"), {});
    const RunOptions options{.sources = {scenario_.path("kernel.cu")}};
    const Launch launch = read_launch(config);
    kernel_ = specialise(compile(compile_request(options, config), warnings_).kernel, launch.block);
    Data data = read_arguments(config, kernel_, limits_, warnings_);
    profile_ = execute(kernel_, launch, data.arguments, limits_, options.execution, warnings_);
  }

  // Returns the cycles, once it has checked the cache against a simulation of its own.
  Cycles evaluate(const Overrides& overrides, bool exact = false) {
    CAPTURE(overrides, exact);
    const Entry config = load_config(scenario_.path("config.yaml"), overrides);
    const Target target = read_target(config, dialect_of(kernel_), data_folder() / "configs", warnings_);
    const Design design = read_design(config, kernel_.name, {kernel_.name}, warnings_);
    const Hardware hardware = build(kernel_, profile_, design, target, limits_, warnings_);
    Workload workload(kernel_, hardware, profile_, target, limits_, warnings_);
    const Simulated cached = cache_.simulate(hardware, workload, target, limits_, exact);
    const Simulated fresh = simulate(hardware, profile_, workload, target, limits_, exact);
    CHECK(cached.core_cycles == fresh.core_cycles);
    CHECK(cached.fast_forwarded == fresh.fast_forwarded);
    CHECK(cached.activity.task_stall.sum() == fresh.activity.task_stall.sum());
    CHECK(cached.activity.port_bursts.sum() == fresh.activity.port_bursts.sum());
    return cached.cycles;
  }

  [[nodiscard]] std::int64_t hits() const { return cache_.hits(); }

 private:
  Scenario scenario_;
  Warnings warnings_;
  Limits limits_;
  Kernel kernel_;
  Profile profile_;
  SimulationCache cache_{profile_};
};

}  // namespace

TEST_CASE("the simulation cache tells apart every setting that changes the time") {
  Study study("matmul");
  const Overrides settings{
      "design.cores=2",        "design.cores=3",      "design.unroll=4",           "design.partition=8",
      "design.ping_pong=true", "design.port.bits=64", "design.port.outstanding=2", "device=pynq-z2",
      "clock_mhz=150",         "memory=cosim"};
  std::set<Cycles> times;
  for (const std::string& setting : settings) times.insert(study.evaluate({"design.ping_pong=false", setting}));
  CHECK(times.size() == settings.size());
  study.evaluate({"design.ping_pong=false"}, true);
  CHECK(study.hits() == 0);
}

TEST_CASE("the simulation cache ignores a burst length only if no row reaches it") {
  Study study("matmul");
  // A row of a tile is 16 beats of 32 bits.
  const auto with_burst = [&](int beats) {
    return study.evaluate({"design.ping_pong=false", "design.port.bits=32", "design.port.outstanding=2",
                           fmt::format("design.port.burst={}", beats)});
  };
  const Cycles whole_rows = with_burst(32);
  CHECK(with_burst(4) > whole_rows);
  CHECK(study.hits() == 0);
  CHECK(with_burst(64) == whole_rows);
  CHECK(study.hits() == 1);
}

}  // namespace fsim::test
