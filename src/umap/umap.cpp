#include "umap/umap.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "umap/affinities.hpp"
#include "umap/descent.hpp"
#include "umap/start.hpp"

namespace vl {
namespace {

constexpr std::size_t kLargeLayout = 10000;

std::size_t epochs_for(const UmapOptions& options, std::size_t points) {
  if (options.dimensions == 0 || options.dimensions > UmapOptions::kMostDimensions || options.neighbors < 2) {
    throw std::invalid_argument("UMAP needs 1 to 64 dimensions and at least 2 neighbours");
  }
  if (options.epochs > 0) return options.epochs;
  return points <= kLargeLayout ? 500 : 200;
}

}  // namespace

Matrix umap(const Matrix& vectors, const Neighbors& neighbors, const UmapOptions& options, const Context& context,
            std::span<const std::int32_t> labels) {
  const std::size_t epochs = epochs_for(options, vectors.rows());
  Graph graph = fuzzy_graph(neighbors.nearest(std::min(options.neighbors - 1, neighbors.each())));
  if (!labels.empty()) graph = guided_by(graph, labels);
  return descend(starting_layout(vectors, graph, options.dimensions, Random(context.seed, "umap start")),
                 {.links = [&](std::size_t point) { return Links{graph.neighbors(point), graph.weights(point)}; },
                  .curve = fit_curve(options.min_distance),
                  .epochs = epochs,
                  .negatives = options.negatives},
                 context);
}

Matrix umap_transform(const Matrix& layout, const Neighbors& neighbors, const UmapOptions& options,
                      const Context& context) {
  constexpr float kSameVector = 1 - 1e-6F;
  const Neighbors near = neighbors.nearest(std::min(options.neighbors, neighbors.each()));
  Matrix strengths = memberships(near.similarity, near.each(), false);
  Matrix points(near.queries(), layout.columns());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const auto row = strengths.row(i);
    if (near.similarity(i, 0) >= kSameVector) {  // It is already on the map, and stays there.
      std::ranges::copy(layout.row(near.index(i, 0)), points.row(i).begin());
      std::ranges::fill(row, 0);
      continue;
    }
    const float total = std::accumulate(row.begin(), row.end(), 1e-30F);
    for (std::size_t j = 0; j < row.size(); ++j)
      add_scaled(points.row(i), layout.row(near.index(i, j)), row[j] / total);
  }
  return descend(std::move(points),
                 {.links = [&](std::size_t point) { return Links{near.index.row(point), strengths.row(point)}; },
                  .curve = fit_curve(options.min_distance),
                  .epochs = std::max<std::size_t>(1, epochs_for(options, layout.rows()) / 5),
                  .negatives = options.negatives,
                  .first_rate = 0.25F,
                  .anchors = &layout},
                 context);
}

}  // namespace vl
