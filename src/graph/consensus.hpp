#pragma once

#include "core/context.hpp"
#include "graph/partition.hpp"

namespace vl {

struct Consensus {
  /// Per node; 0 is the largest.
  Labels community;
  /// Adjusted mutual information between the consensus of each half of the runs. That of all of them is more stable.
  double agreement = 0;
};

/// Partitions with several seeds, weights each edge by how often they kept it inside a community, and partitions
/// again. The result depends far less on the seed than one run does.
[[nodiscard]] Consensus consensus_partition(const Graph& graph, double resolution, const Context& context);

}  // namespace vl
