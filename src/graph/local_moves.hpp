#pragma once

#include "core/groups.hpp"
#include "core/random.hpp"
#include "graph/graph.hpp"

// Louvain's first step, for graphs so large that igraph would take minutes over it.
namespace vl {

/// A weight of zero or less counts as barely positive.
[[nodiscard]] inline double positive_weight(float weight) { return weight > 1e-6F ? weight : 1e-6F; }

/// The sum of each node's weights.
[[nodiscard]] std::vector<double> strengths_of(const Graph& graph);

/// Moves single nodes between communities while modularity gains, and then parts any that is not connected.
[[nodiscard]] Labels move_nodes(const Graph& graph, std::span<const double> strengths, Labels community,
                                double resolution, Random& random);

/// A node for each community, and an edge with the sum of the weights between each two.
[[nodiscard]] Graph contracted(const Graph& graph, const Labels& community);

}  // namespace vl
