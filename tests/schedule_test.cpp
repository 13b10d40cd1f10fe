// The schedulers and their verifier. fsim itself verifies every schedule that it makes, so every other test does too.
#include "model/schedule.h"

#include <catch2/catch.hpp>

#include <random>

namespace fsim::test {
namespace {

constexpr Problem::Pool kRam2P{2, 2, 1};

// load → multiply → add → store, with the sum carried round.
Problem accumulation() {
  return {
      {{1, 2.0, {0}}, {3, 5.0}, {4, 7.0}, {0, 2.0, {0}, true}}, {{0, 1}, {1, 2}, {2, 3}, {2, 2, 5, 1}}, {kRam2P}, 7.3};
}

Problem random_problem(std::mt19937& random) {
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  Problem problem{.pools = {kRam2P, {1, 1, 1}, {2, 1, 1}}, .period_ns = 5};
  const int count = 2 + below(30);
  for (int index = 0; index < count; ++index) {
    problem.operations.push_back({below(3) == 0 ? below(6) : 0, below(50) / 10.0, {}, below(3) == 0});
    for (int pool = 0; pool < 3; ++pool) {
      if (below(5) == 0) problem.operations.back().pools.push_back(pool);
    }
    if (index > 0) problem.dependences.push_back({below(index), index});
    if (index > 0 && below(4) == 0) problem.dependences.push_back({below(index), index, below(3)});
    if (below(6) == 0) problem.dependences.push_back({index, below(index + 1), 1 + below(3), 1 + below(2)});
  }
  return problem;
}

}  // namespace

TEST_CASE("operations chain as far as the period allows") {
  const Schedule schedule = schedule_sequential(accumulation());
  // The multiply chains after the read; the add and the store do not fit after theirs.
  CHECK(schedule.start == std::vector{0, 1, 5, 10});
  CHECK(schedule.length == 11);
}

TEST_CASE("the II is the recurrence's cycles over its distance") {
  Problem problem = accumulation();
  const auto [distance, ii] = GENERATE(table<int, int>({{1, 5}, {2, 3}, {5, 1}}));
  problem.dependences.back().distance = distance;
  const Schedule schedule = schedule_pipelined(problem, 1, {});
  CHECK(schedule.ii == ii);
  CHECK(schedule.recurrence == (ii > 1 ? std::vector{2} : std::vector<int>{}));
}

TEST_CASE("the II is the accesses over the ports, even when reads could crowd out writes") {
  const auto [reads, writes, ii] =
      GENERATE(table<int, int, int>({{4, 0, 2}, {5, 0, 3}, {2, 2, 2}, {1, 3, 3}, {5, 3, 4}}));
  Problem problem{.pools = {kRam2P}, .period_ns = 5};
  for (int access = 0; access < reads + writes; ++access) problem.operations.push_back({0, 1, {0}, access >= reads});
  const Schedule schedule = schedule_pipelined(problem, 1, {});
  CHECK(schedule.ii == ii);
  CHECK(schedule.limiting_pool == 0);
}

TEST_CASE("the verifier rejects each kind of fault") {
  Problem problem = accumulation();
  Schedule schedule = schedule_pipelined(problem, 1, {});
  REQUIRE_FALSE(verify(problem, schedule));
  SECTION("a value used too soon") { --schedule.start[2]; }
  SECTION("a chain that ignores its input's delay") { schedule.start_ns[1] = 0; }
  SECTION("a chain past the period") { schedule.start_ns[1] = 3; }
  SECTION("an II below the recurrence") { schedule.ii = 4; }
  SECTION("a length that is too short") { --schedule.length; }
  SECTION("a missing operation") { schedule.start.pop_back(); }
  SECTION("two accesses on one port, an iteration apart") { problem.pools[0] = {1, 1, 1}; }
  CHECK(verify(problem, schedule));
}

TEST_CASE("schedules of random problems are valid") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    const Problem problem = random_problem(random);
    REQUIRE(verify(problem, schedule_sequential(problem)).value_or("").empty());
    REQUIRE(verify(problem, schedule_pipelined(problem, 1, {})).value_or("").empty());
  }
}

}  // namespace fsim::test
