#pragma once

#include "classify/sparse.hpp"

namespace vl {

/// scikit-learn's weighting: raw counts times ln((1 + n) / (1 + df)) + 1, at unit length. It knows only the terms of
/// the rows that it was fitted on.
class Tfidf {
 public:
  Tfidf(const Sparse& counts, std::span<const std::int32_t> rows);

  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// Appends a row's weights, in columns from `first` on.
  void append(std::span<const Sparse::Entry> counts, std::size_t first, SparseRow& row) const;

 private:
  /// By term, its column and its inverse document frequency, which is zero if it is unknown.
  SparseRow terms_;
  std::size_t columns_ = 0;
};

}  // namespace vl
