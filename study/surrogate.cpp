#include "study/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fsim {
namespace {

double squared(const std::vector<double>& vector) {
  return std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
}

}  // namespace

std::vector<double> Surrogate::likeness(const Choice& point) const {
  std::vector<double> all(known_.size(), 1);
  for (std::size_t other = 0; other < known_.size(); ++other) {
    for (std::size_t dim = 0; dim < point.size(); ++dim) {
      for (int apart = std::abs(point[dim] - known_[other][dim]); apart > 0; --apart) all[other] *= correlations_[dim];
    }
  }
  return all;
}

std::vector<double> Surrogate::solve(std::vector<double> right) const {
  for (std::size_t row = 0; row < right.size(); ++row) {
    const std::vector<double>& factors = factor_[row];
    right[row] =
        (right[row] - std::inner_product(factors.begin(), factors.end() - 1, right.begin(), 0.0)) / factors.back();
  }
  return right;
}

void Surrogate::add(const Choice& known) {
  constexpr double kLeastVariance = 1e-9;
  std::vector<double> row = solve(likeness(known));
  row.push_back(std::sqrt(std::max(1 - squared(row), kLeastVariance)));
  factor_.push_back(std::move(row));
  known_.push_back(known);
}

Surrogate::Fit Surrogate::fit(const std::vector<double>& values) const {
  const auto count = static_cast<double>(values.size());
  Fit made{std::accumulate(values.begin(), values.end(), 0.0) / count, 0, values};
  for (double& value : made.weights) value -= made.mean;
  made.weights = solve(std::move(made.weights));
  made.scale = std::sqrt(squared(made.weights) / count);
  for (std::size_t row = values.size(); row-- > 0;) {
    made.weights[row] /= factor_[row].back();
    for (std::size_t column = 0; column < row; ++column)
      made.weights[column] -= factor_[row][column] * made.weights[row];
  }
  return made;
}

double Surrogate::guess(const Fit& fit, const std::vector<double>& likeness) {
  return std::inner_product(likeness.begin(), likeness.end(), fit.weights.begin(), fit.mean);
}

double Surrogate::doubt(const std::vector<double>& likeness) const {
  return std::sqrt(std::max(1 - squared(solve(likeness)), 0.0));
}

}  // namespace fsim
