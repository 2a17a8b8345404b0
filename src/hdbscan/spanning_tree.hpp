#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hdbscan/kd_tree.hpp"

namespace vl {

struct TreeLink {
  double square = 0;
  std::int32_t a = 0;
  std::int32_t b = 0;
  auto operator<=>(const TreeLink&) const = default;
};

/// The minimum spanning tree under mutual reachability, the largest of two points' distance and their core
/// distances, shortest link first. All distances are squared.
[[nodiscard]] std::vector<TreeLink> spanning_tree(const KdTree& tree, std::span<const double> core);

}  // namespace vl
