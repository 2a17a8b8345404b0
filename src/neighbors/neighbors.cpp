#include "neighbors/neighbors.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/parallel.hpp"
#include "neighbors/blocks.hpp"

namespace vl {
namespace {

constexpr std::size_t kTilesAtOnce = 4;

}  // namespace

Neighbors Neighbors::nearest(std::size_t count) const {
  Neighbors fewer(queries(), count);
  for (std::size_t i = 0; i < queries(); ++i) {
    std::ranges::copy(index.row(i).first(count), fewer.index.row(i).begin());
    std::ranges::copy(similarity.row(i).first(count), fewer.similarity.row(i).begin());
  }
  fewer.recall = recall;
  return fewer;
}

ExactIndex::ExactIndex(const Matrix& vectors) : size_(vectors.rows()) {
  for (std::size_t first = 0; first < size_; first += kBlockVectors) {
    blocks_.emplace_back(Element::fp32, unit_slice(vectors, first, kBlockVectors).data(), kBlockVectors,
                         vectors.columns());
  }
}

Neighbors ExactIndex::run(const Matrix& queries, std::size_t count, bool own, const Context& context) const {
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  if (count == 0 || count + (own ? 1 : 0) > size_)
    throw std::invalid_argument("there are too few vectors for the search");
  Neighbors found(queries.rows(), count);
  std::ranges::fill(found.similarity.values(), kNever);
  Progress progress(context, "Finding neighbours", queries.rows());
  parallel_runs(queries.rows(), kTilesAtOnce * kTileRows, [&](std::size_t begin, std::size_t end) {
    const Matrix tiles = unit_slice(queries, begin, round_up(end - begin, kTileRows));
    Matrix scores(kTileRows, kBlockVectors);
    for (std::size_t first = 0; first < size_; first += kBlockVectors) {
      const std::size_t width = std::min(kBlockVectors, size_ - first);
      for (std::size_t query = begin; query < end; ++query) {
        const std::size_t row = (query - begin) % kTileRows;
        if (row == 0) blocks_[first / kBlockVectors].multiply(&tiles(query - begin, 0), scores.data());
        if (own && query >= first && query < first + width) scores(row, query - first) = kNever;
        collect(scores.row(row).first(width), first, found.similarity.row(query), found.index.row(query));
      }
    }
    progress.advance(end - begin);
  });
  return found;
}

Neighbors ExactIndex::search(const Matrix& queries, std::size_t count) const { return run(queries, count, false, {}); }

Neighbors ExactIndex::search_own(const Matrix& vectors, std::size_t count, const Context& context) const {
  return run(vectors, count, true, context);
}

Neighbors find_neighbors(const Matrix& vectors, std::size_t count, const Context& context) {
  return ExactIndex(vectors).search_own(vectors, count, context);
}

}  // namespace vl
