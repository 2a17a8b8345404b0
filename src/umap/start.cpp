#include "umap/start.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace vl {
namespace {

constexpr std::size_t kSample = 1500;
constexpr int kPowerSteps = 12;
constexpr int kSmoothingSteps = 30;

void orthonormalize(Matrix& rows) {
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) add_scaled(rows.row(i), rows.row(j), -dot(rows.row(i), rows.row(j)));
    normalize(rows.row(i));
  }
}

Matrix principal_axes(const Matrix& vectors, std::size_t count, Random& random) {
  Matrix sample(std::min(kSample, vectors.rows()), vectors.columns());
  for (std::size_t i = 0; i < sample.rows(); ++i) {
    std::ranges::copy(vectors.row(i * vectors.rows() / sample.rows()), sample.row(i).begin());
  }
  sample = unit_rows(std::move(sample));
  subtract_row(sample, mean_row(sample).values());
  Matrix axes(count, vectors.columns());
  for (float& value : axes.values()) value = static_cast<float>(random.normal());
  for (int step = 0; step < kPowerSteps; ++step) {
    Matrix next(count, vectors.columns());
    parallel_for(count, [&](std::size_t axis) {
      for (std::size_t i = 0; i < sample.rows(); ++i)
        add_scaled(next.row(axis), sample.row(i), dot(sample.row(i), axes.row(axis)));
    });
    orthonormalize(next);
    axes = std::move(next);
  }
  return axes;
}

/// Moves each value halfway to the weighted mean of its neighbours', and centres them.
void smooth(std::span<float> values, const Graph& graph) {
  const std::vector<float> before(values.begin(), values.end());
  double total = 0;
  for (std::size_t node = 0; node < values.size(); ++node) {
    float sum = 0;
    float weight = 1e-30F;
    for (std::size_t i = 0; i < graph.neighbors(node).size(); ++i) {
      sum += graph.weights(node)[i] * before[graph.neighbors(node)[i]];
      weight += graph.weights(node)[i];
    }
    total += values[node] = (before[node] + sum / weight) / 2;
  }
  for (float& value : values) value -= static_cast<float>(total / static_cast<double>(values.size()));
}

}  // namespace

Matrix starting_layout(const Matrix& vectors, const Graph& graph, std::size_t dimensions, Random random) {
  const Matrix axes = principal_axes(vectors, dimensions, random);
  Matrix coordinates(dimensions, vectors.rows());
  parallel_runs(vectors.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const float length = std::sqrt(dot(vectors.row(i), vectors.row(i))) + 1e-30F;
      for (std::size_t axis = 0; axis < dimensions; ++axis)
        coordinates(axis, i) = dot(vectors.row(i), axes.row(axis)) / length;
    }
  });
  for (int step = 0; step < kSmoothingSteps; ++step) {
    parallel_for(dimensions, [&](std::size_t axis) { smooth(coordinates.row(axis), graph); });
    orthonormalize(coordinates);
  }
  Matrix layout(vectors.rows(), dimensions);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const auto [low, high] = std::ranges::minmax(coordinates.row(axis));
    for (std::size_t i = 0; i < layout.rows(); ++i) {
      // The noise parts equal points, which would otherwise move as one for ever.
      layout(i, axis) =
          10 * (coordinates(axis, i) - low) / (high - low + 1e-30F) + 1e-3F * static_cast<float>(random.normal());
    }
  }
  return layout;
}

}  // namespace vl
