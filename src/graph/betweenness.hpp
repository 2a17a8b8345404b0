#pragma once

#include <vector>

#include "core/context.hpp"
#include "graph/graph.hpp"

namespace vl {

struct Betweenness {
  /// Each node's share of the shortest paths between the other pairs of nodes. Every edge has length one.
  std::vector<double> values;
  /// Standard errors; empty when the values are exact.
  std::vector<double> errors;
  std::size_t sources = 0;
};

/// Exact when `sources` is at least the number of nodes. Otherwise paths start from a random sample of about that
/// many.
[[nodiscard]] Betweenness betweenness(const Graph& graph, std::size_t sources, const Context& context);

}  // namespace vl
