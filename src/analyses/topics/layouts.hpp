#pragma once

#include <algorithm>

#include "analyses/topics/options.hpp"
#include "hdbscan/hdbscan.hpp"
#include "umap/umap.hpp"

// The settings that fitting and assigning must share.
namespace vl::topics {

inline UmapOptions map_layout(const FitOptions& options) {
  return {.neighbors = static_cast<std::size_t>(options.neighbors)};
}

inline UmapOptions density_layout(const FitOptions& options) {
  return {.neighbors = static_cast<std::size_t>(options.neighbors), .dimensions = 5, .min_distance = 0, .negatives = 5};
}

inline HdbscanOptions density_clusters(const FitOptions& options) {
  const std::size_t size = options.min_size == 0 ? 10 : std::max(2, options.min_size);
  return {.min_cluster_size = size, .min_samples = size};
}

}  // namespace vl::topics
