#include "hdbscan/kd_tree.hpp"

#include <algorithm>

#include "core/groups.hpp"

namespace vl {

KdTree::KdTree(const Matrix& points) : order_(indices(points.rows())) {
  constexpr std::int32_t kLeafPoints = 16;
  const std::size_t dimensions = points.columns();
  nodes_.push_back({.end = static_cast<std::int32_t>(points.rows())});
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    const Node node = nodes_[n];
    const auto members = std::span(order_).subspan(node.begin, node.end - node.begin);
    boxes_.resize(boxes_.size() + 2 * dimensions);
    float* box = &boxes_[2 * n * dimensions];
    std::size_t widest = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
      const auto [low, high] = std::ranges::minmax(members, {}, [&](std::int32_t i) { return points(i, d); });
      box[d] = points(low, d);
      box[dimensions + d] = points(high, d);
      if (box[dimensions + d] - box[d] > box[dimensions + widest] - box[widest]) widest = d;
    }
    if (node.end - node.begin <= kLeafPoints) continue;
    const std::int32_t middle = (node.begin + node.end) / 2;
    std::ranges::nth_element(members, members.begin() + (middle - node.begin), {},
                             [&](std::int32_t i) { return std::pair(points(i, widest), i); });
    nodes_[n].left = static_cast<std::int32_t>(nodes_.size());
    nodes_.insert(nodes_.end(), {{.begin = node.begin, .end = middle}, {.begin = middle, .end = node.end}});
  }
  sorted_ = rows_at(points, order_);
}

double KdTree::square_to_node(std::span<const float> query, std::size_t node) const {
  const float* box = &boxes_[2 * node * query.size()];
  double square = 0;
  for (std::size_t d = 0; d < query.size(); ++d) {
    const double gap = static_cast<double>(query[d]) - std::min(std::max(query[d], box[d]), box[query.size() + d]);
    square += gap * gap;
  }
  return square;
}

double KdTree::square_to_place(std::span<const float> query, std::size_t place) const {
  double square = 0;
  for (std::size_t d = 0; d < query.size(); ++d) {
    const double gap = static_cast<double>(query[d]) - sorted_(place, d);
    square += gap * gap;
  }
  return square;
}

void KdTree::search(std::span<const float> query, std::size_t node, std::size_t count, std::vector<Near>& found) const {
  const auto is_wanted = [&](double square) { return found.size() < count || square < found.back().square; };
  const Node& here = nodes_[node];
  if (here.left == 0) {
    for (std::int32_t place = here.begin; place < here.end; ++place) {
      const Near near{.square = square_to_place(query, place), .point = order_[place]};
      if (!is_wanted(near.square)) continue;
      found.insert(std::ranges::upper_bound(found, near.square, {}, &Near::square), near);
      if (found.size() > count) found.pop_back();
    }
    return;
  }
  const auto [first, second] = std::minmax(
      {Near{square_to_node(query, here.left), here.left}, Near{square_to_node(query, here.left + 1), here.left + 1}});
  for (const Near child : {first, second}) {
    if (is_wanted(child.square)) search(query, child.point, count, found);
  }
}

std::vector<KdTree::Near> KdTree::nearest(std::span<const float> query, std::size_t count) const {
  std::vector<Near> found;
  found.reserve(count + 1);
  search(query, 0, count, found);
  return found;
}

}  // namespace vl
