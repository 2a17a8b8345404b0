#include <rapidcheck.h>

#include <cmath>

#include "core/parallel.hpp"
#include "graph/betweenness.hpp"
#include "graph/resolution.hpp"
#include "neighbors/neighbors.hpp"
#include "stats/agreement.hpp"
#include "support.hpp"

namespace vl {
namespace {

Graph graph_of(std::size_t nodes, const std::vector<Edge>& edges) { return {nodes, edges, std::plus<float>()}; }

Graph neighbor_graph(const Matrix& points, std::size_t each) {
  const Neighbors found = find_neighbors(points, each, {});
  return union_graph(found.index, found.similarity);
}

/// From the definition, with distances and path counts by powers of the adjacency matrix.
std::vector<double> brute_betweenness(const Graph& graph) {
  const std::size_t n = graph.nodes();
  Grid<double> paths(n, n);
  Grid<std::size_t> distance(n, n);
  for (std::size_t s = 0; s < n; ++s) {
    std::vector<double> walks(n);
    walks[s] = 1;
    for (std::size_t length = 0; length < n; ++length) {
      std::vector<double> longer(n);
      for (std::size_t v = 0; v < n; ++v) {
        if (paths(s, v) == 0) std::tie(paths(s, v), distance(s, v)) = std::pair(walks[v], length);
        for (const std::int32_t u : graph.neighbors(v)) longer[u] += walks[v];
      }
      walks = longer;
    }
  }
  std::vector<double> values(n);
  for (std::size_t cell = 0; cell < n * n * n; ++cell) {
    const auto [s, t, v] = std::tuple(cell / (n * n), cell / n % n, cell % n);
    if (s == t || v == s || v == t || paths(s, t) == 0 || distance(s, v) + distance(v, t) != distance(s, t)) continue;
    values[v] += paths(s, v) * paths(v, t) / paths(s, t) / static_cast<double>((n - 1) * (n - 2));
  }
  return values;
}

TEST(Betweenness, MatchesTheDefinition) {
  on_each_target([] {
    EXPECT_TRUE(rc::check([] {
      const int nodes = *rc::gen::inRange(3, 40);
      std::vector<Edge> edges(*rc::gen::inRange(0, 3 * nodes));
      for (Edge& edge : edges)
        edge = {*rc::gen::resize(100, rc::gen::inRange(0, nodes)), *rc::gen::resize(100, rc::gen::inRange(0, nodes)),
                1};
      const Graph graph = graph_of(nodes, edges);
      const std::vector<double> expected = brute_betweenness(graph);
      const Betweenness found = betweenness(graph, nodes, {});
      for (int v = 0; v < nodes; ++v) RC_ASSERT(std::abs(found.values[v] - expected[v]) < 1e-12);
    }));
  });
}

TEST(Betweenness, StatesItsErrorWhenSampled) {
  const Graph graph = neighbor_graph(random_matrix(1500, 6, 1), 8);
  const Betweenness exact = betweenness(graph, 1500, {});
  const Betweenness sampled = betweenness(graph, 512, {});
  double actual = 0;
  double stated = 0;
  for (std::size_t v = 0; v < 1500; ++v) {
    actual += std::pow(sampled.values[v] - exact.values[v], 2);
    stated += std::pow(sampled.errors[v], 2);
  }
  EXPECT_TRUE(exact.errors.empty());
  EXPECT_NEAR(actual / stated, 1, 0.3);
}

TEST(Neighbors, MatchBruteForce) {
  const Matrix points = random_matrix(450, 37, 1);
  const Matrix unit = unit_rows(points);
  const Neighbors found = find_neighbors(points, 5, {});
  for (std::size_t i = 0; i < 450; ++i) {
    std::vector<std::int32_t> order = indices(450);
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t j) { return dot(unit.row(i), unit.row(j)); });
    ASSERT_TRUE(std::ranges::equal(found.index.row(i), std::span(order).subspan(1, 5)));
    ASSERT_NEAR(found.similarity(i, 0), dot(unit.row(i), unit.row(order[1])), 1e-6);
  }
}

TEST(Neighbors, BreakTiesByIndex) {
  Matrix points(400, 4);
  std::ranges::fill(points.values(), 1);
  EXPECT_TRUE(std::ranges::equal(find_neighbors(points, 3, {}).index.row(1), Labels{0, 2, 3}));
}

TEST(Neighbors, StateTheirRecallWhenApproximate) {
  const Matrix points = random_matrix(12000, 16, 1);
  const Neighbors found = approximate_neighbors(points, 10, {});
  const Neighbors exact = ExactIndex(points).search(rows_at(points, indices(500)), 11);
  double right = 0;
  for (std::size_t i = 0; i < 500; ++i) {
    for (const std::int32_t neighbor : exact.index.row(i).subspan(1))
      right += std::ranges::count(found.index.row(i), neighbor) == 1 ? 1 : 0;
  }
  EXPECT_GT(right / 5000, 0.97);
  EXPECT_NEAR(found.recall.value_or(0), right / 5000, 0.02);
}

TEST(Partition, FindsPlantedGroups) {
  const Blobs planted = blobs(300, 6, 20, 2);
  const Graph graph = neighbor_graph(planted.points, 10);
  for (const Method method : {Method::leiden, Method::louvain}) {
    const Trial trial = try_resolutions(graph, method, std::array{1.0}, 3, {}).front();
    EXPECT_NEAR(adjusted_mutual_information(trial.partition.community, planted.label), 1, 1e-9);
    EXPECT_NEAR(trial.agreement, 1, 1e-9);
    EXPECT_NEAR(trial.partition.modularity, 5.0 / 6, 0.01);
  }
}

TEST(Partition, ForLargeGraphsIsAsGoodAsLeiden) {
  const Graph graph = neighbor_graph(random_matrix(3000, 8, 1), 10);
  const double leiden = partition_graph(graph, Method::leiden, 1, 0).modularity;
  EXPECT_GT(modularity(graph, partition_large_graph(graph, 1, 0)), 0.98 * leiden);
}

TEST(Partition, ReachesACountAtAnyThreadCount) {
  const Graph graph = neighbor_graph(random_matrix(600, 5, 1), 10);
  std::array<Labels, 2> found;
  for (const int threads : {1, 2}) {
    with_threads(threads * threads,
                 [&] { found.at(threads - 1) = try_for_count(graph, Method::louvain, 18, 2, {}).partition.community; });
  }
  EXPECT_EQ(count_groups(found[0]), 18U);
  EXPECT_EQ(found[0], found[1]);
}

TEST(Boundary, CountsAndVotes) {
  const Boundary boundary = boundary_of(Labels{0, 1, 2, 3, 4}, Labels{7, 3, 3, 7, 1});
  EXPECT_EQ(boundary.communities, 3);
  EXPECT_EQ(boundary.commonest, 7);
  EXPECT_DOUBLE_EQ(boundary.share, 0.4);
  EXPECT_DOUBLE_EQ(boundary.participation, 1 - 0.16 - 0.16 - 0.04);
}

}  // namespace
}  // namespace vl
