#include "hdbscan/spanning_tree.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/groups.hpp"
#include "core/parallel.hpp"

// Borůvka's algorithm: each round joins every component to its nearest other. Points go by their place in the tree.

namespace vl {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
constexpr std::int32_t kMixed = -1;

class Round {
 public:
  Round(const KdTree& tree, std::span<const double> core, std::vector<std::int32_t> component)
      : tree_(&tree),
        core_(core),
        component_(std::move(component)),
        owner_(tree.nodes().size()),
        least_core_(owner_.size()) {
    for (std::size_t n = owner_.size(); n-- > 0;) {
      const KdTree::Node& node = tree.nodes()[n];
      if (node.left != 0) {
        owner_[n] = owner_[node.left] == owner_[node.left + 1] ? owner_[node.left] : kMixed;
        least_core_[n] = std::min(least_core_[node.left], least_core_[node.left + 1]);
        continue;
      }
      const auto members = std::span(component_).subspan(node.begin, node.end - node.begin);
      owner_[n] = std::ranges::count(members, members[0]) == std::ssize(members) ? members[0] : kMixed;
      least_core_[n] = std::ranges::min(core.subspan(node.begin, members.size()));
    }
  }

  /// Each component's shortest link to another. `floor` is, per point, what earlier rounds proved that it cannot beat.
  [[nodiscard]] std::vector<TreeLink> shortest_links(std::vector<double>& floor) const {
    constexpr std::size_t kRun = 2048;
    std::vector<std::unordered_map<std::int32_t, TreeLink>> runs(divide_up(component_.size(), kRun));
    parallel_runs(component_.size(), kRun, [&](std::size_t begin, std::size_t end) {
      for (auto point = static_cast<std::int32_t>(begin); point < static_cast<std::int32_t>(end); ++point) {
        TreeLink& best = runs[begin / kRun].try_emplace(component_[point], TreeLink{.square = kFar}).first->second;
        if (floor[point] >= best.square) continue;
        search(point, 0, best);
        floor[point] = best.square;
      }
    });
    std::vector<TreeLink> links(component_.size(), {.square = kFar});
    for (const auto& run : runs) {
      for (const auto& [component, link] : run) links[component] = std::min(links[component], link);
    }
    std::erase_if(links, [](const TreeLink& link) { return link.square == kFar; });
    std::ranges::sort(links);
    return links;
  }

 private:
  void search(std::int32_t point, std::size_t n, TreeLink& best) const {
    const KdTree::Node& node = tree_->nodes()[n];
    const auto query = tree_->point_at(point);
    if (node.left == 0) {
      for (std::int32_t other = node.begin; other < node.end; ++other) {
        if (component_[other] == component_[point] || core_[other] >= best.square) continue;
        const double square = std::max({core_[point], core_[other], tree_->square_to_place(query, other)});
        if (square < best.square) best = {.square = square, .a = point, .b = other};
      }
      return;
    }
    const auto gap_to = [&](std::int32_t child) {
      return std::pair(owner_[child] == component_[point] ? kFar : tree_->square_to_node(query, child), child);
    };
    const auto [first, second] = std::minmax({gap_to(node.left), gap_to(node.left + 1)});
    for (const auto& [gap, child] : {first, second}) {
      if (std::max({gap, core_[point], least_core_[child]}) < best.square) search(point, child, best);
    }
  }

  const KdTree* tree_;
  std::span<const double> core_;
  std::vector<std::int32_t> component_;
  /// Per node, the one component that holds all its points.
  std::vector<std::int32_t> owner_;
  std::vector<double> least_core_;
};

}  // namespace

std::vector<TreeLink> spanning_tree(const KdTree& tree, std::span<const double> core) {
  const std::vector<std::int32_t>& order = tree.order();
  std::vector<double> sorted_core;
  sorted_core.reserve(order.size());
  for (const std::int32_t point : order) sorted_core.push_back(core[point]);
  std::vector<double> floor = sorted_core;
  DisjointSets components(order.size());
  std::vector<TreeLink> links;
  while (links.size() + 1 < order.size()) {
    for (const TreeLink& link : Round(tree, sorted_core, components.roots()).shortest_links(floor)) {
      if (components.root(link.a) == components.root(link.b)) continue;
      components.join(link.a, link.b);
      links.push_back({.square = link.square, .a = order[link.a], .b = order[link.b]});
    }
  }
  std::ranges::sort(links);
  return links;
}

}  // namespace vl
