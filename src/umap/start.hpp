#pragma once

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "graph/graph.hpp"

namespace vl {

/// A first layout, from 0 to 10 on each axis: the principal components of the unit vectors, smoothed over the graph.
/// Smoothing brings it near the spectral layout that umap-learn starts from, and needs no connected graph.
[[nodiscard]] Matrix starting_layout(const Matrix& vectors, const Graph& graph, std::size_t dimensions, Random random);

}  // namespace vl
