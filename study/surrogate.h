// Guesses a figure at the points of a grid from those where it is known: Gaussian-process regression.
#pragma once

#include <vector>

namespace fsim {

// A level in each dimension.
using Choice = std::vector<int>;

class Surrogate {
 public:
  // By dimension, the correlation of two points that are one level apart in it.
  explicit Surrogate(std::vector<double> correlations) : correlations_(std::move(correlations)) {}

  void add(const Choice& known);

  // What the values, one for each known point in turn, say about other points.
  struct Fit {
    double mean = 0;
    double scale = 0;
    std::vector<double> weights;
  };
  [[nodiscard]] Fit fit(const std::vector<double>& values) const;

  // Of a point with each known one.
  [[nodiscard]] std::vector<double> likeness(const Choice& point) const;
  [[nodiscard]] static double guess(const Fit& fit, const std::vector<double>& likeness);
  // The standard deviation of a guess, over its Fit's scale.
  [[nodiscard]] double doubt(const std::vector<double>& likeness) const;

 private:
  [[nodiscard]] std::vector<double> solve(std::vector<double> right) const;

  std::vector<double> correlations_;
  std::vector<Choice> known_;
  std::vector<std::vector<double>> factor_;  // the rows of the Cholesky factor of their likenesses
};

}  // namespace fsim
