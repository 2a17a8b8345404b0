#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix.hpp"

namespace vl {

/// A tree of boxes over points in a few dimensions, by Euclidean distance.
class KdTree {
 public:
  struct Node {
    /// Its points' places in `order`.
    std::int32_t begin = 0;
    std::int32_t end = 0;
    /// The first child; the second follows it. Children come after their parent. 0 in a leaf.
    std::int32_t left = 0;
  };
  struct Near {
    double square = 0;
    std::int32_t point = 0;
    auto operator<=>(const Near&) const = default;
  };

  explicit KdTree(const Matrix& points);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<std::int32_t>& order() const { return order_; }
  [[nodiscard]] std::span<const float> point_at(std::size_t place) const { return sorted_.row(place); }
  /// The squared distance to a node's box, or to the point at a place.
  [[nodiscard]] double square_to_node(std::span<const float> query, std::size_t node) const;
  [[nodiscard]] double square_to_place(std::span<const float> query, std::size_t place) const;

  /// The nearest first; all the points if there are fewer than `count`.
  [[nodiscard]] std::vector<Near> nearest(std::span<const float> query, std::size_t count) const;

 private:
  void search(std::span<const float> query, std::size_t node, std::size_t count, std::vector<Near>& found) const;

  std::vector<Node> nodes_;
  std::vector<std::int32_t> order_;
  Matrix sorted_;
  /// Per node, its lowest coordinates and then its highest.
  std::vector<float> boxes_;
};

}  // namespace vl
