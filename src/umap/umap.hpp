#pragma once

#include <cstdint>
#include <span>

#include "core/context.hpp"
#include "neighbors/neighbors.hpp"

namespace vl {

struct UmapOptions {
  static constexpr std::size_t kMostDimensions = 64;

  /// Counts the point itself, as umap-learn does. More keeps wider structure at the cost of detail.
  std::size_t neighbors = 15;
  std::size_t dimensions = 2;
  /// How close points may pack. 0 suits clustering; more suits reading.
  double min_distance = 0.1;
  /// 0 means 500 for up to 10,000 points, and 200 above.
  std::size_t epochs = 0;
  /// Points that push back for each pull. umap-learn has 5; 7 keeps neighbourhoods truer in two dimensions.
  std::size_t negatives = 7;
};

/// Lays vectors out by cosine distance. `neighbors` lists each one's nearest others, at least
/// `options.neighbors - 1` where there are so many. With `labels`, points of different labels are pulled apart.
[[nodiscard]] Matrix umap(const Matrix& vectors, const Neighbors& neighbors, const UmapOptions& options,
                          const Context& context, std::span<const std::int32_t> labels = {});

/// Places new points among those of `layout`, which stay where they are, given their neighbours among them.
/// A point's place does not depend on the other new points.
[[nodiscard]] Matrix umap_transform(const Matrix& layout, const Neighbors& neighbors, const UmapOptions& options,
                                    const Context& context);

}  // namespace vl
