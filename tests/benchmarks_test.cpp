// Every example in benchmarks/, with its own config, against a CPU loop.
#include <bit>
#include <cmath>
#include <numeric>

#include "tests/scenario.h"

namespace fsim::test {
namespace {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;

Floats give_random(Scenario& scenario, const std::string& buffer, int count, float low = 0, float high = 1) {
  Floats values = random_floats(count, low, high);
  scenario.give(buffer, values);
  return values;
}

void check_output(Scenario& scenario, const std::string& buffer, const Doubles& expected) {
  scenario.keep(buffer);
  const Report report = scenario.run();
  CHECK(report.warnings.empty());
  CHECK(report.json["fits"] == true);
  check_close(scenario.saved<float>(buffer), expected);
}

void check_product(Scenario& scenario, int n) {
  const Floats a = give_random(scenario, "A", n * n);
  const Floats b = give_random(scenario, "B", n * n);
  Doubles c(a.size());
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) {
      for (int j = 0; j < n; ++j) c[(i * n) + j] += a[(i * n) + k] * b[(k * n) + j];
    }
  }
  check_output(scenario, "C", c);
}

}  // namespace

TEST_CASE("the tiled matmul gives the product") {
  Scenario scenario = Scenario::benchmark("matmul", GENERATE(false, true));
  check_product(scenario, 256);
}

TEST_CASE("the naive matmul gives the product") {
  Scenario scenario = Scenario::benchmark("matmul-naive");
  check_product(scenario, 120);
}

TEST_CASE("the Coulomb benchmark sums charge over distance") {
  constexpr int kSide = 128;
  Scenario scenario = Scenario::benchmark("coulomb", GENERATE(false, true));
  const Floats atoms = give_random(scenario, "atoms", 1024, 0.5, 12);
  const Floats before = give_random(scenario, "potential", kSide * kSide);
  Doubles potential(before.begin(), before.end());
  for (int point = 0; point < kSide * kSide; ++point) {
    const auto [row, column] = std::div(point, kSide);
    for (std::size_t atom = 0; atom < atoms.size(); atom += 4) {
      const double dx = (0.1 * column) - atoms[atom];
      const double dy = (0.1 * row) - atoms[atom + 1];
      potential[point] += atoms[atom + 3] / std::sqrt((dx * dx) + (dy * dy) + atoms[atom + 2]);
    }
  }
  check_output(scenario, "potential", potential);
}

TEST_CASE("the Haar benchmark gives the inner products with the Haar basis") {
  constexpr int kRun = 512;
  Scenario scenario = Scenario::benchmark("haar", GENERATE(false, true));
  const Floats signal = give_random(scenario, "signal", 128 * kRun);
  Doubles coefficients(signal.size());
  for (int sample = 0; sample < std::ssize(signal); ++sample) {
    const int within = sample % kRun;
    coefficients[sample - within] += signal[sample] / std::sqrt(kRun);
    for (int width = 2; width <= kRun; width *= 2) {
      const double sign = within % width < width / 2 ? 1 : -1;
      coefficients[sample - within + (kRun / width) + (within / width)] += sign * signal[sample] / std::sqrt(width);
    }
  }
  check_output(scenario, "coefficients", coefficients);
}

TEST_CASE("the Walsh benchmark multiplies by the Hadamard matrix") {
  constexpr unsigned kRun = 512;
  Scenario scenario = Scenario::benchmark("walsh", GENERATE(false, true));
  const Floats data = give_random(scenario, "data", 128 * kRun, -1, 1);
  Doubles transformed(data.size());
  for (unsigned index = 0; index < data.size(); ++index) {
    const float* run = &data[index - (index % kRun)];
    for (unsigned j = 0; j < kRun; ++j) transformed[index] += std::popcount(index & j) % 2 == 0 ? run[j] : -run[j];
  }
  check_output(scenario, "data", transformed);
}

TEST_CASE("the hotspot benchmark takes one step of the stencil") {
  constexpr int kSide = 256;
  Scenario scenario = Scenario::benchmark("hotspot", GENERATE(false, true));
  const Floats before = give_random(scenario, "before", kSide * kSide, 320, 340);
  const Floats power = give_random(scenario, "power", kSide * kSide);
  const auto at = [&](int y, int x) -> double {
    return before[(std::clamp(y, 0, kSide - 1) * kSide) + std::clamp(x, 0, kSide - 1)];
  };
  Doubles after;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const double around = at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1) - (4 * at(y, x));
      after.push_back(at(y, x) + (0.25 * (power[(y * kSide) + x] + (0.5 * around) + (0.125 * (300 - at(y, x))))));
    }
  }
  check_output(scenario, "after", after);
}

TEST_CASE("the dot product's shares are those of its blocks") {
  Scenario scenario = Scenario::benchmark("dot");
  const Floats a = give_random(scenario, "a", 1'000'000);
  const Floats b = give_random(scenario, "b", 1'000'000);
  Doubles shares(4);
  for (std::size_t i = 0; i < a.size(); ++i) shares[i / 256 % 4] += a[i] * b[i];
  check_output(scenario, "shares", shares);
}

TEST_CASE("the vector add adds") {
  Scenario scenario = Scenario::benchmark("vector-add");
  const Floats a = give_random(scenario, "a", 1'000'000);
  const Floats b = give_random(scenario, "b", 1'000'000);
  Doubles sum;
  std::ranges::transform(a, b, std::back_inserter(sum), std::plus());
  check_output(scenario, "sum", sum);
}

TEST_CASE("the transpose transposes") {
  constexpr int kSide = 512;
  Scenario scenario = Scenario::benchmark("transpose");
  const Floats in = give_random(scenario, "in", kSide * kSide);
  Doubles out(in.size());
  for (int i = 0; i < kSide * kSide; ++i) out[i] = in[(i % kSide * kSide) + (i / kSide)];
  check_output(scenario, "out", out);
}

}  // namespace fsim::test
