#include "graph/graph.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"

namespace vl {

Graph::Graph(std::size_t nodes, std::span<const Edge> edges, const Combine& combine) {
  std::vector<std::size_t> ends(nodes + 1);
  for (const Edge& edge : edges) {
    ++ends[edge.source + 1];
    ++ends[edge.target + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<std::int32_t, float>> listed(2 * edges.size());
  for (const Edge& edge : edges) {
    listed[ends[edge.source]++] = {edge.target, edge.weight};
    listed[ends[edge.target]++] = {edge.source, edge.weight};
  }
  const auto list_of = [&](std::size_t node) {
    return std::span(listed.data() + (node == 0 ? 0 : ends[node - 1]), listed.data() + ends[node]);
  };
  parallel_runs(nodes, 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) std::ranges::sort(list_of(node));
  });
  for (std::size_t node = 0; node < nodes; ++node) {
    for (const auto& [neighbor, weight] : list_of(node)) {
      if (neighbors_.size() > starts_.back() && neighbors_.back() == neighbor) {
        weights_.back() = combine(weights_.back(), weight);
      } else if (static_cast<std::size_t>(neighbor) != node) {
        neighbors_.push_back(neighbor);
        weights_.push_back(weight);
      }
    }
    starts_.push_back(neighbors_.size());
  }
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> all;
  all.reserve(neighbors_.size() / 2);
  for (std::int32_t node = 0; node < static_cast<std::int32_t>(nodes()); ++node) {
    for (std::size_t at = starts_[node]; at < starts_[node + 1]; ++at) {
      if (node < neighbors_[at]) all.push_back({.source = node, .target = neighbors_[at], .weight = weights_[at]});
    }
  }
  return all;
}

std::vector<Edge> listed_edges(const Grid<std::int32_t>& targets, const Matrix& weights) {
  std::vector<Edge> edges;
  edges.reserve(targets.values().size());
  for (std::size_t i = 0; i < targets.rows(); ++i) {
    for (std::size_t j = 0; j < targets.columns(); ++j) {
      edges.push_back({.source = static_cast<std::int32_t>(i), .target = targets(i, j), .weight = weights(i, j)});
    }
  }
  return edges;
}

Graph union_graph(const Grid<std::int32_t>& targets, const Matrix& weights) {
  return {targets.rows(), listed_edges(targets, weights), [](float a, float b) { return std::max(a, b); }};
}

}  // namespace vl
