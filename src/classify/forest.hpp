#pragma once

#include "classify/sparse.hpp"

namespace vl {

/// Grows a random forest as scikit-learn does (bootstrap, Gini, the root of the number of features at each split, full
/// depth), and returns its share of positive votes for each query. No feature may be negative.
[[nodiscard]] std::vector<double> forest_votes(const Examples& examples, const Sparse& queries, std::size_t trees,
                                               std::uint64_t seed);

}  // namespace vl
