#include "graph/local_moves.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace vl {
namespace {

/// Sums weights by community, and is cleared in time proportional to its use.
class Tallies {
 public:
  explicit Tallies(std::size_t communities) : weights_(communities), touched_(communities + 1) {}

  void add_links(const Graph& graph, std::size_t node, const Labels& community) {
    const auto neighbors = graph.neighbors(node);
    const auto weights = graph.weights(node);
    for (std::size_t i = 0; i < neighbors.size(); ++i) {
      const std::int32_t label = touched_[count_] = community[neighbors[i]];
      count_ += weights_[label] == 0 ? 1 : 0;
      weights_[label] += static_cast<float>(positive_weight(weights[i]));
    }
  }

  [[nodiscard]] float operator[](std::int32_t label) const { return weights_[label]; }

  template <class Take>
  void drain(const Take& take) {
    for (const std::int32_t label : std::span(touched_).first(std::exchange(count_, 0)))
      take(label, std::exchange(weights_[label], 0.0F));
  }

 private:
  std::vector<float> weights_;
  std::vector<std::int32_t> touched_;
  std::size_t count_ = 0;
};

Labels connected_parts(const Graph& graph, const Labels& community) {
  DisjointSets sets(graph.nodes());
  for (std::int32_t node = 0; node < std::ssize(community); ++node) {
    for (const std::int32_t neighbor : graph.neighbors(node)) {
      if (neighbor < node && community[neighbor] == community[node]) sets.join(node, neighbor);
    }
  }
  return numbered_by_size(sets.roots());
}

}  // namespace

std::vector<double> strengths_of(const Graph& graph) {
  std::vector<double> strengths(graph.nodes());
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const float weight : graph.weights(node)) strengths[node] += positive_weight(weight);
  }
  return strengths;
}

Labels move_nodes(const Graph& graph, std::span<const double> strengths, Labels community, double resolution,
                  Random& random) {
  constexpr int kMostSweeps = 30;
  // Nodes are visited in shuffled runs, whose links lie together in memory.
  constexpr std::size_t kRun = 64;
  const std::size_t nodes = graph.nodes();
  const double scale = resolution / std::accumulate(strengths.begin(), strengths.end(), 0.0);
  std::vector<double> totals(nodes);
  for (std::size_t node = 0; node < nodes; ++node) totals[community[node]] += strengths[node];
  std::vector<std::uint8_t> is_due(nodes, 1);
  Tallies links(nodes);
  const auto visit = [&](std::size_t node) {
    const std::int32_t own = community[node];
    totals[own] -= strengths[node];
    links.add_links(graph, node, community);
    const double cost = scale * strengths[node];
    std::pair best{links[own] - cost * totals[own], own};
    links.drain([&](std::int32_t label, float weight) {
      if (const double gain = weight - cost * totals[label]; gain > best.first) best = {gain, label};
    });
    totals[community[node] = best.second] += strengths[node];
    if (best.second == own) return false;
    for (const std::int32_t neighbor : graph.neighbors(node))
      is_due[neighbor] |= community[neighbor] != best.second ? 1 : 0;
    return true;
  };
  std::vector<std::int32_t> runs = indices(divide_up(nodes, kRun));
  for (std::size_t sweep = 0, moves = nodes; sweep < kMostSweeps && moves > nodes / 1000; ++sweep) {
    check_cancelled();
    random.shuffle(std::span(runs));
    moves = 0;
    for (const std::size_t run : runs) {
      for (std::size_t node = run * kRun; node < std::min(nodes, (run + 1) * kRun); ++node)
        moves += std::exchange(is_due[node], 0) == 1 && visit(node) ? 1 : 0;
    }
  }
  return connected_parts(graph, community);
}

Graph contracted(const Graph& graph, const Labels& community) {
  const auto members = members_of(community);
  Tallies links(members.size());
  std::vector<Edge> edges;
  for (std::int32_t own = 0; own < std::ssize(members); ++own) {
    for (const std::int32_t node : members[own]) links.add_links(graph, node, community);
    links.drain([&](std::int32_t label, float weight) {
      if (label < own) edges.push_back({label, own, weight});
    });
  }
  return {members.size(), edges, std::plus<float>()};
}

}  // namespace vl
