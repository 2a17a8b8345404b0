#include "hdbscan/hdbscan.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.hpp"
#include "hdbscan/spanning_tree.hpp"

namespace vl {
namespace {

/// Single linkage. Nodes below the number of points are points; the rest are merges, the root last.
struct Dendrogram {
  std::vector<std::int32_t> parent;
  std::vector<std::size_t> size;
  /// The size of a merge's smaller side.
  std::vector<std::size_t> smaller;
  /// 1 / distance
  std::vector<double> lambda;
};

Dendrogram dendrogram_of(std::span<const TreeLink> links) {
  const std::size_t points = links.size() + 1;
  Dendrogram tree{.parent = std::vector<std::int32_t>(2 * points - 1, -1),
                  .size = std::vector<std::size_t>(points, 1),
                  .smaller = std::vector<std::size_t>(points),
                  .lambda = std::vector<double>(points)};
  DisjointSets sets(points);
  std::vector<std::int32_t> top = indices(points);
  for (const TreeLink& link : links) {
    const std::int32_t a = top[sets.root(link.a)];
    const std::int32_t b = top[sets.root(link.b)];
    sets.join(link.a, link.b);
    top[sets.root(link.a)] = tree.parent[a] = tree.parent[b] = static_cast<std::int32_t>(tree.size.size());
    tree.smaller.push_back(std::min(tree.size[a], tree.size[b]));
    tree.size.push_back(tree.size[a] + tree.size[b]);
    tree.lambda.push_back(1 / std::sqrt(link.square + 1e-200));
  }
  return tree;
}

struct Cluster {
  std::int32_t parent = -1;
  double birth = 0;
  double stability = 0;
  bool is_leaf = true;
};

/// Walks down from the root. A split into two large parts makes two clusters; a small part just falls out.
/// `home` gets each node's cluster, or the one that it fell from.
std::vector<Cluster> condense(const Dendrogram& tree, std::size_t smallest, Labels& home) {
  std::vector<Cluster> clusters(1);
  home.assign(tree.size.size(), 0);
  for (std::size_t node = tree.size.size() - 1; node-- > 0;) {
    const std::int32_t parent = tree.parent[node];
    const std::int32_t cluster = home[node] = home[parent];
    const bool splits = tree.smaller[parent] >= smallest;
    if (tree.size[parent] < smallest || (!splits && tree.size[node] >= smallest)) continue;
    clusters[cluster].stability +=
        (tree.lambda[parent] - clusters[cluster].birth) * static_cast<double>(tree.size[node]);
    if (!splits) continue;
    clusters[cluster].is_leaf = false;
    home[node] = static_cast<std::int32_t>(clusters.size());
    clusters.push_back({.parent = cluster, .birth = tree.lambda[parent]});
  }
  return clusters;
}

/// Per cluster, the chosen one that holds it, or -1.
Labels choose(std::span<const Cluster> clusters, bool leaves) {
  std::vector<double> below(clusters.size());
  std::vector<bool> stands(clusters.size());
  for (std::size_t c = clusters.size(); c-- > 1;) {
    stands[c] = leaves ? clusters[c].is_leaf : clusters[c].stability >= below[c];
    below[clusters[c].parent] += std::max(below[c], clusters[c].stability);
  }
  Labels chosen(clusters.size(), -1);
  for (std::int32_t c = 1; c < std::ssize(clusters); ++c) {
    chosen[c] = chosen[clusters[c].parent];
    if (chosen[c] < 0 && stands[c]) chosen[c] = c;
  }
  return chosen;
}

}  // namespace

Clustering hdbscan(const Matrix& points, const HdbscanOptions& options) {
  if (options.min_cluster_size < 2 || points.rows() == 0 ||
      !std::ranges::all_of(points.values(), [](float value) { return std::isfinite(value); })) {
    throw std::invalid_argument("HDBSCAN needs finite points, and clusters of at least 2");
  }
  const KdTree tree(points);
  const auto core = parallel_map(
      points.rows(), [&](std::size_t i) { return tree.nearest(points.row(i), options.min_samples + 1).back().square; },
      256);
  Labels home;
  const std::vector<Cluster> clusters =
      condense(dendrogram_of(spanning_tree(tree, core)), options.min_cluster_size, home);
  const Labels chosen = choose(clusters, options.leaves);

  Clustering result{.reach = Matrix(points.rows(), 2)};
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const std::int32_t cluster = result.label.emplace_back(chosen[home[i]]);
    result.reach(i, 0) = static_cast<float>(std::sqrt(core[i]));
    result.reach(i, 1) = cluster < 0 ? 0 : static_cast<float>(1 / clusters[cluster].birth);
  }
  result.label = numbered_by_size(result.label);
  return result;
}

Labels hdbscan_predict(const Matrix& points, const Clustering& clustering, const Matrix& queries,
                       const HdbscanOptions& options) {
  const KdTree tree(points);
  const auto predict = [&](std::size_t q) {
    const auto nearest = tree.nearest(queries.row(q), 2 * options.min_samples);
    const double core = nearest[std::min(options.min_samples, nearest.size() - 1)].square;
    const auto reachability = [&](const KdTree::Near& near) {
      return std::max<double>(std::sqrt(std::max(core, near.square)), clustering.reach(near.point, 0));
    };
    const KdTree::Near anchor = std::ranges::min(nearest, {}, reachability);
    return reachability(anchor) < clustering.reach(anchor.point, 1) ? clustering.label[anchor.point] : -1;
  };
  return parallel_map(queries.rows(), predict, 256);
}

}  // namespace vl
