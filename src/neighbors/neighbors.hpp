#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/context.hpp"
#include "core/matrix.hpp"
#include "linalg/product.hpp"

namespace vl {

/// For each query, its neighbours from the most to the least similar by cosine. Ties go to the lower index.
struct Neighbors {
  Grid<std::int32_t> index;
  Matrix similarity;
  /// The share of true neighbours found, on a sample; nothing when the search was exact.
  std::optional<double> recall;

  Neighbors() = default;
  Neighbors(std::size_t queries, std::size_t each) : index(queries, each), similarity(queries, each) {}
  [[nodiscard]] std::size_t queries() const { return index.rows(); }
  [[nodiscard]] std::size_t each() const { return index.columns(); }
  /// Only the first `count` of each query's neighbours.
  [[nodiscard]] Neighbors nearest(std::size_t count) const;
};

/// Exact search as tiled products. A query's result does not depend on the other queries.
class ExactIndex {
 public:
  explicit ExactIndex(const Matrix& vectors);

  /// `count` must not exceed the number of vectors.
  [[nodiscard]] Neighbors search(const Matrix& queries, std::size_t count) const;
  /// As `search`, for the indexed vectors themselves: none is its own neighbour.
  [[nodiscard]] Neighbors search_own(const Matrix& vectors, std::size_t count, const Context& context) const;

 private:
  [[nodiscard]] Neighbors run(const Matrix& queries, std::size_t count, bool own, const Context& context) const;

  std::size_t size_;
  std::vector<TileProduct> blocks_;
};

/// Each vector's `count` nearest others.
[[nodiscard]] Neighbors find_neighbors(const Matrix& vectors, std::size_t count, const Context& context);

/// As `find_neighbors`, but in near-linear time, missing a few.
[[nodiscard]] Neighbors approximate_neighbors(const Matrix& vectors, std::size_t count, const Context& context);

}  // namespace vl
