#include "classify/linear.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/groups.hpp"

namespace vl {
namespace {

/// Solves a positive definite system, whose right side is its last column.
std::vector<double> solve(Grid<double> system) {
  const std::size_t size = system.rows();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t row = 0; row < size; ++row) {
      const double factor = row == pivot ? 0 : system(row, pivot) / system(pivot, pivot);
      for (std::size_t column = pivot; column <= size; ++column) system(row, column) -= factor * system(pivot, column);
    }
  }
  std::vector<double> solution(size);
  for (std::size_t row = 0; row < size; ++row) solution[row] = system(row, size) / system(row, row);
  return solution;
}

}  // namespace

double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

LinearModel train_svm(const Examples& examples, double cost, Random random) {
  constexpr double kTolerance = 0.02;
  constexpr int kMostPasses = 500;
  const Sparse& features = examples.features;
  LinearModel model{.weights = std::vector<float>(features.columns())};
  std::vector<double> duals(features.rows());
  std::vector<double> squares(features.rows(), 1);
  for (std::size_t i = 0; i < features.rows(); ++i) {
    for (const auto& entry : features.row(i)) squares[i] += entry.value * entry.value;
  }
  std::vector<std::int32_t> active = indices(features.rows());
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const bool is_full = active.size() == features.rows();
    random.shuffle(std::span(active));
    double worst = 0;
    // A row held firmly at a bound rests until the others have settled.
    std::erase_if(active, [&](std::int32_t i) {
      const double sign = examples.classes[i] == 1 ? 1 : -1;
      const double gradient = sign * model.score(features.row(i)) - 1;
      const double dual = std::clamp(duals[i] - gradient / squares[i], 0.0, cost);
      if (dual == duals[i]) return std::abs(gradient) > 0.1;
      worst = std::max(worst, std::abs(gradient));
      const auto step = static_cast<float>(sign * (dual - duals[i]));
      duals[i] = dual;
      for (const auto& [index, value] : features.row(i)) model.weights[index] += step * value;
      model.bias += step;
      return false;
    });
    if (worst < kTolerance && is_full) break;
    if (worst < kTolerance) active = indices(features.rows());
  }
  return model;
}

LinearModel train_naive_bayes(const Examples& examples) {
  const std::size_t columns = examples.features.columns();
  std::array sums{std::vector<double>(columns, 1), std::vector<double>(columns, 1)};
  std::array<double, 2> rows{};
  for (std::size_t i = 0; i < examples.classes.size(); ++i) {
    ++rows.at(examples.classes[i]);
    std::vector<double>& own = sums.at(examples.classes[i]);
    for (const auto& [index, value] : examples.features.row(i)) own[index] += value;
  }
  const double ratio =
      std::accumulate(sums[0].begin(), sums[0].end(), 0.0) / std::accumulate(sums[1].begin(), sums[1].end(), 0.0);
  LinearModel model{.weights = std::vector<float>(columns), .bias = static_cast<float>(std::log(rows[1] / rows[0]))};
  for (std::size_t i = 0; i < columns; ++i)
    model.weights[i] = static_cast<float>(std::log(sums[1][i] / sums[0][i] * ratio));
  return model;
}

LinearModel train_logistic(const Matrix& features, const Classes& classes) {
  constexpr double kBiasPrecision = 0.01;
  const std::size_t size = features.columns() + 1;
  std::vector<double> weights(size);
  std::vector<double> row(size, 1);
  for (int round = 0; round < 100; ++round) {
    Grid<double> system(size, size + 1);
    for (std::size_t j = 0; j < size; ++j) {
      system(j, j) = j + 1 < size ? 1 : kBiasPrecision;
      system(j, size) = -system(j, j) * weights[j];
    }
    for (std::size_t i = 0; i < features.rows(); ++i) {
      std::ranges::copy(features.row(i), row.begin());
      const double chance = logistic(std::inner_product(row.begin(), row.end(), weights.begin(), 0.0));
      for (std::size_t j = 0; j < size; ++j) {
        for (std::size_t k = 0; k < size && row[j] != 0; ++k) system(j, k) += chance * (1 - chance) * row[j] * row[k];
        system(j, size) += (classes[i] - chance) * row[j];
      }
    }
    const std::vector<double> step = solve(std::move(system));
    const double largest = std::abs(std::ranges::max(step, {}, [](double value) { return std::abs(value); }));
    // A full step can overshoot where the classes nearly separate.
    for (std::size_t j = 0; j < size; ++j) weights[j] += step[j] / std::max(1.0, largest / 2);
    if (largest < 1e-6) break;
  }
  return {.weights = {weights.begin(), weights.end() - 1}, .bias = static_cast<float>(weights.back())};
}

}  // namespace vl
