#pragma once

#include <cstdint>

#include "core/groups.hpp"
#include "graph/graph.hpp"

namespace vl {

enum class Method : std::uint8_t { leiden, louvain };

struct Partition {
  /// Per node; 0 is the largest.
  Labels community;
  double resolution = 1;
  /// At resolution 1, so that partitions can be compared.
  double modularity = 0;
};

/// Groups nodes by weighted modularity; a higher resolution gives more groups. Leiden's groups are connected.
/// A weight of zero or less counts as barely positive.
[[nodiscard]] Partition partition_graph(const Graph& graph, Method method, double resolution, std::uint64_t seed,
                                        int leiden_passes = 3);

/// Above this many nodes, `partition_graph` takes this for Leiden: nodes first gather into small pieces, Leiden groups
/// the pieces, and single nodes then move again. Its groups are connected too.
inline constexpr std::size_t kLargeGraph = 50000;
[[nodiscard]] Labels partition_large_graph(const Graph& graph, double resolution, std::uint64_t seed);

[[nodiscard]] double modularity(const Graph& graph, std::span<const std::int32_t> community);

/// How a node's links spread over communities.
struct Boundary {
  /// Distinct communities among its neighbours.
  int communities = 0;
  /// The chance that two of its links, drawn with replacement, lead to different communities.
  double participation = 0;
  /// The community of most neighbours, and their share. A tie goes to the one listed first.
  std::int32_t commonest = -1;
  double share = 0;
};

[[nodiscard]] Boundary boundary_of(std::span<const std::int32_t> neighbors, std::span<const std::int32_t> community);

}  // namespace vl
