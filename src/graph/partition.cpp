#include "graph/partition.hpp"

#include <igraph.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "core/random.hpp"
#include "graph/local_moves.hpp"

namespace vl {
namespace {

constexpr double kLeidenRandomness = 0.01;
constexpr double kPieceResolution = 20;

void check(igraph_error_t code) {
  if (code != IGRAPH_SUCCESS) throw std::runtime_error(std::string("igraph: ") + igraph_strerror(code));
}

template <class T>
auto destroy_later(T& object, void (*destroy)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(&object, destroy);
}

/// `strengths`, for Leiden, are those of nodes that stand for several each. Without them, a node's is that of its
/// edges.
Labels partition_by_igraph(const Graph& graph, std::span<const double> strengths, Method method, double resolution,
                           std::uint64_t seed, int leiden_passes) {
  static_assert(IGRAPH_THREAD_SAFE, "igraph must keep its state per thread");
  igraph_set_error_handler(igraph_error_handler_ignore);
  // Each thread has its own default generator, but they start out sharing one state.
  igraph_rng_t generator;
  check(igraph_rng_init(&generator, &igraph_rngtype_pcg32));
  const auto generator_guard = destroy_later(generator, igraph_rng_destroy);
  check(igraph_rng_seed(&generator, Random(seed, "partition").next()));
  const auto default_guard = destroy_later(
      *igraph_rng_set_default(&generator), +[](igraph_rng_t* earlier) { igraph_rng_set_default(earlier); });

  std::vector<igraph_int_t> ends;
  std::vector<double> weights;
  for (const Edge& edge : graph.edges()) {
    ends.insert(ends.end(), {edge.source, edge.target});
    weights.push_back(positive_weight(edge.weight));
  }
  if (weights.empty()) return indices(graph.nodes());
  const igraph_vector_int_t end_view = igraph_vector_int_view(ends.data(), std::ssize(ends));
  const igraph_vector_t weight_view = igraph_vector_view(weights.data(), std::ssize(weights));
  igraph_t network;
  check(igraph_create(&network, &end_view, static_cast<igraph_int_t>(graph.nodes()), IGRAPH_UNDIRECTED));
  const auto network_guard = destroy_later(network, igraph_destroy);
  igraph_vector_int_t found;
  check(igraph_vector_int_init(&found, 0));
  const auto found_guard = destroy_later(found, igraph_vector_int_destroy);

  if (method == Method::louvain) {
    check(igraph_community_multilevel(&network, &weight_view, resolution, &found, nullptr, nullptr));
  } else if (!strengths.empty()) {
    const igraph_vector_t strength_view = igraph_vector_view(strengths.data(), std::ssize(strengths));
    check(igraph_community_leiden(&network, &weight_view, &strength_view, nullptr,
                                  resolution / igraph_vector_sum(&strength_view), kLeidenRandomness, false,
                                  leiden_passes, &found, nullptr, nullptr));
  } else {
    check(igraph_community_leiden_simple(&network, &weight_view, IGRAPH_LEIDEN_OBJECTIVE_MODULARITY, resolution,
                                         kLeidenRandomness, false, leiden_passes, &found, nullptr, nullptr));
  }
  return numbered_by_size(Labels(VECTOR(found), VECTOR(found) + graph.nodes()));
}

}  // namespace

Labels partition_large_graph(const Graph& graph, double resolution, std::uint64_t seed) {
  Random random(seed, "moves");
  const std::vector<double> strengths = strengths_of(graph);
  // A high resolution gives small pieces, which leave Leiden room to choose.
  Labels community = move_nodes(graph, strengths, indices(graph.nodes()), kPieceResolution * resolution, random);
  std::vector<double> piece_strengths(count_groups(community));
  for (std::size_t node = 0; node < graph.nodes(); ++node) piece_strengths[community[node]] += strengths[node];
  const Labels of_piece =
      partition_by_igraph(contracted(graph, community), piece_strengths, Method::leiden, resolution, seed, 3);
  for (std::int32_t& label : community) label = of_piece[label];
  return move_nodes(graph, strengths, std::move(community), resolution, random);
}

Partition partition_graph(const Graph& graph, Method method, double resolution, std::uint64_t seed, int leiden_passes) {
  Labels community = method == Method::leiden && graph.nodes() > kLargeGraph
                         ? partition_large_graph(graph, resolution, seed)
                         : partition_by_igraph(graph, {}, method, resolution, seed, leiden_passes);
  const double quality = modularity(graph, community);
  return {.community = std::move(community), .resolution = resolution, .modularity = quality};
}

double modularity(const Graph& graph, std::span<const std::int32_t> community) {
  std::vector<double> strength(count_groups(community));
  double total = 0;
  double inside = 0;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (std::size_t i = 0; i < graph.neighbors(node).size(); ++i) {
      const double weight = positive_weight(graph.weights(node)[i]);
      total += weight;
      strength[community[node]] += weight;
      inside += community[graph.neighbors(node)[i]] == community[node] ? weight : 0;
    }
  }
  for (const double part : strength) inside -= part * part / total;
  return total > 0 ? inside / total : 0;
}

Boundary boundary_of(std::span<const std::int32_t> neighbors, std::span<const std::int32_t> community) {
  std::vector<std::pair<std::int32_t, int>> counts;
  for (const std::int32_t neighbor : neighbors) {
    const auto found = std::ranges::find(counts, community[neighbor], [](const auto& count) { return count.first; });
    ++(found == counts.end() ? counts.emplace_back(community[neighbor], 0) : *found).second;
  }
  Boundary boundary{.communities = static_cast<int>(counts.size())};
  for (const auto& [label, count] : counts) {
    const double share = count / static_cast<double>(neighbors.size());
    boundary.participation += share * (1 - share);
    if (share > boundary.share) {
      boundary.share = share;
      boundary.commonest = label;
    }
  }
  return boundary;
}

}  // namespace vl
