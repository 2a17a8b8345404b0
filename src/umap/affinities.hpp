#pragma once

#include <span>

#include "graph/graph.hpp"
#include "neighbors/neighbors.hpp"

namespace vl {

/// Turns each point's distances into strengths that sum to log2(`neighbors`), decaying from its nearest distinct
/// neighbour if `from_nearest`, else from zero.
[[nodiscard]] Matrix memberships(const Matrix& similarity, std::size_t neighbors, bool from_nearest);

/// Joins the two directions of each link as independent chances: a + b - ab.
[[nodiscard]] Graph fuzzy_graph(const Neighbors& neighbors);

/// Weakens links between labels, then rescales so that each point keeps one link of full strength.
[[nodiscard]] Graph guided_by(const Graph& graph, std::span<const std::int32_t> labels);

/// In the layout, points at distance d have affinity 1 / (1 + a d^2b).
struct ClosenessCurve {
  float a = 0;
  float b = 0;
};

/// The least-squares fit to 1 up to `min_distance`, decaying exponentially beyond.
[[nodiscard]] ClosenessCurve fit_curve(double min_distance);

}  // namespace vl
