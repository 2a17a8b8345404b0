#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/matrix.hpp"

namespace vl {

struct Edge {
  std::int32_t source = 0;
  std::int32_t target = 0;
  float weight = 0;
};

/// An undirected graph without loops. Each edge is listed at both of its ends, and lists are in order of node.
class Graph {
 public:
  using Combine = std::function<float(float, float)>;

  Graph() = default;
  /// An edge given more than once, in either direction, gets its weights combined. Loops are dropped.
  Graph(std::size_t nodes, std::span<const Edge> edges, const Combine& combine);

  [[nodiscard]] std::size_t nodes() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const std::int32_t> neighbors(std::size_t node) const {
    return {neighbors_.data() + starts_[node], neighbors_.data() + starts_[node + 1]};
  }
  [[nodiscard]] std::span<const float> weights(std::size_t node) const {
    return {weights_.data() + starts_[node], weights_.data() + starts_[node + 1]};
  }
  /// Each edge once, with source < target.
  [[nodiscard]] std::vector<Edge> edges() const;

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<std::int32_t> neighbors_;
  std::vector<float> weights_;
};

/// The edges from each row to the nodes that it lists.
[[nodiscard]] std::vector<Edge> listed_edges(const Grid<std::int32_t>& targets, const Matrix& weights);

/// Links two nodes when either lists the other.
[[nodiscard]] Graph union_graph(const Grid<std::int32_t>& targets, const Matrix& weights);

}  // namespace vl
