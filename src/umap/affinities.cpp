#include "umap/affinities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace vl {
namespace {

float fuzzy_union(float a, float b) { return a + b - a * b; }

/// Turns one point's distances into memberships, in place.
void smooth(std::span<float> row, float target, bool from_nearest) {
  constexpr float kSamePoint = 1e-6F;
  const float smallest_scale =
      std::max(1e-3F * std::accumulate(row.begin(), row.end(), 0.0F) / static_cast<float>(row.size()), 1e-12F);
  const auto nearest = std::ranges::find_if(row, [](float distance) { return distance > kSamePoint; });
  const float start = from_nearest && nearest != row.end() ? *nearest : 0;
  for (float& distance : row) distance = std::max(0.0F, distance - start);

  // Bisects on the logarithm of the scale.
  float low = smallest_scale;
  float high = 1e3F;
  for (int step = 0; step < 20; ++step) {
    const float scale = std::sqrt(low * high);
    float sum = 0;
    for (const float distance : row) sum += std::exp(-distance / scale);
    (sum > target ? high : low) = scale;
  }
  for (float& distance : row) distance = std::exp(-distance / high);
}

}  // namespace

Matrix memberships(const Matrix& similarity, std::size_t neighbors, bool from_nearest) {
  Matrix result = similarity;
  for (float& value : result.values()) value = std::max(0.0F, 1 - value);
  parallel_runs(result.rows(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      smooth(result.row(i), std::log2(static_cast<float>(neighbors)), from_nearest);
  });
  return result;
}

Graph fuzzy_graph(const Neighbors& neighbors) {
  const Matrix strengths = memberships(neighbors.similarity, neighbors.each() + 1, true);
  return {neighbors.queries(), listed_edges(neighbors.index, strengths), fuzzy_union};
}

Graph guided_by(const Graph& graph, std::span<const std::int32_t> labels) {
  const float across = std::exp(-5.0F);  // umap-learn's, at its default target weight.
  std::vector<Edge> edges;
  for (std::int32_t node = 0; node < std::ssize(labels); ++node) {
    const std::size_t first = edges.size();
    float strongest = 1e-30F;
    for (std::size_t i = 0; i < graph.neighbors(node).size(); ++i) {
      const std::int32_t other = graph.neighbors(node)[i];
      edges.push_back({node, other, graph.weights(node)[i] * (labels[other] == labels[node] ? 1 : across)});
      strongest = std::max(strongest, edges.back().weight);
    }
    for (Edge& edge : std::span(edges).subspan(first)) edge.weight /= strongest;
  }
  return {graph.nodes(), edges, fuzzy_union};
}

ClosenessCurve fit_curve(double min_distance) {
  constexpr int kPoints = 300;
  double a = 1;
  double b = 1;
  for (int step = 0; step < 60; ++step) {  // Gauss-Newton, at half steps so that a stays positive.
    double aa = 0;
    double ab = 0;
    double bb = 0;
    double ar = 0;
    double br = 0;
    for (int i = 1; i < kPoints; ++i) {
      const double distance = 3.0 * i / (kPoints - 1);
      const double power = std::pow(distance, 2 * b);
      const double value = 1 / (1 + a * power);
      const double residual = std::min(1.0, std::exp(min_distance - distance)) - value;
      const double by_a = -power * value * value;
      const double by_b = by_a * a * 2 * std::log(distance);
      aa += by_a * by_a;
      ab += by_a * by_b;
      bb += by_b * by_b;
      ar += by_a * residual;
      br += by_b * residual;
    }
    a = std::max(a / 2, a + (bb * ar - ab * br) / (aa * bb - ab * ab) / 2);
    b += (aa * br - ab * ar) / (aa * bb - ab * ab) / 2;
  }
  return {.a = static_cast<float>(a), .b = static_cast<float>(b)};
}

}  // namespace vl
