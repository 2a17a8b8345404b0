#pragma once

#include <span>
#include <vector>

#include "core/context.hpp"
#include "graph/partition.hpp"

namespace vl {

/// One resolution, run with several seeds.
struct Trial {
  Partition partition;
  /// Mean adjusted mutual information between the seeds' partitions: 1 when they are equal, 0 by chance.
  double agreement = 0;
  /// Per community, its mean overlap (Jaccard) with its best match under each other seed.
  std::vector<double> stability;
};

/// Keeps, for each resolution, the partition that agrees best with the other seeds'.
[[nodiscard]] std::vector<Trial> try_resolutions(const Graph& graph, Method method, std::span<const double> resolutions,
                                                 std::size_t seeds, const Context& context);

/// Searches for a resolution that gives `count` communities, and settles for the nearest count that it finds.
[[nodiscard]] Trial try_for_count(const Graph& graph, Method method, std::size_t count, std::size_t seeds,
                                  const Context& context);

}  // namespace vl
