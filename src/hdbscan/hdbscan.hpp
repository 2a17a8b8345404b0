#pragma once

#include "core/groups.hpp"
#include "core/matrix.hpp"

namespace vl {

struct HdbscanOptions {
  /// Smaller groups are noise. Raising it gives fewer clusters.
  std::size_t min_cluster_size = 10;
  /// A point's density is judged by its distance to this many others. Raising it calls more points noise.
  std::size_t min_samples = 10;
  /// Takes the finest clusters, rather than those with most excess of mass.
  bool leaves = false;
};

struct Clustering {
  /// Per point; 0 is the largest cluster, and -1 is noise.
  Labels label;
  /// Per point, its core distance, and the distance within which a newcomer joins its cluster.
  Matrix reach;
};

/// Exact HDBSCAN by Euclidean distance, for finite points in a few dimensions. The whole set is never a cluster.
[[nodiscard]] Clustering hdbscan(const Matrix& points, const HdbscanOptions& options);

/// The cluster that each query would join, with the clustering held fixed.
[[nodiscard]] Labels hdbscan_predict(const Matrix& points, const Clustering& clustering, const Matrix& queries,
                                     const HdbscanOptions& options);

}  // namespace vl
